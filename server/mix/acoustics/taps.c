#include "mix/acoustics/taps.h"

#include <string.h>

#include "base/numbers.h"
#include "mix/acoustics/return.h"

/* Seconds for which the main path's EQ rings on. */
static const float EQ_RING_SECONDS = 0.02f;

static void advance(struct acoustics_tap *restrict tap, int frames) {
    if (tap->frames_left <= frames) {
        memcpy(tap->gains, tap->targets, sizeof tap->gains);
        tap->delay = tap->target_delay;
        tap->frames_left = 0;
        return;
    }
    float share = (float)frames / tap->frames_left;
    for (int i = 0; i < TAP_GAINS; i++)
        tap->gains[i] = lerpf(tap->gains[i], tap->targets[i], share);
    tap->delay += (tap->target_delay - tap->delay) * share;
    tap->frames_left -= frames;
}

static void drop_faded(struct acoustics_voice *voice) {
    double longest = 0;
    for (int i = voice->tap_count - 1; i >= 0; i--) {
        struct acoustics_tap *tap = &voice->taps[i];
        if (tap->leaving && !tap->frames_left)
            *tap = voice->taps[--voice->tap_count];
        else
            longest = MAX(longest, MAX(tap->delay, tap->target_delay));
    }
    voice->memory = (int)(longest + EQ_RING_SECONDS * voice->acoustics->rate);
}

void acoustics_taps_advance(struct acoustics_voice *voice, int frames) {
    for (int i = 0; i < voice->tap_count; i++) advance(&voice->taps[i], frames);
    drop_faded(voice);
}

static const float *line_at(const struct acoustics_voice *voice, int delay) {
    return voice->line->samples + ((voice->position - delay) & (voice->line->size - 1));
}

/* Moves the tap on, and gives the slice that it reads: in the line itself, or else in `scratch`. */
static const float *read_on(const struct acoustics_voice *voice, struct acoustics_tap *tap,
                            float *scratch) {
    const struct mix_acoustics *acoustics = voice->acoustics;
    double from = tap->delay;
    advance(tap, acoustics->frames);
    double to = tap->delay;
    int furthest = (int)MAX(from, to) + TAP_REACH, nearest = (int)MIN(from, to);
    const float *oldest = line_at(voice, furthest);
    if (from == to && from == nearest) return oldest + TAP_REACH;
    /* A small delay from a nearer base keeps the fraction exact in a float. */
    int base = MAX(nearest - 2, 0);
    acoustics->tap->read(oldest + furthest - base, from - base, (to - from) / acoustics->frames,
                         scratch, acoustics->frames);
    return scratch;
}

/* As read_on(), through the fade of a pause. */
static const float *read_gated(const struct acoustics_voice *voice, struct acoustics_tap *tap,
                               float *scratch) {
    const float *signal = read_on(voice, tap, scratch);
    if (!voice->hold.envelope) return signal;
    if (signal != scratch) memcpy(scratch, signal, voice->acoustics->frames * sizeof *scratch);
    envelope_apply(voice->hold.envelope, scratch, voice->acoustics->frames);
    return scratch;
}

_Static_assert((int)TAP_GAINS == TAP_ROWS, "a row for each band of each ambisonic channel");

/* Reflections that have been read, and wait to go into the returns in one pass. */
struct batch {
    _Alignas(SIMD_ALIGNMENT) float scratch[TAP_BATCH][MIX_MAX_SLICE];
    const float *signals[TAP_BATCH];
    const struct acoustics_tap *taps[TAP_BATCH];
    float before[TAP_BATCH][TAP_GAINS];
    int count;
};

static void add_reflections(const struct acoustics_route *route, const struct batch *batch) {
    const struct mix_acoustics *acoustics = route->to->acoustics;
    struct tap_signal signals[TAP_BATCH];
    float frame_share = 1.0f / acoustics->frames;
    for (int t = 0; t < batch->count; t++) {
        const struct acoustics_tap *tap = batch->taps[t];
        struct gain_span scale = route->scales[tap->kind == TAP_REFLECTED];
        signals[t].samples = batch->signals[t];
        for (int i = 0; i < TAP_GAINS; i++) {
            signals[t].gains[i] = batch->before[t][i] * scale.from;
            signals[t].slopes[i] = (tap->gains[i] * scale.to - signals[t].gains[i]) * frame_share;
        }
    }
    acoustics->tap->mix(signals, batch->count, (float *)route->to->input, MIX_MAX_SLICE,
                        acoustics->frames);
}

static void flush(const struct acoustics_voice *voice, struct batch *batch) {
    for (size_t i = 0; i < COUNT_OF(voice->routes) && voice->routes[i].to; i++) {
        acoustics_return_open(voice->routes[i].to);
        add_reflections(&voice->routes[i], batch);
    }
    batch->count = 0;
}

static void render_reflection(const struct acoustics_voice *voice, struct acoustics_tap *tap,
                              struct batch *batch) {
    int t = batch->count++;
    batch->taps[t] = tap;
    memcpy(batch->before[t], tap->gains, sizeof tap->gains);
    batch->signals[t] = read_gated(voice, tap, batch->scratch[t]);
    if (batch->count == TAP_BATCH) flush(voice, batch);
}

