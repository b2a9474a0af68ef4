#include "acoustics/chain.h"

#include "acoustics/directions.h"

/* One in so many hits is followed through a wall that loses more than STOUT_DB. */
enum { STOUT_ODDS = 4 };
static const float STOUT_DB = 35;
/* Metres for which a ray that escapes is watched for meshes that get in its way. */
static const float ESCAPE = 100;
static const float FAINTEST = 1e-4f;

/* The chains of any run of indices set out evenly from all the space's walls. */
static void launch_from_wall(const struct atlas *atlas, const struct space *space, uint32_t index,
                             struct random *random, struct ray *ray, float *slant) {
    const uint32_t golden_ratio = 2654435769u;
    uint32_t wall = (uint64_t)(index * golden_ratio) * space->wall_count >> 32;
    struct cell *const *cell = atlas->spaces->cells + space->first_cell;
    for (; wall >= (*cell)->wall_count; cell++) wall -= (*cell)->wall_count;
    int link = (*cell)->brick->walls[(*cell)->first_wall + wall];
    struct ray toward = {brick_position((*cell)->brick, link / 8),
                         vec3_scale(axis_vector(link % 8 / 2), link % 2 ? 1 : -1),
                         1.01f * LATTICE_STEP};
    struct hit hit;
    if (!world_hit(atlas->air->world, &toward, &hit)) {
        *ray = (struct ray){toward.origin, direction_spread(index), INFINITY};
        return;
    }
    *slant = -vec3_dot(hit.normal, toward.direction);
    *ray = (struct ray){world_leave(atlas->air->world, &toward, &hit),
                        direction_scattered(random, hit.normal), INFINITY};
}

/* No more goes through a wall than it absorbs. */
static void pass_through(const struct spread *spread, const struct atlas *atlas,
                         const struct ray *ray, const struct landing *front, const float *energy,
                         struct random *random, struct chain *chain) {
    const struct material *material = front->hit.material;
    float odds = material->loss[OCTAVE_1_KHZ] > STOUT_DB ? STOUT_ODDS : 1, passed[OCTAVES];
    struct landing behind;
    if (!landing_may_pass(material) || random_between(random, 0, odds) > 1 ||
        !landing_behind(atlas, ray, front, &behind, passed))
        return;
    struct deposit *deposit = &chain->through[chain->count];
    deposit->space = behind.space;
    for (int octave = 0; octave < OCTAVES; octave++)
        deposit->energy[octave] = energy[octave] * odds * behind.hit.material->kept[octave] *
                                  MIN(passed[octave], 1 - material->kept[octave]);
    if (spread->absorbs_in_air) air_absorb(deposit->energy, behind.hit.distance);
    chain->behind[chain->count] = behind.point;
}

/* Returns the most energy that goes on in any octave. */
static float deposit_on(const struct landing *landing, float *energy, struct chain *chain) {
    const struct material *material = landing->hit.material;
    float scattered = chain->count == CHAIN_HITS - 1 ? 1 : material->scattering, most = 0;
    struct deposit *deposit = &chain->on[chain->count];
    deposit->space = landing->space;
    for (int octave = 0; octave < OCTAVES; octave++) {
        deposit->energy[octave] = energy[octave] * material->kept[octave] * scattered;
        energy[octave] *= material->kept[octave] * (1 - scattered);
        most = MAX(most, energy[octave]);
    }
    return most;
}

void chain_trace(struct spread *spread, const struct atlas *atlas, int index) {
    struct chain *chain = &spread->chains[index];
    struct random random = {index};
    struct ray ray = {spread->listener, direction_spread(index), INFINITY};
    *chain = (struct chain){0};
    if (!spread->is_listeners)
        launch_from_wall(atlas, spaces_find(atlas->spaces, spread->home), index, &random, &ray,
                         &chain->slant);
    struct bounds bounds = {ray.origin, ray.origin};
    chain->points[0] = ray.origin;
    float energy[OCTAVES] = {1, 1, 1, 1, 1, 1, 1, 1}, left = 1;
    struct landing landing = {.space = spread->home};
    for (; left > FAINTEST && !chain->escapes; chain->count++) {
        chain->escapes = !landing_find(atlas, &ray, landing.space, &landing);
        if (chain->escapes) landing.point = vec3_add_scaled(ray.origin, ray.direction, ESCAPE);
        chain->points[chain->count + 1] = chain->behind[chain->count] = landing.point;
        for (int octave = 0; octave < OCTAVES; octave++) chain->incident[octave] += energy[octave];
        if (!chain->escapes) {
            if (spread->absorbs_in_air) air_absorb(energy, landing.hit.distance);
            pass_through(spread, atlas, &ray, &landing, energy, &random, chain);
            left = deposit_on(&landing, energy, chain);
            ray.origin = landing.point;
            ray.direction = direction_mirrored(ray.direction, landing.hit.normal);
        }
        bounds_include(&bounds, landing.point);
        bounds_include(&bounds, chain->behind[chain->count]);
    }
    chain->stays_in_room = spaces_share_room(atlas->spaces, spread->home, chain->on[0].space);
    spread->chain_bounds[index] = bounds;
    spread->bounds = bounds_join(spread->bounds, &bounds);
}
