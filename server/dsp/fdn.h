/* A feedback delay network of sixteen lines, run a chunk at a time.
 *
 * The input is tapped sixteen times, mixed, and added part of the way along each line, so the
 * response is dense and level from its first milliseconds. The lines feed one another through a
 * Hadamard matrix and slowly turning rotations. Turning the matrix keeps any mode from ringing, as
 * modulating the delays would, but it loses no energy: decay and level are exactly what the filters
 * in the lines make them. */
#pragma once

#include <stdbool.h>

#include "dsp/delay_line.h"
#include "dsp/shelves.h"
#include "dsp/simd.h"

enum { FDN_LINES = 16, FDN_CHUNK = 32 };

/* All that sets the decay and the level. Any blend of two tunings is one too. */
struct fdn_tuning {
    float input[SHELVES_WEIGHTS];
    float injection[FDN_LINES];
    float loop[SHELVES_WEIGHTS][FDN_LINES];
};

/* The angle by which a pair of lines is turned, and how far it moves in a chunk. */
struct fdn_rotation {
    float cosine, sine, step_cosine, step_sine;
};

struct fdn {
    const struct fdn_kernels *kernels;
    int rate;
    struct shelves shelves;
    struct delay_line taps, lines[FDN_LINES];
    int tap_ages[FDN_LINES], injection_ages[FDN_LINES];
    struct fdn_rotation rotations[FDN_LINES / 2];
    float input_states[SHELVES_CORNERS], loop_states[SHELVES_CORNERS][FDN_LINES];
    struct fdn_tuning tuning, target;
    int glide_chunks;
    int first_corner; /* the corners below it have never had a weight */
};

/* `fdn` must be zeroed, and is to be destroyed even if this fails for want of memory. */
bool fdn_init(struct fdn *fdn, int rate, const struct fdn_kernels *kernels);
void fdn_destroy(struct fdn *fdn);

/* Drops the tail, and ends any glide. */
void fdn_forget(struct fdn *fdn);

/* One decay for the bass and one for the treble. The sixteen outputs together carry the energy of
 * the input at every frequency. */
void fdn_tune_tilted(struct fdn *fdn, float decay, float treble_decay);

/* A decay and a gain for each octave. */
void fdn_tune_octaves(struct fdn *fdn, const float decays[SHELVES_OCTAVES],
                      const float gains[SHELVES_OCTAVES]);

/* The same, with a decay of its own for the treble above the octaves. */
void fdn_tune_bands(struct fdn *fdn, const float decays[SHELVES_OCTAVES], float treble_decay,
                    const float gains[SHELVES_OCTAVES]);

/* The longest that a sound stays inside without being heard, in frames. */
int fdn_memory_frames(const struct fdn *fdn);

/* The outputs are uncorrelated and equally loud. */
void fdn_process(struct fdn *fdn, const float input[FDN_CHUNK],
                 float outputs[FDN_LINES][FDN_CHUNK]);

struct fdn_kernels {
    /* fdn_process(), at the present tuning. */
    void (*process)(struct fdn *fdn, const float input[FDN_CHUNK],
                    float outputs[FDN_LINES][FDN_CHUNK]);
};

SIMD_DECLARE(fdn_kernels);
