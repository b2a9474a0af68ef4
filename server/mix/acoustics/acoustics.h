/* Room acoustics on the audio thread: what the rest of the mixer calls.
 *
 * Each simulated voice has a delay line. Its main path (straight, or round an edge) is delayed
 * and equalised, and is then spatialized as any voice is. Its reflections and its reverb sends
 * are taps on the same line, which go to a return (return.h). */
#pragma once

#include <stdbool.h>

#include "base/vec3.h"
#include "dsp/acoustics_response.h"

struct acoustics_line;
struct acoustics_return;
struct mix_bus;
struct mix_acoustics;
struct acoustics_voice;

/* The listener's axes in the world, with handedness and head tracking taken in. */
struct acoustics_axes {
    vec3 right, up, back;
};

/* Where a voice stands at the end of a slice. */
struct acoustics_input {
    vec3 direction;      /* as for spatializing: in the listener's frame, of length 1 at most */
    float meters;        /* from the listener */
    float distance_gain; /* of its attenuation curve */
    float cone_gain;     /* toward the listener */
    float occlusion_gain;
    const struct mix_bus *bus; /* that the voice plays into */
};

/* The main path at the end of a slice. */
struct acoustics_direct {
    float gain;     /* with the cone's; multiplies distance and occlusion, down to `min_gain` */
    vec3 direction; /* replaces the input's */
};

/* ---- In a slice. `frames` is the slice's length: a multiple of 32, at most 256. ---- */

/* In each slice of a scene that has acoustics, before its voices. */
void mix_acoustics_begin(struct mix_acoustics *acoustics, const struct acoustics_axes *axes,
                         int frames);

/* For a whole slice of a positional voice, padded with silence if it starts or ends within it. A
 * voice that was left out of the slice before (new, or virtual) starts afresh. */
struct acoustics_direct acoustics_voice_render(struct acoustics_voice *voice,
                                               const struct acoustics_input *input, float *mono);

/* The share of a sound's power in the treble that the main path leaves as it is, from 0 to 1, its
 * gain aside. It is 0 for a path with a delay. */
float acoustics_voice_clarity(const struct acoustics_voice *voice);

/* True while the line holds sound that has yet to be heard, unless a pause holds that sound. A
 * voice that has ended or fallen silent must go on being rendered and spatialized, with silence and
 * its last gains, until this is false. */
bool acoustics_voice_is_ringing(const struct acoustics_voice *voice);

/* Hold and resume the sound that is on its way, from `frame` of the slice, with a fade of `fade`
 * frames. Call them before the slice is rendered; repeating one does nothing. Resuming returns
 * true if sound was held, and the voice must then be rendered in this slice. */
void acoustics_voice_hold(struct acoustics_voice *voice, int frame, uint32_t fade);
bool acoustics_voice_resume(struct acoustics_voice *voice, int frame, uint32_t fade);

/* True while a pause keeps sound from being heard that will be once the pause ends. */
bool acoustics_voice_holds_sound(const struct acoustics_voice *voice);

/* After the voices and before the buses: each return adds its reflections and reverb to its bus. */
void mix_acoustics_end(struct mix_acoustics *acoustics);

/* ---- Between slices ---- */

/* If `*line` is not NULL, it is swapped for the old line, which is for free(). */
void acoustics_voice_respond(struct acoustics_voice *voice,
                             const struct acoustics_response *response,
                             struct acoustics_line **line);
void mix_acoustics_tune(struct mix_acoustics *acoustics, int index,
                        const struct acoustics_reverb *tuning);

/* The acoustics then own the return. */
void mix_acoustics_add_return(struct mix_acoustics *acoustics, struct acoustics_return *spare);

/* Takes back the returns of the buses that are about to be retired. */
void mix_acoustics_leave_gone_buses(struct mix_acoustics *acoustics);
