/* The audio half of room acoustics: what the mixer calls.
 *
 * Each voice in a room has a delay line. Its main path (straight, or round an edge) is delayed and
 * coloured in place, and the mixer then places it as it would any voice. Its reflections are taps
 * on the same line, which go to the scene's ambisonic bus and to one shared reverb. */
#pragma once

#include <stdbool.h>

#include "base/vec3.h"

struct binaural;
struct mix_acoustics;
struct acoustics_voice;

/* The listener's axes in the world, with handedness and head tracking taken in. */
struct acoustics_axes {
    vec3 right, up, back;
};

/* Where a voice stands at the end of a slice. */
struct acoustics_input {
    vec3 direction;      /* as for placement: in the listener's frame, of length 1 at most */
    float meters;        /* from the listener */
    float distance_gain; /* of its attenuation curve */
    float cone_gain;     /* toward the listener */
    /* Every gain that `mono` has yet to get on its way to the scene's sum, but for distance and
     * cone: its buses', and its own volume and occlusion unless those are in `mono`. */
    float gain;
    float bus_lowpass; /* the lowest cutoff of the buses above it, or 0 */
};

/* The main path at the end of a slice. */
struct acoustics_direct {
    float gain;     /* multiplies distance, cone and occlusion, under the floor of `min_gain` */
    vec3 direction; /* replaces the input's */
};

/* ---- The audio thread. `frames` is the slice's length: a multiple of 32, at most 256. ---- */

/* In each slice of a scene that has a room, before its voices. */
void mix_acoustics_begin(struct mix_acoustics *acoustics, const struct acoustics_axes *axes,
                         int frames);

/* For a whole slice of a positional voice, padded with silence if it starts or ends within it. A
 * voice that was left out of the slice before (new, paused, virtual) starts afresh. */
struct acoustics_direct acoustics_voice_render(struct acoustics_voice *voice,
                                               const struct acoustics_input *input, float *mono);

/* True while the line holds sound that has yet to be heard. A voice that has ended or is paused
 * must go on being rendered and placed, with silence and its last gains, until this is false. */
bool acoustics_voice_is_ringing(const struct acoustics_voice *voice);

/* After the voices: adds the reflections and the reverb to the scene's planar channels. False if it
 * added nothing, and will not until a voice sounds. */
bool mix_acoustics_end(struct mix_acoustics *acoustics, struct binaural *binaural,
                       float *const *output);

/* ---- The control thread: when a voice's or scene's audio half is freed. NULL is harmless. ---- */

void acoustics_voice_release(struct acoustics_voice *voice);
void mix_acoustics_release(struct mix_acoustics *acoustics);
