/* Echo: distinct repeats of each channel, the nth at a gain of wet * feedback^(n - 1).
 *
 * Gains glide, and a new delay is crossfaded to, so nothing clicks or bends in pitch. An echo
 * that is not ringing changes at once, unless it is given a fade. In a pause the repeats fade out,
 * and the lines then stand still. */
#include <stdlib.h>

#include "base/layout.h"
#include "base/numbers.h"
#include "dsp/delay_line.h"
#include "dsp/peak.h"
#include "mix/effects/table.h"

#define ECHO_MIN_DELAY 0.001f
#define ECHO_MAX_DELAY 4.0f
#define ECHO_MAX_FEEDBACK 0.99f

enum { RUN = DELAY_TIME_MAX_RUN };

struct echo {
    struct effect effect;
    int rate, channels;
    int longest_run; /* no more than the shortest delay, as a run cannot feed itself */
    struct delay_line lines[LAYOUT_MAX_CHANNELS];
    struct delay_time time;
    struct ramp feedback, wet;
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

static void set(struct effect *effect, const void *given, struct effect_glide offered) {
    struct echo *echo = (struct echo *)effect;
    const struct echo_settings *settings = given;
    uint32_t glide = echo->ringing ? smoothing_frames(echo->rate) : 0;
    if (offered.fade > offered.quick) glide = MAX(glide, offered.fade);
    echo->delay_fade = (int)MIN(glide, INT32_MAX);
    /* The new delay waits for a crossfade that is under way, so that one is hurried. */
    echo->time.share.frames = MIN(echo->time.share.frames, (uint32_t)smoothing_frames(echo->rate));
    float delay = clampf(settings->delay, ECHO_MIN_DELAY, ECHO_MAX_DELAY);
    echo->time.wanted = (int)lrint((double)delay * echo->rate);
    if (!echo->ringing) delay_time_jump(&echo->time, echo->time.wanted);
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
    return echo->wet.value == 0 && echo->wet.target == 0;
}

static bool is_sounding(const struct echo *echo, float *const *channels, int start, int count) {
    for (int c = 0; c < echo->channels; c++)
        if (!peak_is_silence(channels[c] + start, count)) return true;
    return false;
}

static void process_run(struct echo *echo, float *const *channels, int start, int count) {
    float shares[RUN], feedback[RUN], wet[RUN], intake[RUN], gate[RUN], repeat[RUN], kept[RUN];
    delay_time_advance(&echo->time, echo->delay_fade, shares, count);
    smoothing_fill(&echo->feedback, feedback, count);
    smoothing_fill(&echo->wet, wet, count);
    smoothing_fill(&echo->intake, intake, count);
    smoothing_fill(&echo->gate, gate, count);
    echo->quiet_frames += count;
    for (int c = 0; c < echo->channels; c++) {
        float *samples = channels[c] + start;
        delay_time_read(&echo->time, &echo->lines[c], 0, shares, repeat, count);
        for (int i = 0; i < count; i++) {
            kept[i] = samples[i] * intake[i] * gate[i] + repeat[i] * feedback[i];
            samples[i] += repeat[i] * wet[i] * gate[i];
        }
        if (peak_after_scrubbing(kept, count) > PEAK_SILENCE) echo->quiet_frames = 0;
        delay_line_write(&echo->lines[c], kept, count);
    }
}

static void fall_silent(struct echo *echo) {
    echo->ringing = echo->dropping = false;
    echo->gate = ramp_at(1);
    for (int c = 0; c < echo->channels; c++) delay_line_forget(&echo->lines[c]);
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
static void pass_time(struct echo *echo, int frames) {
    ramp_advance(&echo->wet, frames);
    ramp_advance(&echo->feedback, frames);
}

static bool process(struct effect *effect, const struct effect_slice *slice) {
    struct echo *echo = (struct echo *)effect;
    float *const *channels = slice->channels;
    int frames = slice->frames;
    if (!echo->ringing &&
        (slice->paused || is_off(echo) || !is_sounding(echo, channels, 0, frames))) {
        ramp_aim(&echo->intake, is_sounding(echo, channels, frames - 1, 1) ? 0 : 1, 0);
        pass_time(echo, frames);
        return !slice->silent;
    }
    ramp_aim(&echo->gate, slice->paused || echo->dropping ? 0 : 1, slice->pause_frames);
    if (is_held(echo)) {
        pass_time(echo, frames);
        if (is_off(echo)) fall_silent(echo);
        return !slice->silent;
    }
    echo->ringing = true;
    ramp_aim(&echo->intake, 1, smoothing_frames(echo->rate));
    for (int start = 0; start < frames && !is_held(echo); start += echo->longest_run)
        process_run(echo, channels, start, MIN(echo->longest_run, frames - start));
    if (is_off(echo) || (echo->dropping && is_held(echo)) ||
        echo->quiet_frames > MAX(echo->time.from, echo->time.to)) {
        fall_silent(echo);
        if (is_sounding(echo, channels, frames - 1, 1)) join(effect);
    }
    return true;
}

static bool is_ringing(const struct effect *effect) {
    const struct echo *echo = (const struct echo *)effect;
    return echo->ringing || echo->wet.frames || echo->feedback.frames;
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
