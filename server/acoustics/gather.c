#include "acoustics/gather.h"

#include "acoustics/directions.h"
#include "acoustics/rays.h"

enum { FULL_BOUNCES = 17, VOLUME_RAYS = 256, ENOUGH_PASSES = 1000 };
/* In free paths: hits nearer to the source than the first are too few to average, and rays within
 * the second are passing it. */
static const float CLEARANCE = 0.15f, NEAR = 0.5f;

struct gathering {
    const struct world *world;
    const struct conditions *conditions;
    vec3 source;
    float blur, radius;
    float volume; /* within the radius, that the source can see */
    struct random random;
    bool *reverberates;

    int passes;
    struct decay scattered, mirrored, mirrored_as_scattered;
};

static void add(const struct gathering *gathering, struct decay *decay, const struct bounce *bounce,
                float gain, float further) {
    float energy[OCTAVES];
    for (int octave = 0; octave < OCTAVES; octave++) energy[octave] = gain * bounce->energy[octave];
    if (gathering->conditions->air) air_absorb(energy, further);
    decay_add(decay, (bounce->length + further) / gathering->conditions->speed_of_sound, energy);
}

static void join(void *context, const struct bounce *bounce) {
    struct gathering *gathering = context;
    float gain = rays_lambert(bounce->point, bounce->normal, gathering->source, gathering->blur);
    if (gain <= 0 || world_blocks(gathering->world, bounce->point, gathering->source)) return;
    float distance = vec3_distance(bounce->point, gathering->source);
    add(gathering, &gathering->scattered, bounce, gain * bounce->scattering, distance);
    if (!bounce->mirrored)
        add(gathering, &gathering->mirrored_as_scattered, bounce, gain * (1 - bounce->scattering),
            distance);
    for (int octave = 0; octave < OCTAVES; octave++)
        gathering->reverberates[octave] |= bounce->reverberant * bounce->energy[octave] > 0;
}

/* A ray adds its length within the volume to the energy there. */
static void pass(void *context, const struct bounce *bounce, const struct ray *ray) {
    struct gathering *gathering = context;
    vec3 to_source = vec3_sub(gathering->source, ray->origin);
    float nearest = vec3_dot(to_source, ray->direction), radius = gathering->radius;
    float square = radius * radius - vec3_dot(to_source, to_source) + nearest * nearest;
    if (bounce->scatters || bounce->mirrored || square <= 0) return;
    float from = MAX(nearest - sqrtf(square), 0), to = MIN(nearest + sqrtf(square), ray->length);
    if (from >= to) return;
    float along = random_between(&gathering->random, from, to);
    vec3 point = vec3_add_scaled(ray->origin, ray->direction, along);
    if (world_blocks(gathering->world, gathering->source, point)) return;
    add(gathering, &gathering->mirrored, bounce, (to - from) / gathering->volume, along);
    gathering->passes++;
}

static float visible_volume(const struct world *world, vec3 point, float radius) {
    float sum = 0;
    int count = world_afford(world, VOLUME_RAYS);
    for (int i = 0; i < count; i++) {
        float reach = world_free_distance(world, point, direction_spread(i), radius);
        sum += reach * reach * reach;
    }
    return 4 * PI_F / 3 * sum / count;
}

/* More than a voice has, since those are averaged over time as well. */
static int count_rays(const struct conditions *conditions, const struct surroundings *around) {
    const float least = 2, most = 24;
    const int most_rays = 1 << 17;
    return MIN((int)(conditions->rays * clampf(rays_elongation(around), least, most)), most_rays);
}

void gather_diffuse(const struct world *world, const struct conditions *conditions, vec3 source,
                    vec3 listener, struct decay *decay, bool reverberates[OCTAVES]) {
    for (int octave = 0; octave < OCTAVES; octave++) reverberates[octave] = false;
    float free_path = rays_survey(world, source).free_path;
    float clearance = MIN(CLEARANCE * free_path, 1);
    struct gathering gathering = {.world = world,
                                  .conditions = conditions,
                                  .source = world_keep_clear(world, source, clearance),
                                  .blur = clearance * clearance / 4,
                                  .radius = NEAR * free_path,
                                  .reverberates = reverberates};
    gathering.volume = visible_volume(world, gathering.source, gathering.radius);
    struct surroundings surroundings = rays_survey(world, listener);
    int count = world_afford(world, count_rays(conditions, &surroundings));
    rays_trace(&(struct rays){.world = world,
                              .listener = listener,
                              .surroundings = surroundings,
                              .order = conditions->order,
                              .air = conditions->air,
                              .full_bounces = FULL_BOUNCES,
                              .split = 1,
                              .visit = join,
                              .visit_flight = pass,
                              .context = &gathering},
               count);
    bool has_passes = gathering.passes >= ENOUGH_PASSES && gathering.volume > 0;
    *decay = gathering.scattered;
    decay_mix(decay, 1.0f / count,
              has_passes ? &gathering.mirrored : &gathering.mirrored_as_scattered, 1.0f / count);
}
