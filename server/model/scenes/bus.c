#include "model/scenes/bus.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "mix/readback.h"
#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/reverb_choice.h"
#include "model/scenes/scene.h"
#include "protocol/codec.h"

static struct bus *bus_at(const struct link *link) {
    return CONTAINER_OF(link, struct bus, in_scene);
}

struct bus *bus_find(const struct scene *scene, const char *name, struct fault *fault) {
    LIST_EACH(link, &scene->buses) {
        if (strcmp(bus_at(link)->name, name) == 0) return bus_at(link);
    }
    if (fault) fault_format(fault, FAULT_NOT_FOUND, "there is no bus \"%s\"", name);
    return NULL;
}

bool bus_is_under(const struct bus *bus, const struct bus *ancestor) {
    while (bus && bus != ancestor) bus = bus->parent;
    return bus == ancestor;
}

struct inherited bus_inherit(const struct bus *bus, float gain) {
    struct inherited inherited = {.gain = gain};
    for (; bus; bus = bus->parent) {
        inherited.gain *= bus->settings.muted ? 0 : bus->settings.volume;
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
    LIST_EACH(link, &bus->scene->buses) {
        if (bus_is_under(bus_at(link), bus))
            levels = MAX(levels, depth(bus_at(link)) - depth(bus) + 1);
    }
    return levels;
}

static bool check_parent(const struct bus *bus, const struct bus *parent, struct fault *fault) {
    if (!parent || parent == bus->parent) return true;
    if (bus_is_under(parent, bus))
        return fail(fault, FAULT_INVALID, "parent \"%s\" would put bus \"%s\" under itself",
                    parent->name, bus->name);
    int64_t most = bus->scene->core->settings->limits.bus_depth;
    return depth(parent) + height(bus) <= most ||
           fail(fault, FAULT_LIMIT, "buses nest at most %" PRId64 " deep (bus_depth)", most);
}

static bool check_effects(const struct bus *bus, const struct bus *staged, struct fault *fault) {
    int64_t count = __builtin_popcountll(staged->effects & ~bus->effects);
    if (!count) return true;
    LIST_EACH(link, &bus->scene->buses) {
        count += __builtin_popcountll(bus_at(link)->effects);
    }
    int64_t most = bus->scene->core->settings->limits.bus_effects;
    return count <= most ||
           fail(fault, FAULT_LIMIT,
                "a scene's buses have at most %" PRId64 " reverbs and echoes (bus_effects)", most);
}

/* Works out what `bus` would be after the change, and what the mixer would be told. */
static bool stage_change(const struct bus *bus, const struct wire_bus_properties *change,
                         struct bus *staged, struct bus_properties *properties,
                         struct fault *fault) {
    *staged = *bus;
    struct wire_bus_properties *settings = &staged->settings;
    reverb_choice_supersede(&settings->reverb, &change->reverb);
    wire_merge(&wire_bus_properties_type, settings, change);

    staged->parent = settings->has.parent ? bus_find(bus->scene, settings->parent, fault) : NULL;
    if (settings->has.parent && !staged->parent) return fault_prefix(fault, "parent"), false;
    const struct wire_duck *duck = &settings->duck;
    if (duck->has.by && strcmp(duck->by, bus->name) == 0)
        return fail(fault, FAULT_INVALID, "duck.by: bus \"%s\" cannot duck itself", bus->name);
    const struct bus *ducker = duck->has.by ? bus_find(bus->scene, duck->by, fault) : NULL;
    if (duck->has.by && !ducker) return fault_prefix(fault, "duck.by"), false;

    *properties = bus_properties_from_wire(settings);
    properties->parent = staged->parent ? staged->parent->mix : NULL;
    properties->duck.by = ducker ? ducker->mix : NULL;
    properties->reverb = reverb_choice_settings(&settings->reverb);
    staged->effects |= effects_turned_on(properties);
    return check_parent(bus, staged->parent, fault) && check_effects(bus, staged, fault);
}

bool bus_set(struct bus *bus, const struct wire_bus_properties *change, float fade,
             struct fault *fault) {
    struct bus staged;
    struct bus_properties properties;
    property_mask changed = bus_properties_named(change);
    if (!changed) return true;
    if (!stage_change(bus, change, &staged, &properties, fault) ||
        !scene_may_schedule(bus->scene, AT_ONCE, 0, fault))
        return false;
    uint64_t at = core_at(bus->scene->core, AT_ONCE);
    if (!command_set_bus(bus->mix, &properties, changed, fade, at)) return fail_no_memory(fault);
    if (change->named.volume) staged.fades = fade > 0 || at != AT_ONCE;
    *bus = staged;
    return true;
}

static bool check_new_bus(const struct scene *scene, const char *name, struct fault *fault) {
    if (!*name) return fail(fault, FAULT_INVALID, "name must not be empty");
    int64_t most = scene->core->settings->limits.buses;
    return (int64_t)list_length(&scene->buses) < most ||
           fail(fault, FAULT_LIMIT, "a scene has at most %" PRId64 " buses (buses)", most);
}

struct bus *bus_create(struct scene *scene, const char *name,
                       const struct wire_bus_properties *change, float fade, struct fault *fault) {
    struct bus *bus = bus_find(scene, name, NULL);
    if (bus) return bus_set(bus, change, fade, fault) ? bus : NULL;

    struct bus blank = {.scene = scene, .settings = wire_bus_properties_defaults}, staged;
    snprintf(blank.name, sizeof blank.name, "%s", name);
    struct bus_properties properties;
    if (!check_new_bus(scene, name, fault) ||
        !stage_change(&blank, change, &staged, &properties, fault))
        return NULL;
    bus = malloc(sizeof *bus);
    if (bus) staged.mix = command_create_bus(scene->mix, &properties);
    if (!bus || !staged.mix) {
        free(bus);
        return (void)fail_no_memory(fault), NULL;
    }
    *bus = staged;
    list_append(&scene->buses, &bus->in_scene);
    return bus;
}

void bus_free(struct bus *bus) {
    list_remove(&bus->in_scene);
    LIST_EACH(link, &bus->scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->bus_freed) module->class->bus_freed(module, bus);
    }
    LIST_EACH(link, &bus->scene->buses) {
        struct bus *other = bus_at(link);
        if (strcmp(other->settings.duck.by, bus->name) == 0) other->settings.duck.has.by = false;
        if (other->parent != bus) continue;
        other->parent = bus->parent;
        other->settings.has.parent = bus->parent != NULL;
        memcpy(other->settings.parent, bus->settings.parent, sizeof bus->settings.parent);
    }
    command_free_bus(bus->mix);
    free(bus);
}

bool buses_create_standard(struct scene *scene, struct fault *fault) {
    static const char *const names[] = {"music", "effects", "dialogue"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!bus_create(scene, names[i], &wire_bus_properties_defaults, 0, fault)) return false;
    return true;
}

void buses_forget(struct scene *scene) {
    LIST_EACH(link, &scene->buses) {
        free(bus_at(link));
    }
}
