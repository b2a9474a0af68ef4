#include "mix/voices/muffling.h"

#include "mix/voices/emitter.h"

#define OCCLUSION_OPEN_HZ 20000.0f
#define OCCLUSION_SHUT_HZ 400.0f

void mix_voice_set_cutoff(struct mix_voice *voice, int which, float cutoff) {
    float rate = (float)voice->pack->scene->mixer->options.rate;
    voice->filters[which].asked = lowpass_warp(cutoff, rate);
    voice->filtered |= voice->filters[which].asked < LOWPASS_OPEN;
}

void mix_voice_refresh_occlusion(struct mix_voice *voice) {
    float clear = (1 - voice->occlusion) * (1 - voice->walls);
    if (voice->emitter) clear *= 1 - voice->emitter->occlusion;
    float occlusion = 1 - clear, gain = occlusion_gain(occlusion), cutoff = 0;
    if (occlusion > 0)
        cutoff = OCCLUSION_OPEN_HZ * powf(OCCLUSION_SHUT_HZ / OCCLUSION_OPEN_HZ, occlusion);
    mix_voice_set_cutoff(voice, FILTER_OCCLUSION, cutoff);
    struct spatial_lanes *lanes = &voice->pack->lanes;
    int lane = voice->lane;
    lanes->occlusion_gain[lane] = gain;
    ramp_aim(&voice->flat_gain,
             gain_within_bounds(gain, lanes->source_gain[lane], lanes->min_gain[lane],
                                lanes->max_gain[lane]),
             mix_voice_quick_frames(voice));
    mix_voice_wake(voice);
}

void mix_voice_set_walls(struct mix_voice *voice, float occlusion) {
    if (!mix_voice_is_live(voice) || voice->walls == occlusion) return;
    voice->walls = occlusion;
    mix_voice_refresh_occlusion(voice);
}
