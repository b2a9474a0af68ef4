/* A voice with nothing under way but one straight fade stays in the loop over steady voices
 * (pack.c) until the slice in which the fade ends. Its level then moves in a line in each slice. */
#pragma once

#include "mix/voices/voice.h"

static inline bool steady_fade_is_possible(const struct mix_voice *voice) {
    const struct voice_extras *extras = mix_voice_extras(voice);
    struct power_fades curved = extras ? extras->power_fades : (struct power_fades){0};
    int straight = (voice->volume.frames && !curved.volume) +
                   (voice->fade_in.frames && !curved.fade_in) +
                   (voice->fade_out.frames && !curved.fade_out);
    int moving = !!voice->volume.frames + !!voice->fade_in.frames + !!voice->fade_out.frames;
    return voice->audible && moving == 1 && straight == 1;
}

static inline struct ramp *steady_fade_ramp(struct mix_voice *voice) {
    return voice->volume.frames    ? &voice->volume
           : voice->fade_in.frames ? &voice->fade_in
                                   : &voice->fade_out;
}

/* The voice's share of mix_voice_loudness(). */
static inline float steady_fade_ceiling(const struct mix_voice *voice) {
    return ramp_ceiling(&voice->volume) * (float)(voice->fade_out.value * voice->gate.value);
}

/* Moves the fade on by a slice that it outlasts. Sets `level` to that of the slice's first frame,
 * and returns that of the next slice's. */
static inline float steady_fade_advance(struct mix_voice *voice, int frames) {
    struct ramp *ramp = steady_fade_ramp(voice);
    double value = ramp->value, slope = (ramp->target - value) / ramp->frames;
    ramp->value = 1;
    double others =
        voice->volume.value * voice->fade_in.value * voice->fade_out.value * voice->gate.value;
    ramp->value = value + slope * frames;
    ramp->frames -= frames;
    SHOW(voice->shown.volume, (float)(others * ramp->value));
    voice->level = (float)(others * (value + slope));
    return (float)(others * (ramp->value + slope));
}
