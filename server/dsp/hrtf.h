/* A set of measured ear responses, made ready for one rate (media/sofa.h) and then never
 * changed.
 *
 * The set is a regular grid over the whole sphere. Each point has two minimum-phase filters and
 * the time difference, and a direction blends the four points around it.
 *
 * Each user of a set has a reference to it. Any thread may release one, the audio thread too, as
 * that frees nothing: the set's owner destroys it once it finds no reference left. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/vec3.h"
#include "dsp/ears.h"

enum {
    HRTF_AZIMUTHS = 72,   /* clockwise from straight behind */
    HRTF_ELEVATIONS = 19, /* from straight down to straight up */
    HRTF_POINTS = HRTF_AZIMUTHS * HRTF_ELEVATIONS,
};

struct hrtf {
    atomic_int references;
    int taps;
    float longest_lead;       /* to either side */
    float leads[HRTF_POINTS]; /* frames by which the right ear hears it first */
    _Alignas(SIMD_ALIGNMENT) float filters[];
};

/* Not filled in, and with no reference. NULL when out of memory. */
struct hrtf *hrtf_create(int rate);
void hrtf_destroy(struct hrtf *hrtf);

/* Both take NULL. */
void hrtf_retain(struct hrtf *hrtf);
void hrtf_release(struct hrtf *hrtf);
bool hrtf_is_referenced(const struct hrtf *hrtf);

/* Directions are as in dsp/speakers.h. */
vec3 hrtf_point_direction(int point);
float *hrtf_point_filter(struct hrtf *hrtf, int point, int ear);

/* Where a direction lies on the grid, in columns and rows, and its length. */
struct hrtf_place {
    float across, up, focus;
};

/* Each takes long to come out, but two take no longer than one. */
void hrtf_locate(const vec3 directions[2], struct hrtf_place places[2]);

void hrtf_look_up(const struct hrtf *hrtf, const struct ears_kernels *kernels,
                  const struct hrtf_place *place, struct ears *ears);
