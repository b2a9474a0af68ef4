#include "dsp/reverb.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/peak.h"
#include "dsp/speakers.h"

_Static_assert((int)REVERB_BANDS == SHELVES_OCTAVES, "the bands are the equaliser's octaves");

enum { CHUNK = FDN_CHUNK, SHARED_LINE = FDN_LINES - 1 };

#define TREBLE_DECAY_AT_FULL_DAMPING 0.2f
#define SMALLEST_ROOM_DECAY 0.2f
#define LARGEST_ROOM_RATIO 50.0f
#define MAX_BAND_GAIN 1000.0f

struct reverb {
    int rate, channels, lfe_channel;
    struct fdn fdn;
    struct delay_line early;
    struct delay_time pre_delay;
    struct ramp own_gain, shared_gain; /* of a speaker's own line, and of the one that all hear */
    struct ramp intake;                /* fades in the input when it starts in mid-sound */
    float tuned_decay, tuned_damping;  /* what the network is tuned to, to skip repeats */
    struct reverb_bands tuned_bands;
    struct reverb_detail tuned_detail;
    bool ringing;
    int quiet_frames;
};

struct reverb *reverb_create(int rate, enum layout layout, const struct fdn_kernels *kernels) {
    struct reverb *reverb = calloc(1, sizeof *reverb);
    if (!reverb) return NULL;
    reverb->rate = rate;
    reverb->channels = layout_channels(layout);
    reverb->lfe_channel = speakers_lfe_channel(layout);
    ramp_aim(&reverb->intake, 1, 0);
    if (fdn_init(&reverb->fdn, rate, kernels) &&
        delay_line_init(&reverb->early, (int)ceilf(REVERB_MAX_PRE_DELAY * rate) + CHUNK))
        return reverb;
    reverb_destroy(reverb);
    return NULL;
}

void reverb_destroy(struct reverb *reverb) {
    if (!reverb) return;
    fdn_destroy(&reverb->fdn);
    delay_line_destroy(&reverb->early);
    free(reverb);
}

static void set_output(struct reverb *reverb, float wet, float width, float pre_delay) {
    int speakers = reverb->channels - (reverb->lfe_channel >= 0);
    int glide = reverb->ringing ? smoothing_frames(reverb->rate) : 0;
    float gain = wet * sqrtf((float)FDN_LINES / speakers);
    ramp_aim(&reverb->own_gain, gain * sinf(width * (PI_F / 2)), glide);
    ramp_aim(&reverb->shared_gain, gain * sinf((1 - width) * (PI_F / 2)), glide);
    reverb->pre_delay.wanted =
        (int)lrintf(clampf(pre_delay, 0, REVERB_MAX_PRE_DELAY) * reverb->rate);
}

float reverb_treble_ratio(const struct reverb_settings *settings) {
    /* The share of the treble's extra loss that `damping`'s corner gives at 5 kHz. */
    const float share = 0.41f;
    if (settings->detail.treble_decay > 0) return settings->detail.treble_decay;
    return 1 / lerpf(1, powf(TREBLE_DECAY_AT_FULL_DAMPING, -settings->damping), share);
}

static bool has_ratios(const struct reverb_detail *detail) {
    return detail->treble_decay > 0 || (detail->bass_decay > 0 && detail->bass_decay != 1);
}

static bool have_same_ratios(const struct reverb_detail *a, const struct reverb_detail *b) {
    return a->treble_decay == b->treble_decay && a->bass_decay == b->bass_decay &&
           a->treble_frequency == b->treble_frequency && a->bass_frequency == b->bass_frequency;
}

/* How far a band lies from the middle's edge toward a reference, both given as multiples of that
 * edge. A first-order filter's loss grows with the square of the frequency. */
static float share_toward(float band, float reference, float most) {
    return clampf((band * band - 1) / MAX(reference * reference - 1, 1), 0, most);
}

/* The octaves of 500 Hz and 1 kHz keep `decay`. */
static void tune_by_ratios(struct fdn *fdn, float decay, const struct reverb_settings *settings) {
    const struct reverb_detail *detail = &settings->detail;
    const float hertz[REVERB_BANDS + 1] = {125, 250, 500, 1000, 2000, 4000, 9000};
    float treble = 1 / reverb_treble_ratio(settings) - 1, bass = 1 / detail->bass_decay - 1;
    float decays[REVERB_BANDS + 1], gains[REVERB_BANDS];
    for (int band = 0; band <= REVERB_BANDS; band++) {
        float high =
            share_toward(hertz[band] / 1000, detail->treble_frequency / 1000, treble > 0 ? 2 : 1);
        float low = share_toward(500 / hertz[band], 500 / detail->bass_frequency, 1);
        decays[band] = MAX(decay / (1 + treble * high + bass * low), REVERB_MIN_DECAY);
        if (band < REVERB_BANDS) gains[band] = 1;
    }
    fdn_tune_bands(fdn, decays, decays[REVERB_BANDS], gains);
}

