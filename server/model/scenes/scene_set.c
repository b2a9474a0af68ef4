#include "model/scenes/scene_set.h"

#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/effect_list.h"
#include "model/scenes/reverb_choice.h"
#include "protocol/codec.h"

static bool convert_zone(const struct wire_zone *given, size_t index, struct zone *zone,
                         struct fault *fault) {
    if (given->has.radius == given->has.size)
        return fail(fault, FAULT_INVALID, "zones[%zu] needs either radius or size", index);
    vec3 size = vec3_from(given->size);
    float inradius = given->has.radius ? given->radius : fminf(size.x, fminf(size.y, size.z)) / 2;
    *zone = (struct zone){
        .center = vec3_from(given->center),
        .size = size,
        .radius = given->radius,
        .blend_distance = given->has.blend_distance ? given->blend_distance : inradius,
        .priority = (int32_t)given->priority,
        .reverb = reverb_choice_settings(&given->reverb),
    };
    return true;
}

/* Puts a zone after those of the first `count` whose priority is not above its own. */
static void insert_zone(struct zone *zones, size_t count, const struct zone *zone) {
    for (; count && zones[count - 1].priority > zone->priority; count--)
        zones[count] = zones[count - 1];
    zones[count] = *zone;
}

/* `zones` has space for the zones of the settings. */
static bool convert(const struct wire_scene_properties *settings, struct zone *zones,
                    struct scene_properties *properties, struct fault *fault) {
    for (size_t i = 0; i < settings->zones.count; i++) {
        struct zone zone;
        if (!convert_zone(&settings->zones.items[i], i, &zone, fault)) return false;
        insert_zone(zones, i, &zone);
    }
    *properties = scene_properties_from_wire(settings);
    properties->reverb = reverb_choice_settings(&settings->reverb);
    properties->zones = (struct zones){zones, (int)settings->zones.count};
    return true;
}

/* A whole set of settings that the scene has yet to take. */
struct staged_scene {
    struct wire_scene_properties *settings;
    struct zone *zones;
    struct scene_properties properties;
};

static void discard(const struct staged_scene *staged) {
    free(staged->zones);
    free(staged->settings);
}

static bool stage(struct staged_scene *staged, const struct wire_scene_properties *settings,
                  struct fault *fault) {
    staged->settings = wire_clone(&wire_scene_properties_type, settings);
    staged->zones = calloc(settings->zones.count + 1, sizeof *staged->zones);
    bool good = ((staged->settings && staged->zones) || fail_no_memory(fault)) &&
                convert(settings, staged->zones, &staged->properties, fault);
    if (!good) discard(staged);
    return good;
}

static void commit(struct scene *scene, const struct staged_scene *staged,
                   const struct wire_scene_properties *change, float fade) {
    free((void *)scene->properties.zones.items);
    free(scene->settings);
    scene->settings = staged->settings;
    scene->properties = staged->properties;
    effect_list_settle(scene, scene->settings->effects.items, scene->settings->effects.count);
    scene->changing_over = fade;
    LIST_EACH(link, &scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->scene_changed) module->class->scene_changed(module, scene, change);
    }
    scene->changing_over = 0;
}

static void apply_scheduled(void *target, const void *given) {
    struct scene *scene = target;
    const struct wire_scene_properties *values = given;
    struct wire_scene_properties settings = *scene->settings;
    struct staged_scene staged;
    scheduled_copy_named(&wire_scene_properties_type, &settings, values);
    scene->fades |= values->named.volume;
    if (stage(&staged, &settings, &(struct fault){0})) commit(scene, &staged, values, 0);
}

const struct change_class scene_change_class = {"scene.set", &wire_scene_properties_type,
                                                apply_scheduled};

static bool stage_change(struct staged_scene *staged, struct wire_scene_properties settings,
                         const struct wire_scene_properties *change, struct fault *fault) {
    reverb_choice_supersede(&settings.reverb, &change->reverb);
    wire_merge(&wire_scene_properties_type, &settings, change);
    return stage(staged, &settings, fault);
}

