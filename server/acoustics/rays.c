#include "acoustics/rays.h"

#include "acoustics/directions.h"

enum {
    SURVEY_RAYS = 96,
    SURVEY_BOUNCES = 4,
    STRETCH_TRIES = 48,
    OPEN_AIR_BOUNCES = 2, /* so many happen outdoors too, off the ground and a wall */
    MAX_BOUNCES = 8192,
    BATCH = 512, /* rays that are traced side by side */
};
static const float START_ENERGY = 4 * PI_F, LEAST_SHARE = 1e-6f;
/* Rays are drawn anew after so many free paths, or this share of their way so far if it is more. */
static const float STAGE = 4, STAGE_GROWTH = 0.2f;
/* In free paths, in a room that is about as long as it is wide. */
static const float ORDINARY_LONGEST_PATH = 4;
/* The shares of rays that stay for the whole survey, in the open and in a room. */
static const float OUTDOORS = 0.1f, INDOORS = 0.4f;

/* Turns a ray, a little at a time, to where it flies further. Returns how far that is. */
static float stretch(const struct world *world, struct ray ray, float length) {
    const float turn = 0.15f;
    for (int i = 0; i < world_afford(world, STRETCH_TRIES) && length > 0; i++) {
        vec3 direction = vec3_unit(vec3_add_scaled(ray.direction, direction_spread(i), turn));
        struct hit hit;
        if (world_hit(world, &(struct ray){ray.origin, direction, INFINITY}, &hit) &&
            hit.distance > length)
            ray.direction = direction, length = hit.distance;
    }
    return length;
}

struct surroundings rays_survey(const struct world *world, vec3 point) {
    struct random random = {1};
    float log_sum = 0, longest = 0;
    struct ray longest_ray = {0};
    int hits = 0, stayed = 0, count = world_afford(world, SURVEY_RAYS);
    for (int i = 0; i < count; i++) {
        struct ray ray = {point, direction_spread(i), INFINITY};
        struct hit hit;
        int bounce = 0;
        for (; bounce < SURVEY_BOUNCES && world_hit(world, &ray, &hit); bounce++, hits++) {
            if (hit.distance > longest) longest = hit.distance, longest_ray = ray;
            log_sum += logf(hit.distance + 0.1f);
            ray.origin = world_leave(world, &ray, &hit);
            ray.direction = direction_scattered(&random, hit.normal);
        }
        stayed += bounce == SURVEY_BOUNCES;
    }
    float share = (float)stayed / count;
    return (struct surroundings){hits ? expf(log_sum / hits) : 1,
                                 stretch(world, longest_ray, longest),
                                 clampf((share - OUTDOORS) / (INDOORS - OUTDOORS), 0, 1)};
}

float rays_elongation(const struct surroundings *surroundings) {
    float ratio = surroundings->longest_path / surroundings->free_path / ORDINARY_LONGEST_PATH;
    return ratio * ratio;
}

static float loudest(const float energy[OCTAVES]) {
    float most = 0;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) most = MAX(most, energy[octave]);
    return most;
}

/* A ray under way, as it leaves its last bounce. */
struct walker {
    struct bounce bounce;
    vec3 direction;
    float stride; /* the likely length of its next flights, which lose it nothing */
    int bounces;
};

static struct walker start_walker(struct rays *rays) {
    vec3 direction = direction_spread(rays->traced++);
    struct walker walker = {.bounce = {.point = rays->listener, .departure = direction},
                            .direction = direction};
    for (int octave = 0; octave < OCTAVES; octave++)
        walker.bounce.energy[octave] = START_ENERGY / rays->split;
    return walker;
}

