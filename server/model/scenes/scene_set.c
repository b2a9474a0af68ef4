#include "model/scenes/scene_set.h"

#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/property_conversions.h"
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
        .reverb = reverb_choice_settings(&given->reverb),
    };
    return true;
}

/* `zones` has space for the zones of the settings. */
static bool convert(const struct wire_scene_properties *settings, struct zone *zones,
                    struct scene_properties *properties, struct fault *fault) {
    for (size_t i = 0; i < settings->zones.count; i++)
        if (!convert_zone(&settings->zones.items[i], i, &zones[i], fault)) return false;
    *properties = scene_properties_from_wire(settings);
    properties->reverb = reverb_choice_settings(&settings->reverb);
    properties->zones = (struct zones){zones, (int)settings->zones.count};
    return true;
}

/* A new copy of the scene's settings with `change` merged in. NULL when out of memory. */
static struct wire_scene_properties *merge(const struct scene *scene,
                                           const struct wire_scene_properties *change) {
    struct wire_scene_properties merged = *scene->settings;
    reverb_choice_supersede(&merged.reverb, &change->reverb);
    wire_merge(&wire_scene_properties_type, &merged, change);
    return wire_clone(&wire_scene_properties_type, &merged);
}

static bool tell_mixer(struct scene *scene, const struct scene_properties *properties,
                       property_mask changed, float fade, struct fault *fault) {
    if (!changed) return true;
    size_t zone_count = changed & SCENE_ZONES ? (size_t)properties->zones.count : 0;
    if (!scene_may_schedule(scene, AT_ONCE, zone_count, fault)) return false;
    uint64_t at = core_at(scene->core, AT_ONCE);
    return command_set_scene(scene->mix, properties, changed, fade, at) || fail_no_memory(fault);
}

bool scene_set(struct scene *scene, const struct wire_scene_properties *change, float fade,
               struct fault *fault) {
    struct wire_scene_properties *settings = merge(scene, change);
    struct zone *zones = settings ? calloc(settings->zones.count + 1, sizeof *zones) : NULL;
    struct scene_properties properties;
    bool good = (zones || fail_no_memory(fault)) && convert(settings, zones, &properties, fault) &&
                tell_mixer(scene, &properties, scene_properties_named(change), fade, fault);
    if (!good) {
        free(zones);
        free(settings);
        return false;
    }
    free((void *)scene->properties.zones.items);
    free(scene->settings);
    scene->settings = settings;
    scene->properties = properties;
    LIST_EACH(link, &scene->core->modules) {
        struct module *module = module_at(link);
        if (module->class->scene_changed) module->class->scene_changed(module, scene, change);
    }
    return true;
}