static bool tell_mixer(struct scene *scene, const struct staged_scene *staged,
                       property_mask changed, float fade, struct fault *fault) {
    struct scene_properties properties = staged->properties;
    struct insert_settings inserts[MOST_INSERTS];
    properties.effects = (struct inserts){inserts, (int)staged->settings->effects.count};
    if (changed & SCENE_EFFECTS &&
        !effect_list_convert(scene, NULL, staged->settings->effects.items,
                             staged->settings->effects.count, inserts, fault))
        return false;
    size_t zone_count = changed & SCENE_ZONES ? (size_t)properties.zones.count : 0;
    if (!scene_may_schedule(scene, AT_ONCE, zone_count, fault)) return false;
    uint64_t at = core_at(scene->core, AT_ONCE);
    return !changed || command_set_scene(scene->mix, &properties, changed, fade, at) ||
           fail_no_memory(fault);
}

/* The keys that the control thread acts on itself come at once, and all others wait for `at`. */
static bool schedule(struct scene *scene, const struct wire_scene_properties *change, float fade,
                     uint64_t at, struct fault *fault) {
    struct wire_scene_properties now = *change, later = *change, planned = *scene->settings;
    now.named = wire_scene_properties_defaults.named;
    now.named.max_voices = change->named.max_voices;
    now.named.hrtf = change->named.hrtf;
    now.named.acoustics = change->named.acoustics;
    later.named.max_voices = later.named.hrtf = later.named.acoustics = false;
    now.reverb = wire_scene_properties_defaults.reverb;
    scheduled_overlay(scene->core, &scene_change_class, scene, &planned);

    struct staged_scene staged_now, staged_later;
    if (!stage_change(&staged_later, planned, &later, fault)) return false;
    if (!stage_change(&staged_now, *scene->settings, &now, fault))
        return discard(&staged_later), false;
    struct scheduled_change *scheduled = scheduled_add(scene->core, &scene_change_class, scene,
                                                       staged_later.settings, &later, fade, at);
    bool good = (scheduled || fail_no_memory(fault)) &&
                tell_mixer(scene, &staged_later, scene_properties_named(change), fade, fault);
    discard(&staged_later);
    if (!good) return scheduled_remove(scene->core, scheduled), discard(&staged_now), false;
    commit(scene, &staged_now, change, fade);
    return true;
}

static bool set_properties(struct scene *scene, const struct wire_scene_properties *change,
                           float fade, struct fault *fault) {
    uint64_t at = core_at(scene->core, AT_ONCE);
    if (scheduled_is_later(scene->core, at)) return schedule(scene, change, fade, at, fault);
    struct staged_scene staged;
    if (!stage_change(&staged, *scene->settings, change, fault)) return false;
    if (!tell_mixer(scene, &staged, scene_properties_named(change), fade, fault))
        return discard(&staged), false;
    if (change->named.volume) scene->fades = fade > 0;
    commit(scene, &staged, change, fade);
    return true;
}

bool scene_set(struct scene *scene, const struct wire_scene_properties *change, float fade,
               struct fault *fault) {
    struct wire_scene_properties others = *change;
    others.parameters = wire_scene_properties_defaults.parameters;
    others.named.parameters = others.has.parameters = false;
    struct parameters *parameters;
    if (!parameters_merge(scene->parameters, PARAMETER_CHANGE(change), &parameters, fault))
        return false;
    if (!set_properties(scene, &others, fade, fault))
        return parameters_discard(parameters, scene->parameters), false;
    if (!parameters_replace(&scene->parameters, parameters)) return true;
    LIST_EACH(link, &scene->parameter_readers) {
        struct parameter_reader *reader = CONTAINER_OF(link, struct parameter_reader, link);
        reader->changed(reader, PARAMETER_CHANGE(change), fade);
    }
    return true;
}
