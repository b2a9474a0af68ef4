/* A scene's share of room rendering: the bus that all taps add to, and the reverb. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/reverb.h"
#include "dsp/shelves.h"
#include "dsp/speakers.h"
#include "mix/acoustics/state.h"

/* The reverb is made for 7.1, to get seven uncorrelated tails. The centre's is sent through the
 * bus, from where the reverb flows in; the others go straight to the speakers. */
enum { TAILS = 7, CENTRE = 2 };

/* Seconds: for the filters after the bus to fall silent, and for the reverb to turn. */
static const float RING_OUT = 0.03f, TURNING = 0.05f;

struct mix_acoustics *mix_acoustics_create(const struct mixer_options *options) {
    struct mix_acoustics *acoustics = aligned_alloc(SIMD_ALIGNMENT, sizeof *acoustics);
    if (!acoustics) return NULL;
    *acoustics = (struct mix_acoustics){.references = 1,
                                        .rate = options->rate,
                                        .layout = options->layout,
                                        .blend = SIMD_SELECT(blend_kernels, options->simd),
                                        .tap = SIMD_SELECT(tap_kernels, options->simd),
                                        .eq = SIMD_SELECT(octave_eq_kernels, options->simd),
                                        .slice = 1,
                                        .quiet_frames = options->rate,
                                        .reverb = reverb_create(options->rate, LAYOUT_7_1)};
    octave_eq_bank_init(&acoustics->bank, acoustics->rate);
    for (int i = 0; i < WIDE_BANDS - 1; i++) {
        float hertz = octave_hertz(2 * i + 1) * sqrtf(2);
        float warped = tanf(PI_F * MIN(hertz / acoustics->rate, 0.45f));
        acoustics->crossovers[i] = warped / (1 + warped);
    }
    if (!acoustics_decoder_init(&acoustics->decoder, acoustics->layout, acoustics->rate) ||
        !acoustics->reverb) {
        mix_acoustics_release(acoustics);
        return NULL;
    }
    mix_acoustics_tune(acoustics, &(struct acoustics_reverb){.tint = {1, 1, 1, 1, 1, 1}});
    return acoustics;
}

void mix_acoustics_retain(struct mix_acoustics *acoustics) {
    acoustics->references++;
}

void mix_acoustics_release(struct mix_acoustics *acoustics) {
    if (!acoustics || --acoustics->references) return;
    reverb_destroy(acoustics->reverb);
    acoustics_decoder_destroy(&acoustics->decoder);
    free(acoustics);
}

void mix_acoustics_tune(struct mix_acoustics *acoustics, const struct acoustics_reverb *reverb) {
    struct reverb_bands bands = {0};
    memcpy(bands.decay, reverb->t30, sizeof bands.decay);
    memcpy(bands.gain, reverb->tint, sizeof bands.gain);
    reverb_set_bands(acoustics->reverb, &bands);
    acoustics->tuning = *reverb;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float tint = reverb->tint[MIN(octave, MATERIAL_OCTAVES - 1)];
        acoustics->untint[octave] = 1 / (tint * tint);
    }
}

void mix_acoustics_begin(struct mix_acoustics *acoustics, const struct acoustics_axes *axes,
                         int frames) {
    acoustics->slice++;
    acoustics->axes = *axes;
    acoustics->frames = frames;
    acoustics->bus_is_used = false;
}

void mix_acoustics_open_bus(struct mix_acoustics *acoustics) {
    if (!acoustics->bus_is_used) memset(acoustics->bus, 0, sizeof acoustics->bus);
    acoustics->bus_is_used = true;
}

/* The top band, plus a low-pass of each band's difference from the next. Bands that are alike thus
 * come out untouched. */
static void merge_bands(struct mix_acoustics *acoustics,
                        float merged[BUS_CHANNELS][MIX_MAX_SLICE]) {
    float states[WIDE_BANDS - 1][BUS_CHANNELS];
    memcpy(states, acoustics->crossover_states, sizeof states);
    for (int frame = 0; frame < acoustics->frames; frame++) {
        for (int channel = 0; channel < BUS_CHANNELS; channel++) {
            float(*bands)[MIX_MAX_SLICE] = acoustics->bus[channel];
            float sum = bands[WIDE_BANDS - 1][frame];
            for (int i = 0; i < WIDE_BANDS - 1; i++)
                sum += shelves_low_pass(&states[i][channel], acoustics->crossovers[i],
                                        bands[i][frame] - bands[i + 1][frame]);
            merged[channel][frame] = sum;
        }
    }
    memcpy(acoustics->crossover_states, states, sizeof states);
}

