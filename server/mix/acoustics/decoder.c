#include "mix/acoustics/decoder.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/speakers.h"

/* A speaker plays omni * the first channel + pointed * the rest along its own direction. */
struct pattern {
    float omni, pointed;
};

/* Each keeps the energy of a sound from anywhere, on average, within about 1 dB. */
static const struct pattern STEREO_SIDE = {0.65f, 0.5f}, HEADPHONES = {0.19f, 0.43f};
static const float SURROUND_POINTEDNESS = 1.7f;
static const float SPEAKER_METERS = 2;
static const vec3 OCTAHEDRON[ACOUSTICS_MAX_SPEAKERS] = {{-1, 0, 0}, {1, 0, 0},  {0, 0, -1},
                                                        {0, 0, 1},  {0, -1, 0}, {0, 1, 0}};

bool acoustics_decoder_init(struct acoustics_decoder *decoder, enum layout layout, int rate) {
    if (layout == LAYOUT_STEREO) {
        decoder->count = ACOUSTICS_MAX_SPEAKERS;
        memcpy(decoder->directions, OCTAHEDRON, sizeof OCTAHEDRON);
    } else {
        int lfe = speakers_lfe_channel(layout), centre = lfe - 1;
        for (int channel = 0; channel < layout_channels(layout); channel++)
            if (channel != lfe && channel != centre)
                decoder->directions[decoder->count++] = speakers_direction(layout, channel);
    }
    for (int i = 0; i < decoder->count; i++) {
        decoder->voices[i] = calloc(1, binaural_voice_size(rate));
        decoder->older_histories[i] = malloc(binaural_wide_size(rate));
        if (!decoder->voices[i] || !decoder->older_histories[i]) return false;
    }
    return true;
}

void acoustics_decoder_destroy(struct acoustics_decoder *decoder) {
    for (int i = 0; i < decoder->count; i++) {
        free(decoder->voices[i]);
        free(decoder->older_histories[i]);
    }
}

static struct pattern pattern_of(const struct acoustics_decoder *decoder,
                                 const struct ambisonic_slice *slice, enum binaural_mode mode,
                                 int speaker) {
    if (slice->layout == LAYOUT_MONO || mode == BINAURAL_CENTRE)
        return (struct pattern){speaker == 0, 0};
    if (slice->layout != LAYOUT_STEREO) {
        float mean_power = 1 + SURROUND_POINTEDNESS * SURROUND_POINTEDNESS / 3;
        float omni = 1 / sqrtf(decoder->count * mean_power);
        return (struct pattern){omni, omni * SURROUND_POINTEDNESS};
    }
    if (mode != BINAURAL_PAN) return HEADPHONES;
    return speaker < 2 ? STEREO_SIDE : (struct pattern){0, 0};
}

static void weigh(const struct acoustics_decoder *decoder, const struct ambisonic_slice *slice,
                  enum binaural_mode mode, int speaker, float weights[AMBISONIC_CHANNELS]) {
    struct pattern pattern = pattern_of(decoder, slice, mode, speaker);
    vec3 own = vec3_scale(decoder->directions[speaker], pattern.pointed);
    vec3 world = vec3_scale(slice->axes.right, own.x);
    world = vec3_add_scaled(world, slice->axes.up, own.y);
    world = vec3_add_scaled(world, slice->axes.back, own.z);
    weights[0] = pattern.omni;
    vec3_store(weights + 1, world);
}

void acoustics_decode_slice(struct acoustics_decoder *decoder, const struct ambisonic_slice *slice,
                            struct binaural *binaural, float *const *output) {
    bool carries_on = slice->carries_on;
    /* A slice shorter than the longest takes only its share of a change, so none is abrupt. */
    float share = carries_on ? (float)slice->frames / MIX_MAX_SLICE : 1;
    for (int speaker = 0; speaker < decoder->count; speaker++) {
        _Alignas(SIMD_ALIGNMENT) float feed[MIX_MAX_SLICE] = {0};
        float wanted[AMBISONIC_CHANNELS], *weights = decoder->weights[speaker];
        weigh(decoder, slice, binaural_get_mode(binaural), speaker, wanted);
        for (int channel = 0; channel < AMBISONIC_CHANNELS; channel++) {
            float from = carries_on ? weights[channel] : wanted[channel];
            weights[channel] = lerpf(from, wanted[channel], share);
            struct blend_target target = blend_line(
                feed, from * slice->gain_from, weights[channel] * slice->gain_to, slice->frames);
            slice->blend->add(slice->channels[channel], slice->frames, &target, 1);
        }
        struct spatial_input spatial = {.direction = decoder->directions[speaker],
                                        .distance = SPEAKER_METERS,
                                        .gain_from = 1,
                                        .gain_to = 1,
                                        .older_history = decoder->older_histories[speaker]};
        binaural_spatialize(binaural, decoder->voices[speaker], &spatial, feed, output,
                            slice->frames);
    }
}

void acoustics_decode(struct acoustics_decoder *decoder, const struct mix_acoustics *acoustics,
                      float ambisonic[][MIX_MAX_SLICE], struct binaural *binaural,
                      float *const *output) {
    const struct ambisonic_slice slice = {
        .channels = {ambisonic[0], ambisonic[1], ambisonic[2], ambisonic[3]},
        .axes = acoustics->axes,
        .gain_from = 1,
        .gain_to = 1,
        .carries_on = decoder->next_slice == acoustics->slice,
        .frames = acoustics->frames,
        .layout = acoustics->layout,
        .blend = acoustics->blend};
    decoder->next_slice = acoustics->slice + 1;
    acoustics_decode_slice(decoder, &slice, binaural, output);
}
