#include "base/numbers.h"
#include "mix/readback.h"

/* How far inside the zone's edge a point lies; negative outside. */
static float zone_depth(const struct zone *zone, vec3 position) {
    vec3 offset = vec3_sub(position, zone->center);
    if (zone->radius > 0) return zone->radius - vec3_length(offset);
    vec3 half = vec3_scale(zone->size, 0.5f);
    return fminf(half.x - fabsf(offset.x),
                 fminf(half.y - fabsf(offset.y), half.z - fabsf(offset.z)));
}

/* Each priority in turn blends its deepest zone over what the lower ones have made. */
struct reverb_settings zones_blend(const struct scene_properties *scene, vec3 position) {
    struct reverb_settings blend = scene->reverb;
    const struct zone *zone = scene->zones.items;
    for (int left = scene->zones.count; left;) {
        const struct zone *deepest = NULL;
        float depth = 0;
        for (int32_t priority = zone->priority; left && zone->priority == priority;
             zone++, left--) {
            float own = zone_depth(zone, position);
            if (own > depth) deepest = zone, depth = own;
        }
        if (!deepest) continue;
        float share = depth < deepest->blend_distance ? depth / deepest->blend_distance : 1;
        blend = reverb_blend(&blend, &deepest->reverb, share);
    }
    return blend;
}