static vec3 turn_flow(struct mix_acoustics *acoustics, bool was_ringing) {
    float seconds = (float)acoustics->frames / acoustics->rate;
    vec3 flow = acoustics->flow;
    if (acoustics->sent_energy > 1e-20f)
        flow = vec3_scale(acoustics->sent_flow, 1 / acoustics->sent_energy);
    if (!was_ringing) acoustics->flow = flow;
    float t30 = MAX(acoustics->tuning.t30[OCTAVE_1_KHZ], REVERB_MIN_DECAY);
    float kept = powf(10, -6 * seconds / t30);
    acoustics->sent_flow = vec3_scale(acoustics->sent_flow, kept);
    acoustics->sent_energy *= kept;
    return vec3_lerp(acoustics->flow, flow, MIN(seconds / TURNING, 1));
}

static void add_ramped(const struct mix_acoustics *acoustics, const float *input, float *output,
                       float from, float to) {
    struct blend_target target = blend_line(output, from, to, acoustics->frames);
    acoustics->blend->add(input, acoustics->frames, &target, 1);
}

/* The gains of one tail in each ambisonic channel, and at each speaker, for a flow. */
static float steer(vec3 flow, int speakers, float ambisonic[AMBISONIC_CHANNELS]) {
    float focus = MIN(vec3_length(flow), 1);
    ambisonic[0] = sqrtf(TAILS * focus);
    vec3_store(ambisonic + 1, vec3_scale(vec3_unit(flow), ambisonic[0]));
    return sqrtf(TAILS * (1 - focus) / speakers);
}

static bool add_reverb(struct mix_acoustics *acoustics, float merged[BUS_CHANNELS][MIX_MAX_SLICE],
                       float *const *output) {
    static const int tail_order[] = {0, 1, 4, 5, 6, 7};
    float tails[LAYOUT_MAX_CHANNELS][MIX_MAX_SLICE] = {0}, *planes[LAYOUT_MAX_CHANNELS];
    for (int i = 0; i < LAYOUT_MAX_CHANNELS; i++) planes[i] = tails[i];
    vec3 flow = turn_flow(acoustics, reverb_is_ringing(acoustics->reverb));
    if (!reverb_process(acoustics->reverb, merged[SEND_CHANNEL], planes, acoustics->frames))
        return false;

    bool has_centre = speakers_lfe_channel(acoustics->layout) >= 0;
    int speakers = layout_channels(acoustics->layout) - 2 * has_centre;
    float before[AMBISONIC_CHANNELS], after[AMBISONIC_CHANNELS];
    float spread_before = steer(acoustics->flow, speakers, before);
    float spread_after = steer(flow, speakers, after);
    acoustics->flow = flow;
    for (int i = 0; i < AMBISONIC_CHANNELS; i++)
        add_ramped(acoustics, tails[CENTRE], merged[i], before[i], after[i]);
    for (int i = 0; i < speakers; i++)
        add_ramped(acoustics, tails[tail_order[i]], output[has_centre ? tail_order[i] : i],
                   spread_before, spread_after);
    return true;
}

bool mix_acoustics_end(struct mix_acoustics *acoustics, struct binaural *binaural,
                       float *const *output) {
    if (acoustics->bus_is_used) acoustics->quiet_frames = 0;
    if (acoustics->quiet_frames > RING_OUT * acoustics->rate) return false;
    acoustics->quiet_frames += acoustics->frames;

    _Alignas(SIMD_ALIGNMENT) float merged[BUS_CHANNELS][MIX_MAX_SLICE];
    mix_acoustics_open_bus(acoustics);
    merge_bands(acoustics, merged);
    if (add_reverb(acoustics, merged, output)) acoustics->quiet_frames = 0;
    acoustics_decode(acoustics, merged, binaural, output);
    return true;
}
