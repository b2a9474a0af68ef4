/* Stereo panning straight from a pack's lanes: the placement that most voices need. */
#pragma once

#include "mix/bus.h"
#include "mix/voices/voice.h"

/* Fills in where a steady, positional voice goes, and returns how many targets that is. `step` is
 * one over the frames of a slice. */
static inline int spatialize_stereo(const struct mix_voice *voice,
                                    const struct spatial_lanes *lanes, int lane, float step,
                                    struct blend_target targets[3]) {
    struct mix_bus *bus = voice->route.bus;
    float level = voice->level, slope = level * step;
    float left = lanes->left.from[lane], right = lanes->right.from[lane];
    bus->touched = true;
    targets[0] =
        (struct blend_target){bus->rows[0], left * level, (lanes->left.to[lane] - left) * slope};
    targets[1] =
        (struct blend_target){bus->rows[1], right * level, (lanes->right.to[lane] - right) * slope};
    if (voice->send == 0) return 2;
    float gain = lanes->gain.from[lane];
    targets[2] = (struct blend_target){bus->rows[2], gain * level * voice->send,
                                       (lanes->gain.to[lane] - gain) * slope * voice->send};
    return 3;
}
