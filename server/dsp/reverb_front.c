#include "dsp/reverb_front.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "dsp/delay_line.h"
#include "dsp/one_pole.h"
#include "dsp/peak.h"
#include "dsp/shelf_filter.h"
#include "dsp/speakers.h"
#include "dsp/swept_delay.h"

enum { RUN = DELAY_TIME_MAX_RUN, TAPS = 4, SMEARS = 2, SEED = 11 };
_Static_assert((int)RUN == (int)SWEPT_DELAY_STEP, "the wobble moves once in a run");

/* The gains that glide. */
enum {
    BASS,
    TREBLE,
    BASS_HZ,
    TREBLE_HZ,
    EARLY,
    LATE,
    DIFFUSION,
    ECHO,
    ECHO_FEEDBACK,
    WOBBLE,
    GAINS
};

#define LONGEST_DELAY_SECONDS (REVERB_MAX_PRE_DELAY + 0.3f)
#define LONGEST_ECHO_SECONDS 0.25f
#define TAP_SPAN_SECONDS 0.02f
#define FULL_DIFFUSION 0.7f /* the gain of the later of two reflections */
#define FULL_WOBBLE 0.03f   /* the share by which the pitch swings each way */
#define LONGEST_WOBBLE_SECONDS 0.04f

static const float smear_seconds[SMEARS] = {0.0043f, 0.0071f};

struct reverb_front {
    int rate, channels, lfe_channel;
    struct reverb_front_kernels kernels;
    struct ramp gains[GAINS];
    struct shelf_filter bass, treble;
    struct delay_line input, echoes, smears[SMEARS], reflections;
    struct delay_time early_time, late_time, echo_time;
    float echo_pole, echo_state;
    struct ramp echo_intake; /* opens slowly on a sound under way, whose repeat would be a step */
    int reflecting_frames;   /* until the taps have given out all that they hold */
    int tap_ages[LAYOUT_MAX_CHANNELS][TAPS];

    struct swept_delay wobble;
    float wobble_step, wobble_phase, wobble_delay; /* radians a run; radians; frames */
    float wobble_frames;                           /* half of the widest delay */

    bool is_used, is_sounding;
    int quiet_frames;
};

static int frames_in(const struct reverb_front *front, float seconds) {
    return (int)lrintf(seconds * (float)front->rate);
}

static bool make_lines(struct reverb_front *front) {
    struct swept_delay *wobble = &front->wobble;
    int longest = frames_in(front, LONGEST_WOBBLE_SECONDS) + SWEPT_DELAY_SHORTEST;
    for (wobble->length = RUN; wobble->length <= longest + SWEPT_DELAY_GUARD;) wobble->length *= 2;
    wobble->line = calloc(wobble->length + SWEPT_DELAY_GUARD, sizeof(float));
    bool good = wobble->line != NULL;
    for (int i = 0; i < SMEARS; i++)
        good = good && delay_line_init(&front->smears[i], frames_in(front, smear_seconds[i]));
    return good &&
           delay_line_init(&front->input, frames_in(front, LONGEST_DELAY_SECONDS) + 2 * RUN) &&
           delay_line_init(&front->echoes, frames_in(front, LONGEST_ECHO_SECONDS)) &&
           delay_line_init(&front->reflections, frames_in(front, TAP_SPAN_SECONDS) + RUN);
}

struct reverb_front *reverb_front_create(int rate, enum layout layout,
                                         struct reverb_front_kernels kernels) {
    struct reverb_front *front = calloc(1, sizeof *front);
    if (!front) return NULL;
    front->rate = rate, front->kernels = kernels;
    front->channels = layout_channels(layout);
    front->lfe_channel = speakers_lfe_channel(layout);
    struct random random = {SEED};
    for (int c = 0; c < front->channels; c++) {
        for (int tap = 0; tap < TAPS; tap++) {
            /* The first of each speaker's taps comes almost at once. */
            float place = tap ? (float)tap + random_between(&random, 0, 0.9f) : 0.03f * (float)c;
            front->tap_ages[c][tap] = RUN + frames_in(front, place / TAPS * TAP_SPAN_SECONDS);
        }
    }
    if (make_lines(front)) return front;
    reverb_front_destroy(front);
    return NULL;
}

