/* Echo: distinct repeats of each channel, the nth at a gain of wet * feedback^(n - 1). A tap
 * reads the same lines at another delay.
 *
 * Gains glide, and a new delay is crossfaded to, so nothing clicks or bends in pitch. An echo
 * that is not ringing changes at once, unless it is given a fade. In a pause the repeats fade out,
 * and the lines then stand still. */
#include <stdlib.h>

#include "base/layout.h"
#include "base/numbers.h"
#include "dsp/delay_line.h"
#include "dsp/one_pole.h"
#include "dsp/peak.h"
#include "dsp/speakers.h"
#include "mix/effects/table.h"

#define ECHO_MIN_DELAY 0.001f
#define ECHO_MAX_DELAY 4.0f
#define ECHO_MAX_FEEDBACK 0.99f
#define ECHO_DAMPING_HZ 5000

enum { RUN = DELAY_TIME_MAX_RUN };

struct echo {
    struct effect effect;
    int rate, channels;
    int longest_run; /* no more than the shortest delay, as a run cannot feed itself */
    struct delay_line lines[LAYOUT_MAX_CHANNELS];
    struct delay_time time;
    struct ramp feedback, wet;
    struct ramp dry, pole, tap_gain, spread;
    struct delay_time tap_time;
    float pole_states[LAYOUT_MAX_CHANNELS];
    float sides[LAYOUT_MAX_CHANNELS]; /* -1 on the left, 1 on the right, and else 0 */
    struct ramp intake; /* opens slowly on a sound under way, whose repeat would start as a step */
    struct ramp gate;   /* on what goes in and what comes out: 0 in a pause */
    int delay_fade;     /* the frames of the next crossfade of delays */
    bool dropping;      /* the lines are to be forgotten once the gate has shut */
    bool ringing;
    int quiet_frames;
};

static bool is_on(const void *settings) {
    return ((const struct echo_settings *)settings)->wet > 0;
}

static void destroy(struct effect *effect) {
    struct echo *echo = (struct echo *)effect;
    for (int c = 0; c < echo->channels; c++) delay_line_destroy(&echo->lines[c]);
    free(echo);
}

static void aim_time(const struct echo *echo, struct delay_time *time, float seconds) {
    /* The new delay waits for a crossfade that is under way, so that one is hurried. */
    time->share.frames = MIN(time->share.frames, (uint32_t)smoothing_frames(echo->rate));
    time->wanted = (int)lrint((double)clampf(seconds, ECHO_MIN_DELAY, ECHO_MAX_DELAY) * echo->rate);
    if (!echo->ringing) delay_time_jump(time, time->wanted);
}

static bool is_at_zero(const struct ramp *ramp) {
    return ramp->value == 0 && ramp->target == 0;
}

static void set(struct effect *effect, const void *given, struct effect_glide offered) {
    struct echo *echo = (struct echo *)effect;
    const struct echo_settings *settings = given;
    uint32_t glide = echo->ringing ? smoothing_frames(echo->rate) : 0;
    if (offered.fade > offered.quick) glide = MAX(glide, offered.fade);
    echo->delay_fade = (int)MIN(glide, INT32_MAX);
    aim_time(echo, &echo->time, settings->delay);
    if (settings->tap > 0) aim_time(echo, &echo->tap_time, settings->tap);
    if (is_at_zero(&echo->tap_gain)) delay_time_jump(&echo->tap_time, echo->tap_time.wanted);
    ramp_aim(&echo->tap_gain, settings->tap > 0, glide);
    ramp_aim(&echo->spread, settings->spread, glide);
    ramp_aim(&echo->pole, one_pole_for(1 - settings->damping, ECHO_DAMPING_HZ, echo->rate), glide);
    ramp_aim(&echo->dry, is_on(settings) ? settings->dry : 1, MAX(glide, offered.quick));
    ramp_aim(&echo->feedback, clampf(settings->feedback, 0, ECHO_MAX_FEEDBACK),
             echo->wet.value > 0 || echo->ringing ? glide : 0);
    ramp_aim(&echo->wet, clampf(settings->wet, 0, 1), glide);
}