void reverb_set(struct reverb *reverb, const struct reverb_settings *settings) {
    float decay = clampf(settings->decay, REVERB_MIN_DECAY, REVERB_MAX_DECAY);
    float damping = clampf(settings->damping, 0, 1);
    if (decay != reverb->tuned_decay || damping != reverb->tuned_damping ||
        !have_same_ratios(&settings->detail, &reverb->tuned_detail)) {
        if (has_ratios(&settings->detail))
            tune_by_ratios(&reverb->fdn, decay, settings);
        else
            fdn_tune_tilted(&reverb->fdn, decay,
                            decay * powf(TREBLE_DECAY_AT_FULL_DAMPING, damping));
        reverb->tuned_decay = decay;
        reverb->tuned_damping = damping;
        reverb->tuned_detail = settings->detail;
        reverb->tuned_bands = (struct reverb_bands){0};
    }
    set_output(reverb, clampf(settings->wet, 0, 1), clampf(settings->width, 0, 1),
               settings->pre_delay);
}

void reverb_set_bands(struct reverb *reverb, const struct reverb_bands *bands) {
    struct reverb_bands *tuned = &reverb->tuned_bands;
    bool changed = false, heard = false;
    for (int band = 0; band < REVERB_BANDS; band++) {
        float decay = clampf(bands->decay[band], REVERB_MIN_DECAY, REVERB_MAX_DECAY);
        float gain = clampf(bands->gain[band], 0, MAX_BAND_GAIN);
        changed |= decay != tuned->decay[band] || gain != tuned->gain[band];
        heard |= gain > 0;
        tuned->decay[band] = decay;
        tuned->gain[band] = gain;
    }
    if (changed) fdn_tune_octaves(&reverb->fdn, tuned->decay, tuned->gain);
    reverb->tuned_decay = 0;
    /* The gains act on the input, so a tail outlives them. */
    set_output(reverb, heard || reverb->ringing ? 1 : 0, 1, bands->pre_delay);
}

static bool is_off(const struct reverb *reverb) {
    return reverb->own_gain.value == 0 && reverb->own_gain.target == 0 &&
           reverb->shared_gain.value == 0 && reverb->shared_gain.target == 0;
}

static void start_ringing(struct reverb *reverb) {
    fdn_forget(&reverb->fdn);
    delay_line_forget(&reverb->early);
    delay_time_jump(&reverb->pre_delay, reverb->pre_delay.wanted);
    ramp_aim(&reverb->intake, 1, smoothing_frames(reverb->rate));
    reverb->quiet_frames = 0;
    reverb->ringing = true;
}

/* Returns the peak of what came in. */
static float take_in(struct reverb *reverb, const float *input, float delayed[CHUNK]) {
    float samples[CHUNK], shares[CHUNK];
    smoothing_fill(&reverb->intake, samples, CHUNK);
    if (input)
        for (int t = 0; t < CHUNK; t++) samples[t] *= input[t];
    else
        memset(samples, 0, sizeof samples);
    float peak = peak_after_scrubbing(samples, CHUNK);
    delay_line_write(&reverb->early, samples, CHUNK);
    delay_time_advance(&reverb->pre_delay, smoothing_frames(reverb->rate), shares, CHUNK);
    delay_time_read(&reverb->pre_delay, &reverb->early, CHUNK, shares, delayed, CHUNK);
    return peak;
}

static void process_chunk(struct reverb *reverb, const float *input, float *const *output,
                          int start) {
    _Alignas(SIMD_ALIGNMENT) float delayed[CHUNK], lines[FDN_LINES][CHUNK], own[CHUNK],
        shared[CHUNK];
    bool fed = take_in(reverb, input, delayed) > PEAK_SILENCE;
    fdn_process(&reverb->fdn, delayed, lines);
    bool quiet = !fed && peak_is_silence(lines[SHARED_LINE], CHUNK);
    reverb->quiet_frames = quiet ? reverb->quiet_frames + CHUNK : 0;

    smoothing_fill(&reverb->own_gain, own, CHUNK);
    smoothing_fill(&reverb->shared_gain, shared, CHUNK);
    for (int c = 0; c < reverb->channels; c++) {
        if (c == reverb->lfe_channel) continue;
        float *samples = output[c] + start;
        for (int t = 0; t < CHUNK; t++)
            samples[t] += own[t] * lines[c][t] + shared[t] * lines[SHARED_LINE][t];
    }
}

