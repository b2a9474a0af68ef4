/* The rays of the diffuse field.
 *
 * They start at the listener, since sound takes the same ways in both directions and all sources
 * can then share them. Each hit is a secondary source that radiates by Lambert's law. Energies are
 * relative to the direct sound at 1 m, once divided by the number of rays.
 *
 * A decay's tail is carried by the few rays that have met few surfaces, such as those that run
 * along a corridor. So the rays advance together, and are now and then drawn anew by their energy:
 * the strong ones split, and the weak ones end. */
#pragma once

#include "acoustics/world.h"
#include "base/random.h"

/* Square metres: a smaller surface gives no image source to a voice. */
#define RAYS_LEAST_MIRROR 0.2f

/* How the space around a point looks to a few rays. */
struct surroundings {
    float free_path; /* the typical metres between bounces */
    float longest_path;
    float enclosure; /* 0 outdoors to 1 indoors */
};

struct bounce {
    vec3 point, normal;
    vec3 departure; /* the direction in which the ray left the listener */
    float length;   /* travelled so far */
    float energy[OCTAVES];
    float scattering;  /* of the surface */
    float indoors;     /* the share of it that a room keeps, as far as is known */
    float mirrored;    /* the share of it that image sources account for */
    float reverberant; /* the share that belongs in the reverb */
    bool scatters;     /* this ray leaves by Lambert's law; known once it is in flight */
};

struct rays {
    const struct world *world;
    vec3 listener;
    struct surroundings surroundings;
    int order;        /* of image sources, */
    float least_area; /* and the least surface that gives one */
    bool air;
    int full_bounces; /* past so many, the rays thin out in inverse proportion */
    float split;      /* each ray starts as so many weaker ones, which thin out that much sooner */
    struct random random;
    uint32_t traced;
    /* Optional: false ends the ray before this hit counts. */
    bool (*admits)(void *context, vec3 point, vec3 normal);
    void (*visit)(void *context, const struct bounce *bounce);
    /* The ray that leaves a bounce, as far as its next hit. */
    void (*visit_flight)(void *context, const struct bounce *bounce, const struct ray *ray);
    void *context;
};

struct surroundings rays_survey(const struct world *world, vec3 point);

/* About 1 in an ordinary room. A long, narrow space needs so many times the directions, to find the
 * few that run along it. */
float rays_elongation(const struct surroundings *surroundings);

/* Traces `count` more rays, until they have lost 60 dB. */
void rays_trace(struct rays *rays, int count);

/* What one unit of a bounce's energy gives at a point that it can see. `blur` is the square of the
 * radius of the patch that it stands for. */
static inline float rays_lambert(vec3 from, vec3 normal, vec3 to, float blur) {
    vec3 path = vec3_sub(to, from);
    float square = vec3_dot(path, path) + 1e-6f, height = vec3_dot(path, normal);
    /* The two maxima are spelt with no branch, so that loops over this are vectorised. */
    float facing = height + fabsf(height), blurred = square + blur + fabsf(square - blur);
    return facing / (PI_F * sqrtf(square) * blurred);
}
