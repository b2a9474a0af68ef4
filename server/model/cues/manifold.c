#include "model/cues/manifold.h"

#include <stdlib.h>

#include "base/numbers.h"

#define LEAST_VOLUME 1e-3f
#define SLOWEST_PITCH 0.75f
#define FASTEST_PITCH 1.5f
enum { OLDEST_IMPACT = 1 };

int bodies_compare(const uint64_t a[2], const uint64_t b[2]) {
    int side = a[0] == b[0];
    return (a[side] > b[side]) - (a[side] < b[side]);
}

static int compare_manifolds(const void *a, const void *b) {
    return bodies_compare(((const struct manifold *)a)->bodies,
                          ((const struct manifold *)b)->bodies);
}

static struct manifold apply_rule(const struct scene *scene, const struct contact *point,
                                  const struct wire_contact_rule *rule) {
    const uint64_t *bodies = point->bodies;
    struct manifold manifold = {.bodies = {MIN(bodies[0], bodies[1]), MAX(bodies[0], bodies[1])}};
    if (point->distance < 0 && point->age <= OLDEST_IMPACT && point->impulse > rule->min_impulse &&
        (manifold.impact = cues_find(scene, rule->impact))) {
        manifold.impulse = point->impulse;
        manifold.impact_volume = clampf(point->impulse / rule->full_impulse, LEAST_VOLUME, 1);
        manifold.impact_position = point->position;
    }
    if (point->distance < rule->slide_distance && point->speed > rule->min_speed &&
        (manifold.slide = cues_find(scene, rule->slide))) {
        manifold.speed = point->speed;
        manifold.slide_volume = clampf(point->speed / rule->full_speed, LEAST_VOLUME, 1);
        manifold.slide_pitch = lerpf(SLOWEST_PITCH, FASTEST_PITCH, manifold.slide_volume);
        manifold.slide_position = point->position;
        manifold.sliding_points = 1;
    }
    return manifold;
}

static void merge(struct manifold *manifold, const struct manifold *point) {
    if (point->impulse > manifold->impulse) {
        manifold->impact = point->impact;
        manifold->impulse = point->impulse;
        manifold->impact_volume = point->impact_volume;
        manifold->impact_position = point->impact_position;
    }
    if (point->speed > manifold->speed) {
        manifold->slide = point->slide;
        manifold->speed = point->speed;
        manifold->slide_volume = point->slide_volume;
        manifold->slide_pitch = point->slide_pitch;
    }
    if (point->slide)
        manifold->slide_position = vec3_lerp(manifold->slide_position, point->slide_position,
                                             1 / (float)++manifold->sliding_points);
}

size_t manifolds_gather(const struct scene *scene, const struct contact *points, size_t count,
                        struct manifold *manifolds) {
    size_t heard = 0, pairs = 0;
    for (const struct contact *point = points; point < points + count; point++) {
        const struct contact_rule *rule =
            cues_match_rule(scene, point->materials[0], point->materials[1]);
        if (!rule) continue;
        manifolds[heard] = apply_rule(scene, point, &rule->values);
        heard += manifolds[heard].impact || manifolds[heard].slide;
    }
    qsort(manifolds, heard, sizeof *manifolds, compare_manifolds);
    for (size_t index = 0; index < heard; index++) {
        if (pairs && !compare_manifolds(&manifolds[pairs - 1], &manifolds[index]))
            merge(&manifolds[pairs - 1], &manifolds[index]);
        else
            manifolds[pairs++] = manifolds[index];
    }
    return pairs;
}
