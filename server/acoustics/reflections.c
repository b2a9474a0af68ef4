/* Which images a source hears: plane geometry sifts them, and rays confirm the loudest. */
#include "acoustics/image_tree.h"

/* In energy: how much louder a reflection must be to displace one that is heard. */
static const float HYSTERESIS = 2;
/* The cosine and the distance within which two surfaces are one mirror. */
static const float PARALLEL = 0.999f, COINCIDENT = 0.003f;

static bool is_plausible(const struct images *images, const struct image *image, vec3 from) {
    for (; image->order; image = &images->nodes[image->parent]) {
        float above = image_height(image, from), below = image_height(image, image->position);
        if (above < -WORLD_CONTACT || below >= 0) return false;
        from = vec3_lerp(from, image->position, above / (above - below));
        if (!bounds_contain(&image->bounds, from)) return false;
    }
    return true;
}

static bool trace(const struct images *images, const struct image *image, vec3 source,
                  struct reflection *reflection) {
    const struct world *world = images->world;
    reflection->key = image->key;
    reflection->order = image->order;
    reflection->length = vec3_distance(source, image->position);
    for (int octave = 0; octave < OCTAVES; octave++) reflection->kept[octave] = 1;

    /* Aiming from the exact points keeps two orders of one corner from both being heard. */
    vec3 exact = vec3_add(source, world_nudge(world));
    struct ray ray = {.origin = exact, .length = reflection->length};
    for (int i = 0; image->order; image = &images->nodes[image->parent], i++) {
        struct hit hit;
        ray.direction = vec3_unit(vec3_sub(image->position, exact));
        if (!world_hit(world, &ray, &hit) || vec3_dot(hit.normal, image->normal) < PARALLEL)
            return false;
        exact = vec3_add_scaled(ray.origin, ray.direction, hit.distance);
        if (fabsf(image_height(image, exact)) > COINCIDENT + world->margin) return false;
        for (int octave = 0; octave < OCTAVES; octave++)
            reflection->kept[octave] *= hit.material->kept[octave] * (1 - hit.material->scattering);
        reflection->points[i] = exact;
        ray.origin = world_leave(world, &ray, &hit);
    }
    reflection->direction = vec3_unit(vec3_sub(exact, image->position));
    return !world_blocks(world, ray.origin, image->position);
}

/* Whether the path is blocked once it is lifted off its mirrors and moved to one side. */
static bool is_blocked_beside(const struct images *images, const struct image *image, vec3 source,
                              const struct reflection *reflection, float side) {
    vec3 aside = vec3_scale(world_beside_crack(reflection->direction), side), from = source;
    for (int i = 0; image->order; image = &images->nodes[image->parent], i++) {
        vec3 to =
            vec3_add_scaled(vec3_add(reflection->points[i], aside), image->normal, WORLD_CRACK);
        if (world_blocks(images->world, from, to)) return true;
        from = to;
    }
    return world_blocks(images->world, from, image->position);
}

static bool is_through_crack(const struct images *images, const struct image *image, vec3 source,
                             const struct reflection *reflection) {
    return is_blocked_beside(images, image, source, reflection, 0.7f) &&
           is_blocked_beside(images, image, source, reflection, -0.7f);
}

/* Surfaces in one plane give one path several times over. */
static bool is_repeat(const struct reflection *reflections, int count) {
    const struct reflection *new = &reflections[count];
    for (const struct reflection *old = reflections; old < new; old++)
        if (old->order == new->order &&
            fabsf(old->length - new->length) <
                4 * COINCIDENT &&vec3_distance(old->points[0], new->points[0]) <
                4 * COINCIDENT &&vec3_dot(old->direction, new->direction) > PARALLEL)
            return true;
    return false;
}

static bool is_favoured(const struct reflection_request *request, uint64_t key) {
    for (int i = 0; i < request->favoured_count; i++)
        if (request->favoured[i] == key) return true;
    return false;
}

static int list_candidates(struct images *images, const struct reflection_request *request,
                           bool *leaves_out) {
    int count = 0;
    for (int i = 1; i < images->count; i++) {
        const struct image *image = &images->nodes[i];
        vec3 path = vec3_sub(image->position, request->source);
        float loudness = image->strength / (1 + vec3_dot(path, path));
        bool is_faint = HYSTERESIS * loudness < request->faintest;
        if ((is_faint && *leaves_out) || !is_plausible(images, image, request->source)) continue;
        if (is_favoured(request, image->key)) loudness *= HYSTERESIS;
        if (loudness < request->faintest)
            *leaves_out = true;
        else
            images->candidates[count++] = (struct image_candidate){loudness, i};
    }
    return count;
}

static const struct image *take_loudest(struct images *images, int *count) {
    struct image_candidate *candidates = images->candidates, *loudest = candidates;
    for (int i = 1; i < *count; i++)
        if (candidates[i].loudness > loudest->loudness) loudest = &candidates[i];
    const struct image *image = &images->nodes[loudest->image];
    *loudest = candidates[--*count];
    return image;
}

int images_reflect(struct images *images, const struct reflection_request *request,
                   struct reflection *reflections, bool *complete) {
    *complete = images->count == 1;
    if (!request->wanted) return 0;
    bool leaves_out = false;
    int left = list_candidates(images, request, &leaves_out), count = 0;
    int attempts = world_afford(images->world, request->attempts);
    for (int tried = 0; left && count < request->wanted && tried < attempts; tried++) {
        bool all_fit = left <= request->wanted - count && left <= attempts - tried;
        const struct image *image = all_fit ? &images->nodes[images->candidates[--left].image]
                                            : take_loudest(images, &left);
        if (trace(images, image, request->source, &reflections[count]) &&
            !is_repeat(reflections, count) &&
            !(request->is_hidden &&
              is_through_crack(images, image, request->source, &reflections[count]))) {
            images->nodes[image - images->nodes].is_heard = true;
            count++;
        }
    }
    *complete = !left && !leaves_out;
    return count;
}
