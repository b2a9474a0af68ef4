#include "mix/hearing/hearing_stage.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "dsp/limiter.h"
#include "dsp/peak.h"
#include "dsp/smoothing.h"
#include "dsp/speakers.h"

enum { CHUNK = 32 };

/* -84 dBFS at its peaks: two steps of a 16-bit link, which would round anything less to silence. */
#define AWAKE_NOISE 6.3e-5f

struct hearing_stage {
    int rate, channels, lfe_channel;
    bool limited, keep_awake;
    bool sounding; /* when the last block ended; if not, changes need no glide */
    float ceiling;
    float sides[LAYOUT_MAX_CHANNELS]; /* -1 on the left, 1 on the right, else 0 */
    struct ramp mono, balance;
    struct random random;
    struct limiter *limiter;
};

struct hearing_stage *hearing_stage_create(int rate, enum layout layout, bool limited) {
    struct hearing_stage *stage = malloc(sizeof *stage);
    if (!stage) return NULL;
    *stage = (struct hearing_stage){
        .rate = rate,
        .channels = layout_channels(layout),
        .lfe_channel = speakers_lfe_channel(layout),
        .limited = limited,
        .ceiling = LIMITER_OUTPUT_CEILING,
        .limiter = limiter_create(rate, layout_channels(layout), limited ? LIMITER_LOOKAHEAD : 0,
                                  LIMITER_OUTPUT_CEILING),
    };
    for (int c = 0; c < stage->channels; c++) {
        float x = speakers_direction(layout, c).x;
        stage->sides[c] = (x > 0) - (x < 0);
    }
    if (stage->limiter) return stage;
    free(stage);
    return NULL;
}

void hearing_stage_destroy(struct hearing_stage *stage) {
    if (!stage) return;
    limiter_destroy(stage->limiter);
    free(stage);
}

void hearing_stage_set(struct hearing_stage *stage, const struct hearing_settings *settings) {
    int glide = stage->sounding ? smoothing_frames(stage->rate) : 0;
    ramp_aim(&stage->mono, settings->mono, glide);
    ramp_aim(&stage->balance, settings->balance, glide);
    stage->keep_awake = settings->keep_awake;
    stage->ceiling = settings->ceiling;
    limiter_set_ceiling(stage->limiter, settings->ceiling, stage->sounding);
}

/* Every speaker gets the sum of all, scaled so that a sound in the centre keeps its power. */
static void blend_to_mono(struct hearing_stage *stage, float *const *channels, int start) {
    float shares[CHUNK], mix[CHUNK] = {0};
    int speakers = stage->channels - (stage->lfe_channel >= 0);
    float gain = 1 / sqrtf(2.0f * speakers);
    smoothing_fill(&stage->mono, shares, CHUNK);
    for (int c = 0; c < stage->channels; c++)
        if (c != stage->lfe_channel)
            for (int t = 0; t < CHUNK; t++) mix[t] += gain * channels[c][start + t];
    for (int c = 0; c < stage->channels; c++) {
        if (c == stage->lfe_channel) continue;
        float *samples = channels[c] + start;
        for (int t = 0; t < CHUNK; t++)
            samples[t] = samples[t] * (1 - shares[t]) + mix[t] * shares[t];
    }
}

static void apply_balance(struct hearing_stage *stage, float *const *channels, int start) {
    float balance[CHUNK];
    smoothing_fill(&stage->balance, balance, CHUNK);
    for (int c = 0; c < stage->channels; c++)
        for (int t = 0; t < CHUNK; t++)
            channels[c][start + t] *= MIN(1, 1 + stage->sides[c] * balance[t]);
}

static void add_noise(struct hearing_stage *stage, float *const *channels, int start) {
    for (int t = 0; t < CHUNK; t++) {
        float noise = random_between(&stage->random, -AWAKE_NOISE, AWAKE_NOISE);
        for (int c = 0; c < stage->channels; c++) channels[c][start + t] += noise;
    }
}

static bool is_in_use(const struct ramp *ramp) {
    return ramp->value != 0 || ramp->target != 0;
}

void hearing_stage_process(struct hearing_stage *stage, float *const *channels, int frames) {
    stage->sounding = false;
    for (int c = 0; c < stage->channels; c++)
        stage->sounding |= peak_of(channels[c] + frames - CHUNK, CHUNK) > 0;
    for (int start = 0; start < frames; start += CHUNK) {
        if (is_in_use(&stage->mono) && stage->channels > 1) blend_to_mono(stage, channels, start);
        if (is_in_use(&stage->balance)) apply_balance(stage, channels, start);
        if (stage->keep_awake) add_noise(stage, channels, start);
    }
    if (stage->limited || stage->ceiling < 1 || limiter_gain(stage->limiter) < 1)
        limiter_process(stage->limiter, channels, frames);
}

float hearing_stage_gain(const struct hearing_stage *stage) {
    return limiter_gain(stage->limiter);
}