/* Takes it to its next bounce. False if it escapes, or has less energy than `least`. */
static bool step(struct rays *rays, struct walker *walker, float least) {
    const struct world *world = rays->world;
    struct bounce *bounce = &walker->bounce;
    struct ray ray = {bounce->point, walker->direction, INFINITY};
    struct hit hit;
    bool hits = world_hit(world, &ray, &hit);
    if (walker->bounces)
        rays->visit_flight(
            rays->context, bounce,
            &(struct ray){ray.origin, ray.direction, hits ? hit.distance : INFINITY});
    if (!hits) return false;
    vec3 point = world_leave(world, &ray, &hit);
    if (rays->admits && !rays->admits(rays->context, point, hit.normal)) return false;
    for (int octave = 0; octave < OCTAVES; octave++)
        bounce->energy[octave] *= hit.material->kept[octave];
    if (rays->air) air_absorb(bounce->energy, hit.distance);
    if (loudest(bounce->energy) < least) return false;

    bool only_mirrors = !walker->bounces || (bounce->mirrored && !bounce->scatters);
    bool is_imaged = only_mirrors && walker->bounces < rays->order &&
                     vec3_length(world_facet_area(world, hit.surface)) >= rays->least_area;
    bounce->indoors = walker->bounces < OPEN_AIR_BOUNCES ? rays->surroundings.enclosure : 1;
    bounce->mirrored = is_imaged ? 1 - hit.material->scattering : 0;
    bounce->reverberant = (1 - bounce->mirrored) * bounce->indoors;
    bounce->point = point;
    bounce->normal = hit.normal;
    bounce->scattering = hit.material->scattering;
    bounce->length += hit.distance;
    rays->visit(rays->context, bounce);

    bounce->scatters = random_between(&rays->random, 0, 1) < hit.material->scattering;
    walker->stride = rays->surroundings.free_path + (bounce->scatters ? 0 : hit.distance);
    walker->direction = bounce->scatters ? direction_scattered(&rays->random, hit.normal)
                                         : direction_mirrored(ray.direction, hit.normal);
    return ++walker->bounces < world_afford(world, MAX_BOUNCES) + OPEN_AIR_BOUNCES;
}

/* What each walker promises to the octaves that have over `least` energy left. Returns the sum. */
static float weigh(const struct walker *walkers, int count, float least, float *weights) {
    float scales[MATERIAL_OCTAVES] = {0}, sum = 0;
    for (int i = 0; i < count; i++)
        for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
            scales[octave] += walkers[i].bounce.energy[octave];
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
        scales[octave] = scales[octave] > least ? 1 / scales[octave] : 0;
    for (int i = 0; i < count; i++) {
        weights[i] = 0;
        for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
            weights[i] += scales[octave] * walkers[i].bounce.energy[octave];
        weights[i] *= walkers[i].stride;
        sum += weights[i];
    }
    return sum;
}

/* Draws `wanted` walkers by weight, which on average carry the energy of all. Returns how many. */
static int redraw(struct random *random, const struct walker *walkers, int count, float least,
                  struct walker *drawn, int wanted) {
    float weights[BATCH], sum = weigh(walkers, count, least, weights);
    if (!(sum > 0)) return 0;
    float due = random_between(random, 0, 1);
    int taken = 0;
    for (int i = 0; i < count; i++) {
        float copies = weights[i] * wanted / sum;
        for (due += copies; due > taken + 1 && taken < wanted; taken++) {
            drawn[taken] = walkers[i];
            for (int octave = 0; octave < OCTAVES; octave++)
                drawn[taken].bounce.energy[octave] /= copies;
        }
    }
    return taken;
}

static void trace_batch(struct rays *rays, int size) {
    struct walker walkers[BATCH], survivors[BATCH];
    for (int i = 0; i < size; i++) walkers[i] = start_walker(rays);
    float least = START_ENERGY * LEAST_SHARE / rays->split, horizon = 0, mean_bounces = 0;
    for (int count = size; count && !rays->world->abandoned;) {
        horizon += MAX(STAGE * rays->surroundings.free_path, STAGE_GROWTH * horizon);
        int alive = 0, steps = 0;
        for (struct walker *walker = walkers; walker < walkers + count; walker++) {
            bool lives = true;
            for (; lives && walker->bounce.length < horizon; steps++)
                lives = step(rays, walker, least);
            if (lives) survivors[alive++] = *walker;
        }
        mean_bounces += (float)steps / count;
        int affordable = (int)ceilf(size / rays->split * rays->full_bounces / MAX(mean_bounces, 1));
        count =
            redraw(&rays->random, survivors, alive, least * size, walkers, MIN(alive, affordable));
    }
}

void rays_trace(struct rays *rays, int count) {
    for (int left = (int)lrintf(count * rays->split); left > 0; left -= BATCH)
        trace_batch(rays, MIN(left, BATCH));
}