static struct effect *create(const struct mixer_options *options, const void *settings) {
    (void)settings;
    int rate = options->rate, channels = layout_channels(options->layout);
    struct echo *echo = calloc(1, sizeof *echo);
    if (!echo) return NULL;
    echo->rate = rate;
    echo->channels = channels;
    echo->longest_run = MIN(RUN, (int)(ECHO_MIN_DELAY * rate));
    ramp_aim(&echo->intake, 1, 0);
    echo->gate = ramp_at(1);
    set(&echo->effect, &(struct echo_settings){0}, (struct effect_glide){0});
    for (int c = 0; c < channels; c++) {
        float x = speakers_direction(options->layout, c).x;
        echo->sides[c] = (float)((x > 0) - (x < 0));
        if (delay_line_init(&echo->lines[c], (int)(ECHO_MAX_DELAY * rate))) continue;
        destroy(&echo->effect);
        return NULL;
    }
    return &echo->effect;
}

static void join(struct effect *effect) {
    struct echo *echo = (struct echo *)effect;
    if (!echo->ringing) ramp_aim(&echo->intake, 0, 0);
}

static bool is_off(const struct echo *echo) {
    return is_at_zero(&echo->wet);
}

static bool is_sounding(const struct echo *echo, float *const *channels, int start, int count) {
    for (int c = 0; c < echo->channels; c++)
        if (!peak_is_silence(channels[c] + start, count)) return true;
    return false;
}

/* The values, at each frame of a run, that a plain echo does without. */
struct shaping {
    float pole[RUN], spread[RUN], tap_gain[RUN], tap_shares[RUN];
    bool has_tap;
};

static bool prepare_shaping(struct echo *echo, struct shaping *shaping, int count) {
    shaping->has_tap = !is_at_zero(&echo->tap_gain);
    if (!shaping->has_tap && is_at_zero(&echo->pole) && is_at_zero(&echo->spread)) return false;
    smoothing_fill(&echo->pole, shaping->pole, count);
    smoothing_fill(&echo->spread, shaping->spread, count);
    smoothing_fill(&echo->tap_gain, shaping->tap_gain, count);
    delay_time_advance(&echo->tap_time, echo->delay_fade, shaping->tap_shares, count);
    return true;
}

/* Makes what is `heard` of a channel's `repeat`, and then dulls that for its next round. */
static void shape(struct echo *echo, const struct shaping *shaping, int channel, float *repeat,
                  float *heard, int count) {
    float tap[RUN] = {0};
    if (shaping->has_tap)
        delay_time_read(&echo->tap_time, &echo->lines[channel], 0, shaping->tap_shares, tap, count);
    for (int i = 0; i < count; i++) {
        float lean = clampf(shaping->spread[i] * echo->sides[channel], -1, 1);
        heard[i] = repeat[i] * sqrtf(1 + lean) + tap[i] * shaping->tap_gain[i] * sqrtf(1 - lean);
        repeat[i] = one_pole_step(&echo->pole_states[channel], shaping->pole[i], repeat[i]);
    }
}

