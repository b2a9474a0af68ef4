#include "model/scenes/bus.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "mix/readback.h"
#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/effect_list.h"
#include "model/scenes/reverb_choice.h"
#include "model/scenes/scene.h"
#include "protocol/codec.h"

static struct bus *bus_at(const struct link *link) {
    return CONTAINER_OF(link, struct bus, in_scene);
}

struct bus *bus_find(const struct scene *scene, const char *name, struct fault *fault) {
    struct table_entry *entry = table_find(&scene->buses_by_name, name, strlen(name));
    if (entry) return CONTAINER_OF(entry, struct bus, by_name);
    if (fault) fault_format(fault, FAULT_NOT_FOUND, "there is no bus \"%s\"", name);
    return NULL;
}

bool bus_is_under(const struct bus *bus, const struct bus *ancestor) {
    while (bus && bus != ancestor) bus = bus->parent;
    return bus == ancestor;
}

struct inherited bus_inherit(const struct bus *bus, float gain) {
    struct inherited inherited = {.gain = gain, .speed = 1};
    for (; bus; bus = bus->parent) {
        inherited.gain *= bus->settings.muted ? 0 : bus->settings.volume;
        inherited.speed *= bus->settings.speed;
        inherited.solo |= bus->settings.solo;
        if (!inherited.paused_by && bus->settings.paused) inherited.paused_by = bus;
        inherited.depth++;
    }
    return inherited;
}

static int depth(const struct bus *bus) {
    return bus_inherit(bus, 1).depth;
}

/* The levels from this bus to the deepest under it, both included. */
static int height(const struct bus *bus) {
    int levels = 1;
    LIST_EACH(link, &bus->children) {
        int below = height(CONTAINER_OF(link, struct bus, in_parent));
        levels = MAX(levels, below + 1);
    }
    return levels;
}

static bool check_parent(const struct bus *bus, const struct bus *parent, struct fault *fault) {
    if (!parent || parent == bus->parent) return true;
    if (bus_is_under(parent, bus))
        return fail(fault, FAULT_INVALID, "parent \"%s\" would put bus \"%s\" under itself",
                    parent->name, bus->name);
    int64_t most = bus->scene->core->settings->limits.bus_depth;
    return depth(parent) < depth(bus) || depth(parent) + height(bus) <= most ||
           fail(fault, FAULT_LIMIT, "buses nest at most %" PRId64 " deep (bus_depth)", most);
}

static bool check_effects(const struct bus *bus, const struct bus *staged, struct fault *fault) {
    int64_t count = __builtin_popcountll(staged->effects & ~bus->effects);
    if (!count) return true;
    count += bus->scene->bus_effect_count;
    int64_t most = bus->scene->core->settings->limits.bus_effects;
    return count <= most ||
           fail(fault, FAULT_LIMIT,
                "a scene's buses have at most %" PRId64 " reverbs and echoes (bus_effects)", most);
}

static bool find_duckers(const struct bus *bus, const struct wire_duck *duck,
                         struct duck_sources *sources, struct fault *fault) {
    _Static_assert(sizeof sources->buses == DUCK_BY_MOST * sizeof(void *), "the schema's limit");
    for (size_t i = 0; i < duck_by_count(duck); i++) {
        if (strcmp(duck_by_name(duck, i), bus->name) == 0)
            return fail(fault, FAULT_INVALID, "duck.by: bus \"%s\" cannot duck itself", bus->name);
        const struct bus *ducker = bus_find(bus->scene, duck_by_name(duck, i), fault);
        if (!ducker) return fault_prefix(fault, "duck.by"), false;
        sources->buses[sources->count++] = ducker->mix;
    }
    return true;
}

static void drop_freed_duckers(const struct scene *scene, struct wire_duck *duck) {
    if (duck->by.has.bus && !bus_find(scene, duck->by.bus, NULL)) duck->has.by = false;
    size_t kept = 0;
    for (size_t i = 0; i < duck->by.buses.count; i++)
        if (bus_find(scene, duck->by.buses.items[i], NULL))
            memmove(duck->by.buses.items[kept++], duck->by.buses.items[i], BUS_NAME_SIZE);
    duck->by.buses.count = kept;
}

static void leave_duckers(struct bus *bus) {
    for (size_t i = 0; i < DUCK_BY_MOST; i++) list_remove(&bus->in_duckers[i].link);
}

/* What the mixer is told, with room for the list that it points to. */
struct bus_message {
    struct bus_properties properties;
    struct insert_settings inserts[MOST_INSERTS];
};

/* Works out what `bus` would be with the change laid over `base`, and what the mixer would be
 * told. */