void reverb_front_destroy(struct reverb_front *front) {
    if (!front) return;
    for (int i = 0; i < SMEARS; i++) delay_line_destroy(&front->smears[i]);
    delay_line_destroy(&front->input);
    delay_line_destroy(&front->echoes);
    delay_line_destroy(&front->reflections);
    free(front->wobble.line);
    free(front);
}

/* ---- Settings ---- */

static void aim_time(const struct reverb_front *front, struct delay_time *time, float seconds) {
    time->wanted = frames_in(front, seconds);
    if (!front->is_sounding) delay_time_jump(time, time->wanted);
}

static float gain_over(float seconds, float decay) {
    return powf(1e-3f, seconds / decay);
}

static bool is_at(const struct ramp *ramp, float value) {
    return !ramp->frames && ramp->target == value;
}

static bool has_echo(const struct reverb_front *front) {
    return !is_at(&front->gains[ECHO], 0);
}

static bool feeds_reflections(const struct reverb_front *front) {
    return !is_at(&front->gains[EARLY], 0) || has_echo(front);
}

static bool has_reflections(const struct reverb_front *front) {
    return feeds_reflections(front) || front->reflecting_frames > 0;
}

static bool has_work(const struct reverb_front *front) {
    const struct ramp *gains = front->gains;
    const struct delay_time *late = &front->late_time;
    return has_reflections(front) || !is_at(&gains[LATE], 1) || !is_at(&gains[WOBBLE], 0) ||
           !is_at(&gains[BASS], 1) || !is_at(&gains[TREBLE], 1) || front->bass.is_on ||
           front->treble.is_on || late->from || late->to || late->wanted;
}

static void forget_reflections(struct reverb_front *front) {
    for (int i = 0; i < SMEARS; i++) delay_line_forget(&front->smears[i]);
    delay_line_forget(&front->reflections);
}

static void forget_wobble(struct reverb_front *front) {
    memset(front->wobble.line, 0, (front->wobble.length + SWEPT_DELAY_GUARD) * sizeof(float));
    front->wobble_phase = 0;
    front->wobble_delay = SWEPT_DELAY_SHORTEST;
}

void reverb_front_set(struct reverb_front *front, const struct reverb_settings *settings) {
    const struct reverb_detail *detail = &settings->detail;
    int speakers = front->channels - (front->lfe_channel >= 0);
    float each_tap = settings->wet / sqrtf((float)(speakers * TAPS));
    float feedback = gain_over(detail->echo_time, settings->decay);
    /* At full depth, the repeats have nearly half of the late energy. */
    float echo = detail->echo_depth * (float)M_SQRT1_2;
    float gains[GAINS] = {
        [BASS] = detail->bass_gain,
        [TREBLE] = detail->treble_gain,
        [BASS_HZ] = detail->bass_frequency,
        [TREBLE_HZ] = detail->treble_frequency,
        [EARLY] = each_tap * detail->early_gain,
        [LATE] = detail->late_gain * sqrtf(1 - echo * echo * feedback * feedback),
        [DIFFUSION] = FULL_DIFFUSION * detail->diffusion,
        [ECHO] = each_tap * detail->late_gain * echo * sqrtf(1 - feedback * feedback),
        [ECHO_FEEDBACK] = feedback,
        [WOBBLE] = detail->modulation_depth > 0,
    };
    uint32_t glide = front->is_sounding ? smoothing_frames(front->rate) : 0;
    if (!has_reflections(front)) forget_reflections(front);
    if (!has_echo(front)) {
        delay_line_forget(&front->echoes);
        front->echo_state = 0;
        front->echo_intake = ramp_at(0);
        ramp_start(&front->echo_intake, 1, glide);
    }
    if (gains[WOBBLE] > 0 && is_at(&front->gains[WOBBLE], 0)) forget_wobble(front);
    for (int i = 0; i < GAINS; i++) ramp_aim(&front->gains[i], gains[i], glide);

    aim_time(front, &front->early_time, settings->pre_delay + detail->early_delay);
    aim_time(front, &front->late_time, detail->early_delay + detail->late_delay);
    aim_time(front, &front->echo_time, detail->echo_time);
    if (has_echo(front)) {
        float treble =
            gain_over(detail->echo_time, settings->decay * reverb_treble_ratio(settings));
        front->echo_pole = one_pole_for(treble / feedback, detail->treble_frequency, front->rate);
    }
    float period = detail->modulation_time * (float)front->rate;
    front->wobble_step = 2 * PI_F * RUN / period;
    front->wobble_frames = FULL_WOBBLE * detail->modulation_depth * period / (2 * PI_F);
    front->is_used = has_work(front);
}