/* The reverb has its own band gains, so the send carries only the voice's difference from them. */
static float send_gain(const struct mix_acoustics *acoustics, const struct acoustics_tap *tap,
                       int band) {
    const float *gains = tap->gains + 2 * band,
                *inverse_band_powers = acoustics->inverse_band_powers[tap->reverb] + 2 * band;
    return sqrtf((gains[0] * gains[0] * inverse_band_powers[0] +
                  gains[1] * gains[1] * inverse_band_powers[1]) /
                 2);
}

/* Works out the send's gains for the end of this slice, and gives those at its start. */
static void update_send(const struct mix_acoustics *acoustics, struct acoustics_tap *tap,
                        float before[WIDE_BANDS]) {
    for (int band = 0; band < WIDE_BANDS; band++) {
        float gain = send_gain(acoustics, tap, band);
        before[band] = tap->has_sent ? tap->sent[band] : tap->frames_left ? 0 : gain;
        tap->sent[band] = gain;
    }
    tap->has_sent = true;
}

static void add_to_send(const struct acoustics_voice *voice, const struct acoustics_route *route,
                        const struct acoustics_tap *tap, const float *before, float peak,
                        const float *signal) {
    const struct mix_acoustics *acoustics = voice->acoustics;
    struct acoustics_return *to = route->to;
    struct gain_span scale = route->scales[1];
    struct blend_target targets[WIDE_BANDS];
    for (int band = 0; band < WIDE_BANDS; band++)
        targets[band] =
            blend_line(to->input[FIRST_SEND_CHANNEL + tap->reverb][band], before[band] * scale.from,
                       tap->sent[band] * scale.to, acoustics->frames);
    acoustics->blend->add(signal, acoustics->frames, targets, WIDE_BANDS);
    float level = peak * tap->gains[OCTAVE_1_KHZ] * scale.to;
    struct space_reverb *reverb = &to->reverbs[tap->reverb];
    reverb->sent_energy += level * level;
    reverb->sent_flow = vec3_add_scaled(reverb->sent_flow, tap->direction, level * level);
}

static void render_send(const struct acoustics_voice *voice, struct acoustics_tap *tap,
                        float peak) {
    _Alignas(SIMD_ALIGNMENT) float scratch[MIX_MAX_SLICE];
    float before[WIDE_BANDS];
    const float *signal = read_gated(voice, tap, scratch);
    update_send(voice->acoustics, tap, before);
    for (size_t i = 0; i < COUNT_OF(voice->routes) && voice->routes[i].to; i++) {
        acoustics_return_open(voice->routes[i].to);
        add_to_send(voice, &voice->routes[i], tap, before, peak, signal);
    }
}

void acoustics_taps_render_main(struct acoustics_voice *voice, float *mono) {
    struct mix_acoustics *acoustics = voice->acoustics;
    _Alignas(SIMD_ALIGNMENT) float scratch[MIX_MAX_SLICE], sum[MIX_MAX_SLICE];
    bool has_sum = false;
    for (struct acoustics_tap *tap = voice->taps; tap < voice->taps + voice->tap_count; tap++) {
        if (tap->kind != TAP_MAIN) continue;
        float before = tap->gains[0];
        bool is_dry = tap->delay == 0 && tap->target_delay == 0;
        const float *delayed = read_gated(voice, tap, scratch);
        if (is_dry && before == 1 && tap->gains[0] == 1) continue;
        struct blend_target target = blend_line(sum, before, tap->gains[0], acoustics->frames);
        if (has_sum)
            acoustics->blend->add(is_dry ? mono : delayed, acoustics->frames, &target, 1);
        else
            acoustics->blend->scale(is_dry ? mono : delayed, acoustics->frames, &target);
        has_sum = true;
    }
    if (has_sum)
        acoustics->blend->scale(sum, acoustics->frames, &(struct blend_target){mono, 1, 0});
}

void acoustics_taps_prefetch(const struct acoustics_voice *voice) {
    enum { FLOATS_IN_CACHE_LINE = 16, MOST_TAPS = 8 };
    for (int i = 0; i < MIN(voice->tap_count, MOST_TAPS); i++) {
        const float *samples = line_at(voice, (int)voice->taps[i].delay);
        for (int frame = 0; frame <= voice->acoustics->frames; frame += FLOATS_IN_CACHE_LINE)
            __builtin_prefetch(samples + frame);
    }
}

void acoustics_taps_render_rest(struct acoustics_voice *voice, float peak) {
    struct batch batch;
    batch.count = 0;
    for (struct acoustics_tap *tap = voice->taps; tap < voice->taps + voice->tap_count; tap++) {
        if (tap->kind == TAP_SEND)
            render_send(voice, tap, peak);
        else if (tap->kind != TAP_MAIN)
            render_reflection(voice, tap, &batch);
    }
    if (batch.count) flush(voice, &batch);
    drop_faded(voice);
}
