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

struct reverb_settings zones_blend(const struct scene_properties *scene, vec3 position) {
    const struct zone *winner = NULL;
    float best_share = 0, best_depth = 0;
    for (int i = 0; i < scene->zones.count; i++) {
        const struct zone *zone = &scene->zones.items[i];
        float depth = zone_depth(zone, position);
        if (!(depth > best_depth)) continue;
        winner = zone;
        best_depth = depth;
        best_share = depth < zone->blend_distance ? depth / zone->blend_distance : 1;
    }
    if (!winner) return scene->reverb;
    if (best_share == 1) return winner->reverb;
    const struct reverb_settings *outside = &scene->reverb, *inside = &winner->reverb;
    return (struct reverb_settings){
        /* Even in ratio, which is even in room size. */
        .decay = outside->decay * powf(inside->decay / outside->decay, best_share),
        .damping = lerpf(outside->damping, inside->damping, best_share),
        .width = lerpf(outside->width, inside->width, best_share),
        .wet = lerpf(outside->wet, inside->wet, best_share),
        .pre_delay = lerpf(outside->pre_delay, inside->pre_delay, best_share)};
}
