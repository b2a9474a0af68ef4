/* The spatializer: puts a mono block at a direction, on headphones or on any layout of speakers.
 *
 * A scene has one `struct binaural`, which knows the mode and crossfades when that changes. Each
 * source has a `struct binaural_voice`, which remembers where it was and what it last played.
 * Only create and destroy touch the heap; all else is for the audio thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/layout.h"
#include "base/vec3.h"
#include "dsp/simd.h"
#include "mix/hearing_settings.h"

/* Where a source is at the end of a block. It glides there from where it last was. */
struct spatial_input {
    /* +x right, +y up, -z ahead, whatever the scene's handedness. Of length 1, or of length
     * distance / near_distance inside near_distance. */
    vec3 direction;
    float distance;           /* metres; within 1 m the nearer ear gains on the other */
    float gain_from, gain_to; /* frame i gets from + (to - from) * i / frames */
    /* Where the caller itself panned it in the block before (see binaural_is_plain_pan()), so that
     * a change of mode fades from there. NULL if it was not heard then. */
    const vec3 *panned_at;
    /* While binaural_is_wide(): binaural_wide_size() bytes that belong to the source. */
    float *older_history;
};

struct binaural;
struct binaural_voice;

/* NULL when out of memory. */
struct binaural *binaural_create(int rate, enum layout layout, enum simd simd);
void binaural_destroy(struct binaural *binaural);

void binaural_set(struct binaural *binaural, const struct binaural_settings *settings);

/* Makes the change of `rear_cue` that has just been set take at least `frames`. */
void binaural_slow_rear_cue(struct binaural *binaural, uint32_t frames);

/* Call once in each block, before the scene's voices, even if it has none. */
void binaural_begin_block(struct binaural *binaural, int frames);

/* True if, in this block, spatializing is no more than the gains of speakers_pan(). The caller may
 * then apply those itself and leave binaural_spatialize() out. */
bool binaural_is_plain_pan(const struct binaural *binaural);

/* The mode in this block, or the one being faded to. Surround layouts pan, whatever was set. */
enum binaural_mode binaural_get_mode(const struct binaural *binaural);

/* The bytes of a `struct binaural_voice`: under 512 at 48 kHz, and a multiple of 8, which is
 * its alignment. Zeroed memory is a source that has not played yet. */
size_t binaural_voice_size(int rate);

/* How many of those bytes this scene uses: only stereo has ears, which keep samples. For any
 * thread. */
size_t binaural_least_voice_size(const struct binaural *binaural);

/* Ears that are further apart than a human's need more of a source's past, which few scenes pay
 * for. The first is about this block; the others are for any thread. */
bool binaural_is_wide(const struct binaural *binaural);
bool binaural_would_be_wide(const struct binaural *binaural,
                            const struct binaural_settings *settings);
size_t binaural_wide_size(int rate);

/* Adds one whole block of a source to the layout's planar channels; `frames` is the block's length,
 * a multiple of 32, at most 256. Pad with silence a source that starts or ends within the block. A
 * source that was not spatialized in the block before (new, paused, virtual) starts afresh, at its
 * direction. */
void binaural_spatialize(struct binaural *binaural, struct binaural_voice *voice,
                         const struct spatial_input *spatial, const float *input,
                         float *const *output, int frames);

/* For how many frames a source is still heard after its last sample; 0 when panning. Go on passing
 * silence for so long, or the end of a click is cut off. */
int binaural_tail_frames(const struct binaural *binaural);