/* ---- Running ---- */

static void shape_tone(struct reverb_front *front, float *signal, int frames) {
    float now[TREBLE_HZ + 1];
    for (int i = BASS; i <= TREBLE_HZ; i++) now[i] = ramp_advance(&front->gains[i], frames);
    struct shelf_goal bass = {EQ_LOW_SHELF, now[BASS_HZ], now[BASS], front->rate,
                              front->kernels.eq};
    struct shelf_goal treble = {EQ_HIGH_SHELF, now[TREBLE_HZ], now[TREBLE], front->rate,
                                front->kernels.eq};
    shelf_filter_run(&front->bass, bass, &signal, 1, frames, !front->is_sounding);
    shelf_filter_run(&front->treble, treble, &signal, 1, frames, !front->is_sounding);
}

static void read_delayed(const struct reverb_front *front, struct delay_time *time,
                         const struct delay_line *line, int extra_age, float *samples) {
    float shares[RUN];
    delay_time_advance(time, smoothing_frames(front->rate), shares, RUN);
    delay_time_read(time, line, extra_age, shares, samples, RUN);
}

static void scale(struct ramp *gain, float *samples) {
    float gains[RUN];
    smoothing_fill(gain, gains, RUN);
    for (int t = 0; t < RUN; t++) samples[t] *= gains[t];
}

/* Adds repeats of the early sound, which die away as the tail does. */
static void add_echo(struct reverb_front *front, float *early, float *sum) {
    float repeat[RUN], kept[RUN];
    scale(&front->echo_intake, early);
    read_delayed(front, &front->echo_time, &front->echoes, 0, repeat);
    scale(&front->gains[ECHO_FEEDBACK], repeat);
    for (int t = 0; t < RUN; t++) {
        repeat[t] = one_pole_step(&front->echo_state, front->echo_pole, repeat[t]);
        kept[t] = early[t] + repeat[t];
    }
    if (!peak_is_silence(kept, RUN)) front->quiet_frames = 0;
    delay_line_write(&front->echoes, kept, RUN);
    scale(&front->gains[ECHO], repeat);
    for (int t = 0; t < RUN; t++) sum[t] += repeat[t];
}

/* Each stage splits every reflection in two, and keeps their energy. */
static void diffuse(struct reverb_front *front, float *samples) {
    float later[RUN], delayed[RUN];
    smoothing_fill(&front->gains[DIFFUSION], later, RUN);
    for (int i = 0; i < SMEARS; i++) {
        delay_line_read(&front->smears[i], front->smears[i].length, delayed, RUN);
        delay_line_write(&front->smears[i], samples, RUN);
        for (int t = 0; t < RUN; t++)
            samples[t] = sqrtf(1 - later[t] * later[t]) * samples[t] - later[t] * delayed[t];
    }
}

