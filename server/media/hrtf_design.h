/* Turns ear responses, measured anywhere and at any rate, into the mixer's grid (dsp/hrtf.h).
 *
 * Only magnitudes and time differences are interpolated, so nothing cancels between measurements.
 * What all directions have in common (the loudspeaker, the ear canal) is divided out, the bass that
 * no measurement holds is made flat, and the front is made as loud as a panned source. Each point
 * then gets minimum-phase filters, and the delay that restores the measured time difference. */
#pragma once

#include "dsp/hrtf.h"
#include "media/hrtf_analysis.h"
#include "protocol/fault.h"

/* The new set has no references yet. NULL with a fault. */
struct hrtf *hrtf_design(const struct measurements *set, int rate, struct fault *fault);