static void process_run(struct echo *echo, float *const *channels, int start, int count) {
    float shares[RUN], feedback[RUN], wet[RUN], intake[RUN], gate[RUN], repeat[RUN], kept[RUN];
    delay_time_advance(&echo->time, echo->delay_fade, shares, count);
    smoothing_fill(&echo->feedback, feedback, count);
    smoothing_fill(&echo->wet, wet, count);
    smoothing_fill(&echo->intake, intake, count);
    smoothing_fill(&echo->gate, gate, count);
    float dry[RUN], shaped[RUN];
    smoothing_fill(&echo->dry, dry, count);
    struct shaping shaping;
    bool is_shaped = prepare_shaping(echo, &shaping, count);
    const float *heard = is_shaped ? shaped : repeat;
    echo->quiet_frames += count;
    for (int c = 0; c < echo->channels; c++) {
        float *samples = channels[c] + start;
        delay_time_read(&echo->time, &echo->lines[c], 0, shares, repeat, count);
        if (is_shaped) shape(echo, &shaping, c, repeat, shaped, count);
        for (int i = 0; i < count; i++) {
            kept[i] = samples[i] * intake[i] * gate[i] + repeat[i] * feedback[i];
            samples[i] = samples[i] * dry[i] + heard[i] * wet[i] * gate[i];
        }
        if (peak_after_scrubbing(kept, count) > PEAK_SILENCE) echo->quiet_frames = 0;
        delay_line_write(&echo->lines[c], kept, count);
    }
}

static void fall_silent(struct echo *echo) {
    echo->ringing = echo->dropping = false;
    echo->gate = ramp_at(1);
    for (int c = 0; c < echo->channels; c++) {
        delay_line_forget(&echo->lines[c]);
        echo->pole_states[c] = 0;
    }
}

static bool is_held(const struct echo *echo) {
    return ramp_ceiling(&echo->gate) == 0;
}

static void drop_held(struct effect *effect) {
    struct echo *echo = (struct echo *)effect;
    echo->dropping = echo->ringing;
    if (is_held(echo)) fall_silent(echo);
}

/* Lets fades go on while the lines stand still. */
static void pass_time(struct echo *echo, float *const *channels, int start, int end) {
    ramp_advance(&echo->wet, end - start);
    ramp_advance(&echo->feedback, end - start);
    ramp_advance(&echo->pole, end - start);
    ramp_advance(&echo->spread, end - start);
    ramp_advance(&echo->tap_gain, end - start);
    for (int i = start; i < end && (echo->dry.frames || echo->dry.target != 1); i++) {
        float dry = ramp_advance(&echo->dry, 1);
        for (int c = 0; c < echo->channels; c++) channels[c][i] *= dry;
    }
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct echo *echo = (struct echo *)effect;
    float *const *channels = slice->channels;
    int frames = slice->frames;
    if (!echo->ringing &&
        (slice->paused || is_off(echo) || !is_sounding(echo, channels, 0, frames))) {
        ramp_aim(&echo->intake, is_sounding(echo, channels, frames - 1, 1) ? 0 : 1, 0);
        pass_time(echo, channels, 0, frames);
        return !slice->silent;
    }
    ramp_aim(&echo->gate, slice->paused || echo->dropping ? 0 : 1, slice->pause_frames);
    if (is_held(echo)) {
        pass_time(echo, channels, 0, frames);
        if (is_off(echo)) fall_silent(echo);
        return !slice->silent;
    }
    echo->ringing = true;
    ramp_aim(&echo->intake, 1, smoothing_frames(echo->rate));
    int start = 0;
    for (; start < frames && !is_held(echo); start += echo->longest_run)
        process_run(echo, channels, start, MIN(echo->longest_run, frames - start));
    if (start < frames) pass_time(echo, channels, start, frames);
    int longest = MAX(echo->time.from, echo->time.to);
    if (!is_at_zero(&echo->tap_gain))
        longest = MAX(longest, MAX(echo->tap_time.from, echo->tap_time.to));
    if (is_off(echo) || (echo->dropping && is_held(echo)) || echo->quiet_frames > longest) {
        fall_silent(echo);
        if (is_sounding(echo, channels, frames - 1, 1)) join(effect);
    }
    return true;
}

static bool is_ringing(const struct effect *effect) {
    const struct echo *echo = (const struct echo *)effect;
    return echo->ringing || echo->wet.frames || echo->feedback.frames || echo->dry.frames;
}

const struct effect_class echo_effect = {
    .is_on = is_on,
    .create = create,
    .destroy = destroy,
    .join = join,
    .set = set,
    .drop_held = drop_held,
    .process = process,
    .is_ringing = is_ringing,
};