static void reflect(struct reverb_front *front, float *const *output, int start) {
    float early[RUN], sum[RUN], tap[RUN];
    int held = front->reflections.length + front->smears[0].length + front->smears[1].length;
    front->reflecting_frames = feeds_reflections(front) ? held : front->reflecting_frames - RUN;
    read_delayed(front, &front->early_time, &front->input, RUN, early);
    memcpy(sum, early, sizeof sum);
    scale(&front->gains[EARLY], sum);
    if (has_echo(front)) add_echo(front, early, sum);
    diffuse(front, sum);
    delay_line_write(&front->reflections, sum, RUN);
    for (int c = 0; c < front->channels; c++) {
        for (int i = 0; c != front->lfe_channel && i < TAPS; i++) {
            float sign = (c + i) % 3 == 2 ? -1 : 1;
            delay_line_read(&front->reflections, front->tap_ages[c][i], tap, RUN);
            for (int t = 0; t < RUN; t++) output[c][start + t] += sign * tap[t];
        }
    }
}

/* The delay's slope is the change of pitch, so it is bounded while the settings move too. */
static void wobble(struct reverb_front *front, float *samples) {
    front->wobble_phase = fmodf(front->wobble_phase + front->wobble_step, 2 * PI_F);
    float goal = SWEPT_DELAY_SHORTEST + front->wobble_frames * (1 - cosf(front->wobble_phase));
    float from = front->wobble_delay, most = FULL_WOBBLE * RUN;
    front->wobble_delay = clampf(goal, from - most, from + most);
    front->kernels.swept_delay->run(&front->wobble, (const float[]){from, front->wobble_delay},
                                    (struct gain_span){0, 0}, ramp_span(&front->gains[WOBBLE], RUN),
                                    samples, RUN);
}

static void process_run(struct reverb_front *front, float *signal, float *const *output,
                        int start) {
    bool is_quiet = peak_after_scrubbing(signal, RUN) <= PEAK_SILENCE;
    front->quiet_frames = is_quiet ? front->quiet_frames + RUN : 0;
    delay_line_write(&front->input, signal, RUN);
    if (has_reflections(front)) reflect(front, output, start);
    read_delayed(front, &front->late_time, &front->input, RUN, signal);
    scale(&front->gains[LATE], signal);
    if (!is_at(&front->gains[WOBBLE], 0)) wobble(front, signal);
}

static void come_to_rest(struct reverb_front *front) {
    front->is_sounding = false;
    front->reflecting_frames = 0;
    delay_line_forget(&front->input);
    for (int i = 0; i < GAINS; i++) ramp_advance(&front->gains[i], UINT32_MAX);
    delay_time_jump(&front->early_time, front->early_time.wanted);
    delay_time_jump(&front->late_time, front->late_time.wanted);
    delay_time_jump(&front->echo_time, front->echo_time.wanted);
}

bool reverb_front_process(struct reverb_front *front, float *signal, bool silent,
                          float *const *output, int frames) {
    if (silent && !reverb_front_is_ringing(front)) {
        if (front->is_sounding) come_to_rest(front);
        return false;
    }
    if (!front->is_used) {
        /* Kept, so that a delay that is set in the middle of a sound has something to read. */
        delay_line_write(&front->input, signal, frames);
        front->is_sounding = true;
        front->quiet_frames = 0;
        return true;
    }
    if (silent) memset(signal, 0, frames * sizeof *signal);
    shape_tone(front, signal, frames);
    front->is_sounding = true;
    for (int start = 0; start < frames; start += RUN)
        process_run(front, signal + start, output, start);
    front->is_used = has_work(front);
    if (silent && front->quiet_frames > front->input.length + front->echoes.length)
        come_to_rest(front);
    return true;
}

bool reverb_front_is_ringing(const struct reverb_front *front) {
    return front->is_used && front->is_sounding;
}
