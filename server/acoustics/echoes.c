#include "acoustics/echoes.h"

#include "acoustics/directions.h"
#include "acoustics/key_table.h"
#include "acoustics/rays.h"

enum { RAYS = 640, MAX_GATHERED = 192 };
/* Metres: a nearer face returns a sound within a tenth of a second. */
static const float NEAREST = 17;
/* The cosine under which the listener looks along a face, as along the ground. */
static const float GRAZING = 0.25f;
/* A facet mirrors like an endless wall if its area is this many metres times its distance: a few
 * Fresnel zones at 1 kHz. A smaller one spreads what it reflects. */
static const float MIRRORING = 1.4f;
/* A patch is at least this share of its distance across. */
static const float PATCH_SHARE = 1.0f / 3;

struct gathered {
    struct echo_patch patch;
    float weight, loudness;
};

static uint64_t patch_key(vec3 point, float distance) {
    int scale = ilogbf(PATCH_SHARE * distance) + 1;
    float along[3];
    vec3_store(along, vec3_scale(point, ldexpf(1, -scale)));
    uint64_t key = scale;
    for (int axis = 0; axis < 3; axis++)
        key = key_extend(key, (int64_t)floorf(clampf(along[axis], -1e9f, 1e9f)));
    return key;
}

static void gather(struct gathered *all, int *count, const struct world *world,
                   const struct ray *ray, const struct hit *hit, float solid_angle) {
    float area = vec3_length(world_facet_area(world, hit->surface));
    float mirrored = (1 - hit->material->scattering) * MIN(area / (MIRRORING * hit->distance), 1);
    float weight = solid_angle * (1 - mirrored);
    if (!(weight > 0)) return;
    vec3 point = world_leave(world, ray, hit);
    uint64_t key = patch_key(point, hit->distance);
    struct gathered *sum = all;
    while (sum < all + *count && sum->patch.key != key) sum++;
    if (sum == all + MAX_GATHERED) return;
    if (sum == all + *count) all[(*count)++] = (struct gathered){{key, .probe = point}, 0, 0};
    sum->weight += weight;
    sum->patch.center = vec3_lerp(sum->patch.center, point, weight / sum->weight);
    sum->patch.normal = vec3_add_scaled(sum->patch.normal, hit->normal, weight);
    for (int octave = 0; octave < OCTAVES; octave++)
        sum->patch.strength[octave] += weight * hit->material->kept[octave];
    sum->loudness = sum->patch.strength[OCTAVE_1_KHZ] / (hit->distance * hit->distance);
}

static int louder_first(const void *left, const void *right) {
    const struct gathered *a = left, *b = right;
    if (a->loudness != b->loudness) return a->loudness < b->loudness ? 1 : -1;
    return a->patch.key < b->patch.key ? -1 : 1;
}

/* Out of doors the ground mirrors the way to a far face and the way back, with next to no delay. */
static void find_ground_gains(const struct world *world, vec3 listener, vec3 up, float outdoors,
                              float gains[OCTAVES]) {
    const float highest = 6; /* metres */
    struct hit hit;
    bool has_ground =
        world_hit(world, &(struct ray){listener, vec3_scale(vec3_unit(up), -1), highest}, &hit);
    for (int octave = 0; octave < OCTAVES; octave++) {
        float each_way =
            1 + (has_ground ? outdoors * hit.material->kept[octave] * (1 - hit.material->scattering)
                            : 0);
        gains[octave] = each_way * each_way;
    }
}

void echoes_search(struct echoes *echoes, const struct world *world, vec3 listener, vec3 up,
                   float enclosure) {
    struct gathered all[MAX_GATHERED];
    int count = 0, rays = world_afford(world, RAYS);
    for (int i = 0; i < rays; i++) {
        struct ray ray = {listener, direction_spread(i), INFINITY};
        struct hit hit;
        if (world_hit(world, &ray, &hit) && hit.distance > NEAREST &&
            -vec3_dot(hit.normal, ray.direction) > GRAZING)
            gather(all, &count, world, &ray, &hit, 4 * PI_F / rays);
    }
    qsort(all, count, sizeof *all, louder_first);
    echoes->origin = listener;
    echoes->count = MIN(count, MAX_ECHO_PATCHES);
    float gains[OCTAVES];
    find_ground_gains(world, listener, up, 1 - enclosure, gains);
    for (int i = 0; i < echoes->count; i++) {
        echoes->patches[i] = all[i].patch;
        echoes->patches[i].normal = vec3_unit(all[i].patch.normal);
        for (int octave = 0; octave < OCTAVES; octave++)
            echoes->patches[i].strength[octave] *= gains[octave];
    }
}

int echoes_reflect(const struct echoes *echoes, const struct world *world, vec3 listener,
                   vec3 source, float faintest, int wanted, struct reflection *reflections) {
    int count = 0;
    for (int i = 0; i < echoes->count && count < wanted; i++) {
        const struct echo_patch *patch = &echoes->patches[i];
        float distance = vec3_distance(patch->center, listener),
              radius = PATCH_SHARE * distance / 2;
        float gain = rays_lambert(patch->center, patch->normal, source, radius * radius);
        if (!(gain * patch->strength[OCTAVE_1_KHZ] > faintest) ||
            world_blocks(world, source, patch->probe))
            continue;
        struct reflection *echo = &reflections[count++];
        *echo = (struct reflection){.key = patch->key,
                                    .order = 1,
                                    .length = distance + vec3_distance(patch->center, source),
                                    .direction = vec3_unit(vec3_sub(patch->center, listener)),
                                    .points = {patch->center}};
        for (int octave = 0; octave < OCTAVES; octave++)
            echo->kept[octave] = gain * patch->strength[octave] * echo->length * echo->length;
    }
    return count;
}