static bool stage_change(const struct bus *bus, const struct wire_bus_properties *base,
                         const struct wire_bus_properties *change, struct bus *staged,
                         struct bus_message *message, struct fault *fault) {
    struct bus_properties *properties = &message->properties;
    *staged = *bus;
    staged->settings = *base;
    struct wire_bus_properties *settings = &staged->settings;
    reverb_choice_supersede(&settings->reverb, &change->reverb);
    wire_merge(&wire_bus_properties_type, settings, change);

    staged->parent = settings->has.parent ? bus_find(bus->scene, settings->parent, fault) : NULL;
    if (settings->has.parent && !staged->parent) return fault_prefix(fault, "parent"), false;

    *properties = bus_properties_from_wire(settings);
    properties->parent = staged->parent ? staged->parent->mix : NULL;
    if (!find_duckers(bus, &settings->duck, &properties->duck.by, fault)) return false;
    properties->reverb = reverb_choice_settings(&settings->reverb);
    staged->effects |= effects_turned_on(properties);
    size_t count = change->named.effects ? settings->effects.count : 0;
    properties->effects = (struct inserts){message->inserts, (int)count};
    return check_parent(bus, staged->parent, fault) && check_effects(bus, staged, fault) &&
           effect_list_convert(bus->scene, staged, settings->effects.items, count, message->inserts,
                               fault);
}

static void link_to_others(struct bus *bus) {
    struct wire_duck *duck = &bus->settings.duck;
    leave_duckers(bus);
    drop_freed_duckers(bus->scene, duck);
    for (size_t i = 0; i < duck_by_count(duck); i++)
        list_append(&bus_find(bus->scene, duck_by_name(duck, i), NULL)->ducked,
                    &bus->in_duckers[i].link);
    list_remove(&bus->in_parent);
    if (bus->parent) list_append(&bus->parent->children, &bus->in_parent);
}

/* Copies the list, which belongs to a call. With no memory for that, it reads as empty. */
static void keep_effects(struct bus *bus) {
    struct wire_bus_properties *kept = wire_clone(&wire_bus_properties_type, &bus->settings);
    free(bus->effect_memory);
    bus->effect_memory = kept;
    bus->settings.effects = (kept ? kept : &wire_bus_properties_defaults)->effects;
    effect_list_settle(bus->scene, bus->settings.effects.items, bus->settings.effects.count);
}

/* Changes the control half alone. `staged` is a changed copy of `bus`. */
static void commit(struct bus *bus, const struct bus *staged) {
    bus->scene->bus_effect_count += __builtin_popcountll(staged->effects & ~bus->effects);
    bus->scene->solo_count += staged->settings.solo - bus->settings.solo;
    bool has_new_effects = staged->settings.effects.items != bus->settings.effects.items;
    *bus = *staged;
    if (has_new_effects) keep_effects(bus);
    link_to_others(bus);
    LIST_EACH(link, &bus->scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->bus_changed) module->class->bus_changed(module, bus);
    }
}

static void apply_scheduled(void *target, const void *given) {
    struct bus *bus = target, staged = *bus;
    const struct wire_bus_properties *values = given;
    scheduled_copy_named(&wire_bus_properties_type, &staged.settings, values);
    staged.fades |= values->named.volume;
    commit(bus, &staged);
}

const struct change_class bus_change_class = {"bus.set", &wire_bus_properties_type,
                                              apply_scheduled};

/* A new parent and the memory of a new effect come at once, and all else waits for `at`. */
static bool schedule(struct bus *bus, const struct wire_bus_properties *change, float fade,
                     uint64_t at, struct fault *fault) {
    struct core *core = bus->scene->core;
    struct bus staged;
    struct wire_bus_properties planned = bus->settings;
    struct bus_message message;
    scheduled_overlay(core, &bus_change_class, bus, &planned);
    drop_freed_duckers(bus->scene, &planned.duck);
    if (!stage_change(bus, &planned, change, &staged, &message, fault)) return false;
    struct wire_bus_properties later = *change;
    later.named.parent = false;
    struct scheduled_change *scheduled =
        scheduled_add(core, &bus_change_class, bus, &staged.settings, &later, fade, at);
    if (!scheduled ||
        !command_set_bus(bus->mix, &message.properties, bus_properties_named(change), fade, at))
        return scheduled_remove(core, scheduled), fail_no_memory(fault);
    struct wire_bus_properties now = staged.settings;
    now.named = wire_bus_properties_defaults.named;
    now.named.parent = true;
    staged.settings = bus->settings;
    scheduled_copy_named(&wire_bus_properties_type, &staged.settings, &now);
    commit(bus, &staged);
    return true;
}

