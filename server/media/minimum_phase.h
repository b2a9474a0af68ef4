/* The shortest causal filter with a given magnitude, found through the real cepstrum. */
#pragma once

struct minimum_phase;

/* For magnitudes of `size` / 2 + 1 bins; `size` is a power of two. NULL when out of memory. */
struct minimum_phase *minimum_phase_create(int size);
void minimum_phase_destroy(struct minimum_phase *designer);

/* Writes the filter's first `taps` coefficients, with the last few faded out. */
void minimum_phase_design(struct minimum_phase *designer, const float *magnitudes, float *filter,
                          int taps);
