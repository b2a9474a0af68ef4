/* The last step of a voice's slice: adding its samples to its bus's channels, by its position or
 * by its channels and pan. Plain stereo panning, which most voices need, is inline. */
#pragma once

#include "mix/buses/bus.h"
#include "mix/voices/voice.h"

/* Fills in where a steady, positional voice goes, and returns how many targets that is. `step` is
 * one over the frames of a slice. */
static inline int spatialize_stereo(const struct mix_voice *voice,
                                    const struct spatial_lanes *lanes, int lane, float next_level,
                                    float step, struct blend_target targets[3]) {
    struct mix_bus *bus = voice->route.bus;
    float level = voice->level;
    float left = lanes->left.from[lane] * level, right = lanes->right.from[lane] * level;
    bus->touched = true;
    targets[0] = (struct blend_target){bus->rows[0], left,
                                       (lanes->left.to[lane] * next_level - left) * step};
    targets[1] = (struct blend_target){bus->rows[1], right,
                                       (lanes->right.to[lane] * next_level - right) * step};
    if (voice->send == 0) return 2;
    float gain = lanes->gain.from[lane] * level;
    targets[2] =
        (struct blend_target){bus->rows[2], gain * voice->send,
                              (lanes->gain.to[lane] * next_level - gain) * step * voice->send};
    return 3;
}

/* Applies a filtered buffer's envelope, and adds the result to its voice's bus. */
void voice_buffer_spatialize(struct mixer *mixer, struct voice_buffer *buffer);