bool bus_set(struct bus *bus, const struct wire_bus_properties *change, float fade,
             struct fault *fault) {
    struct bus staged;
    struct bus_message message;
    property_mask changed = bus_properties_named(change);
    if (!changed) return true;
    if (!scene_may_schedule(bus->scene, AT_ONCE, 0, fault)) return false;
    uint64_t at = core_at(bus->scene->core, AT_ONCE);
    if (scheduled_is_later(bus->scene->core, at)) return schedule(bus, change, fade, at, fault);
    if (!stage_change(bus, &bus->settings, change, &staged, &message, fault)) return false;
    if (!command_set_bus(bus->mix, &message.properties, changed, fade, at))
        return fail_no_memory(fault);
    if (change->named.volume) staged.fades = fade > 0 || at != AT_ONCE;
    commit(bus, &staged);
    return true;
}

static bool check_new_bus(const struct scene *scene, const char *name, struct fault *fault) {
    if (!*name) return fail(fault, FAULT_INVALID, "name must not be empty");
    int64_t most = scene->core->settings->limits.buses;
    return (int64_t)table_count(&scene->buses_by_name) < most ||
           fail(fault, FAULT_LIMIT, "a scene has at most %" PRId64 " buses (buses)", most);
}

static struct bus *allocate(struct scene *scene, const char *name) {
    struct bus *bus = malloc(sizeof *bus);
    if (!bus) return NULL;
    *bus = (struct bus){.scene = scene, .settings = wire_bus_properties_defaults};
    snprintf(bus->name, sizeof bus->name, "%s", name);
    list_init(&bus->children);
    list_init(&bus->in_parent);
    list_init(&bus->ducked);
    for (size_t i = 0; i < DUCK_BY_MOST; i++) {
        list_init(&bus->in_duckers[i].link);
        bus->in_duckers[i].bus = bus;
    }
    list_init(&bus->voices);
    list_init(&bus->in_reporting);
    return bus;
}

struct bus *bus_create(struct scene *scene, const char *name,
                       const struct wire_bus_properties *change, float fade, struct fault *fault) {
    struct bus *bus = bus_find(scene, name, NULL);
    if (bus) return bus_set(bus, change, fade, fault) ? bus : NULL;

    if (!check_new_bus(scene, name, fault)) return NULL;
    bus = table_reserve(&scene->buses_by_name) ? allocate(scene, name) : NULL;
    if (!bus) return (void)fail_no_memory(fault), NULL;
    struct bus staged;
    struct bus_message message;
    bool good = stage_change(bus, &bus->settings, change, &staged, &message, fault);
    if (good) staged.mix = command_create_bus(scene->mix, &message.properties);
    if (!good || !(staged.mix || fail_no_memory(fault))) return free(bus), NULL;
    commit(bus, &staged);
    list_append(&scene->buses, &bus->in_scene);
    table_add(&scene->buses_by_name, &bus->by_name, bus->name, strlen(bus->name));
    LIST_EACH(link, &scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->bus_created) module->class->bus_created(module, bus);
    }
    return bus;
}

static void settle_effects(const struct scene *scene) {
    effect_list_settle(scene, scene->settings->effects.items, scene->settings->effects.count);
    LIST_EACH(link, &scene->buses) {
        const struct wire_bus_properties *settings = &bus_at(link)->settings;
        effect_list_settle(scene, settings->effects.items, settings->effects.count);
    }
}

void bus_free(struct bus *bus) {
    struct scene *scene = bus->scene;
    list_remove(&bus->in_scene);
    list_remove(&bus->in_parent);
    leave_duckers(bus);
    scheduled_cancel(scene->core, &bus_change_class, bus);
    table_remove(&scene->buses_by_name, &bus->by_name);
    scene->bus_effect_count -= __builtin_popcountll(bus->effects);
    scene->solo_count -= bus->settings.solo;
    LIST_EACH(link, &scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->bus_freed) module->class->bus_freed(module, bus);
    }
    LIST_EACH(link, &bus->children) {
        struct bus *child = CONTAINER_OF(link, struct bus, in_parent);
        child->parent = bus->parent;
        child->settings.has.parent = bus->parent != NULL;
        memcpy(child->settings.parent, bus->settings.parent, sizeof bus->settings.parent);
        link_to_others(child);
    }
    while (!list_is_empty(&bus->ducked))
        link_to_others(CONTAINER_OF(bus->ducked.next, struct duck_link, link)->bus);
    if (bus->is_sidechain) settle_effects(scene);
    command_free_bus(bus->mix);
    free(bus->effect_memory);
    free(bus);
}

bool buses_create_standard(struct scene *scene, struct fault *fault) {
    static const char *const names[] = {"music", "effects", "dialogue"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!bus_create(scene, names[i], &wire_bus_properties_defaults, 0, fault)) return false;
    return true;
}

void buses_forget(struct scene *scene) {
    table_clear(&scene->buses_by_name);
    LIST_EACH(link, &scene->buses) {
        scheduled_cancel(scene->core, &bus_change_class, bus_at(link));
        free(bus_at(link)->effect_memory);
        free(bus_at(link));
    }
}