bool reverb_process(struct reverb *reverb, const float *input, float *const *output, int frames) {
    if (!reverb->ringing && input && !is_off(reverb) && !peak_is_silence(input, frames))
        start_ringing(reverb);
    bool adds = reverb->ringing;
    if (adds) {
        for (int start = 0; start < frames; start += CHUNK)
            process_chunk(reverb, input ? input + start : NULL, output, start);
        int memory = fdn_memory_frames(&reverb->fdn) + reverb->early.length;
        reverb->ringing = !is_off(reverb) && reverb->quiet_frames <= memory;
    }
    if (!reverb->ringing)
        ramp_aim(&reverb->intake, input && fabsf(input[frames - 1]) > PEAK_SILENCE ? 0 : 1, 0);
    return adds;
}

void reverb_forget(struct reverb *reverb) {
    reverb->ringing = false;
}

bool reverb_is_ringing(const struct reverb *reverb) {
    return reverb->ringing;
}

float reverb_decay_from_room_size(float room_size) {
    return SMALLEST_ROOM_DECAY * powf(LARGEST_ROOM_RATIO, room_size);
}

float reverb_room_size_from_decay(float decay) {
    return clampf(logf(decay / SMALLEST_ROOM_DECAY) / logf(LARGEST_ROOM_RATIO), 0, 1);
}

static struct reverb_detail blend_details(const struct reverb_settings *from,
                                          const struct reverb_settings *to, float share) {
#define BLEND(name, usual) .name = lerpf(from->detail.name, to->detail.name, share),
    struct reverb_detail blend = {REVERB_DETAILS(BLEND)};
    if (blend.treble_decay > 0)
        blend.treble_decay = lerpf(reverb_treble_ratio(from), reverb_treble_ratio(to), share);
    return blend;
}

struct reverb_settings reverb_blend(const struct reverb_settings *from,
                                    const struct reverb_settings *to, float share) {
    if (share == 1) return *to;
    return (struct reverb_settings){/* Even in ratio, which is even in room size. */
                                    .decay = from->decay * powf(to->decay / from->decay, share),
                                    .damping = lerpf(from->damping, to->damping, share),
                                    .width = lerpf(from->width, to->width, share),
                                    .wet = lerpf(from->wet, to->wet, share),
                                    .pre_delay = lerpf(from->pre_delay, to->pre_delay, share),
                                    .detail = blend_details(from, to, share)};
}

const struct reverb_settings *reverb_preset(const char *name) {
    static const struct {
        const char *name;
        struct reverb_settings settings; /* decay, damping, width, wet, pre_delay */
    } presets[] = {
        {"closet", {0.2f, 0.8f, 0.5f, 0.3f, 0, .detail = {0}}},
        {"room", {0.5f, 0.55f, 0.9f, 0.35f, 0.004f, .detail = {0}}},
        {"bathroom", {1.2f, 0.15f, 0.7f, 0.6f, 0.002f, .detail = {0}}},
        {"corridor", {1.5f, 0.4f, 0.45f, 0.45f, 0.008f, .detail = {0}}},
        {"hall", {2.1f, 0.5f, 1, 0.45f, 0.022f, .detail = {0}}},
        {"cathedral", {6, 0.55f, 1, 0.6f, 0.04f, .detail = {0}}},
        {"cave", {3.5f, 0.3f, 1, 0.65f, 0.018f, .detail = {0}}},
        {"arena", {4.5f, 0.7f, 1, 0.4f, 0.07f, .detail = {0}}},
        {"hangar", {8, 0.45f, 1, 0.5f, 0.05f, .detail = {0}}},
        {"forest", {1.3f, 0.85f, 1, 0.15f, 0.06f, .detail = {0}}},
        {"underwater", {1.8f, 1, 0.3f, 0.8f, 0.005f, .detail = {0}}},
    };
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        if (strcmp(presets[i].name, name) == 0) return &presets[i].settings;
    return NULL;
}
