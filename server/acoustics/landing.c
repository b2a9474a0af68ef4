#include "acoustics/landing.h"

enum { MAX_LEAVES = 6 };
/* Metres: parallel surfaces within this are leaves of one wall. */
static const float THICKEST_WALL = 0.6f;
static const float PARALLEL = 0.9f;

/* Most rays land at home, so the nearest point of the lattice is believed if it says so. */
static uint32_t space_at(const struct air *air, const struct landing *landing, uint32_t home) {
    vec3 off = vec3_add_scaled(landing->point, landing->hit.normal, 0.6f * LATTICE_STEP);
    if (home != NO_SPACE && cell_space(air_guess(air, off)) == home) return home;
    const struct cell *cell = air_locate(air, landing->point, landing->hit.normal);
    return cell ? cell_space(cell) : home;
}

/* A ray beside it must get as far. */
static bool is_through_crack(const struct world *world, const struct ray *ray, float distance) {
    const float ends = 0.1f;
    if (distance < 3 * ends) return false;
    vec3 origin = vec3_add_scaled(ray->origin, world_beside_crack(ray->direction), 2);
    return world_blocks(world, vec3_add_scaled(origin, ray->direction, ends),
                        vec3_add_scaled(origin, ray->direction, distance - ends));
}

bool landing_find(const struct atlas *atlas, const struct ray *ray, uint32_t home,
                  struct landing *landing) {
    const struct world *world = atlas->air->world;
    if (!world_hit(world, ray, &landing->hit)) return false;
    landing->point = world_leave(world, ray, &landing->hit);
    landing->space = space_at(atlas->air, landing, home);
    if (landing->space != home && is_through_crack(world, ray, landing->hit.distance)) {
        landing->space = home;
        landing->point = ray->origin;
        landing->hit.normal = ray->direction;
    }
    return true;
}

bool landing_behind(const struct atlas *atlas, const struct ray *ray, const struct landing *front,
                    struct landing *behind, float passed[OCTAVES]) {
    const struct world *world = atlas->air->world;
    float loss[OCTAVES] = {0};
    struct ray onward = *ray;
    struct hit leaf = front->hit;
    bool leaves_solid = false;
    for (int i = 0;; i++) {
        if (i == MAX_LEAVES || (!leaves_solid && !landing_may_pass(leaf.material))) return false;
        for (int octave = 0; !leaves_solid && octave < OCTAVES; octave++)
            loss[octave] += leaf.material->loss[octave];
        onward.origin =
            vec3_add_scaled(vec3_add_scaled(onward.origin, onward.direction, leaf.distance),
                            leaf.normal, -2 * world->margin);
        struct hit *next = &behind->hit;
        if (!world_hit(world, &onward, next)) return false;
        leaves_solid = !leaves_solid && world_mesh(world, leaf.surface)->solid &&
                       next->surface.instance == leaf.surface.instance;
        bool is_leaf = vec3_dot(next->normal, leaf.normal) > PARALLEL &&
                       -next->distance * vec3_dot(onward.direction, leaf.normal) < THICKEST_WALL;
        if (!leaves_solid && !is_leaf) break;
        leaf = *next;
    }
    behind->point = world_leave(world, &onward, &behind->hit);
    behind->space = space_at(atlas->air, behind, NO_SPACE);
    if (behind->space == NO_SPACE || behind->space == front->space) return false;
    for (int octave = 0; octave < OCTAVES; octave++)
        passed[octave] = expf(-loss[octave] * (logf(10) / 10));
    return true;
}
