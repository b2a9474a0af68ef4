/* Convolution with a long impulse response, with no latency and the same work in every block.
 *
 * The response is cut into partitions, in stages. Those of the first stage are one block long, and
 * each further stage's are eight times longer. A stage of size N starts 2N frames into the
 * response, so it has N frames of time in which to work on N frames of input, a little in each
 * block. */
#pragma once

#include <stddef.h>

#include "dsp/blend.h"
#include "dsp/spectrum.h"

struct convolver_response;
struct convolver;

struct convolver_shape {
    int frames;   /* of the response: at least 1 */
    int channels; /* of the response */
    int block;    /* a power of two, 32 or more */
};

/* What each of the two `create` functions allocates. */
size_t convolver_response_bytes(struct convolver_shape shape);
size_t convolver_bytes(struct convolver_shape shape, int signals);

/* This is quick, and leaves the work to convolver_response_fill(). NULL when out of memory. */
struct convolver_response *convolver_response_create_with(struct convolver_shape shape,
                                                          const struct spectrum_kernels *kernels,
                                                          const struct blend_kernels *blend);
static inline struct convolver_response *convolver_response_create(struct convolver_shape shape,
                                                                   enum simd simd) {
    return convolver_response_create_with(shape, SIMD_SELECT(spectrum_kernels, simd),
                                          SIMD_SELECT(blend_kernels, simd));
}

void convolver_response_destroy(struct convolver_response *response);

/* Once, on any thread, before a convolver runs. `samples` has each channel in turn, and NULL
 * stands for silence. */
void convolver_response_fill(struct convolver_response *response, const float *samples);

/* For up to so many `signals`. The response must outlast it. NULL when out of memory. */
struct convolver *convolver_create(const struct convolver_response *response, int signals);
void convolver_destroy(struct convolver *convolver);

/* Convolves one block of the first `count` signals in place, signal i with the response's channel
 * channels[i]. A signal may be left out, and the whole call too, once it has been silent for
 * convolver_tail_frames(). */
void convolver_run(struct convolver *convolver, float *const *signals, const int *channels,
                   int count);

int convolver_tail_frames(const struct convolver *convolver);
