#include "dsp/delay_line.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { SAMPLES_IN_A_PAGE = 1024 };

bool delay_line_init(struct delay_line *line, int length) {
    *line = (struct delay_line){.samples = calloc(length, sizeof(float)), .length = length};
    if (!line->samples) return false;
    volatile float *touched = line->samples;
    for (int i = 0; i < length; i += SAMPLES_IN_A_PAGE) touched[i] = 0;
    touched[length - 1] = 0;
    return true;
}

void delay_line_destroy(struct delay_line *line) {
    free(line->samples);
}

void delay_line_forget(struct delay_line *line) {
    line->filled = 0;
}

void delay_line_write(struct delay_line *line, const float *samples, int count) {
    int first = MIN(count, line->length - line->position);
    memcpy(line->samples + line->position, samples, first * sizeof *samples);
    if (first < count) memcpy(line->samples, samples + first, (count - first) * sizeof *samples);
    line->position += count;
    if (line->position >= line->length) line->position -= line->length;
    line->filled = MIN(line->filled + count, line->length);
}

void delay_line_read(const struct delay_line *line, int age, float *samples, int count) {
    int start = delay_line_index(line, age), first = MIN(count, line->length - start);
    memcpy(samples, line->samples + start, first * sizeof *samples);
    if (first < count) memcpy(samples + first, line->samples, (count - first) * sizeof *samples);
    if (age > line->filled) memset(samples, 0, MIN(count, age - line->filled) * sizeof *samples);
}

static void add_run(float *restrict sums, const float *restrict samples, int count) {
    int i = 0;
    for (; i + 4 <= count; i += 4)
        for (int lane = 0; lane < 4; lane++) sums[i + lane] += samples[i + lane];
    for (; i < count; i++) sums[i] += samples[i];
}

void delay_line_add(struct delay_line *line, int age, const float *samples, int count) {
    for (; line->filled < age; line->filled++)
        line->samples[delay_line_index(line, line->filled + 1)] = 0;
    int start = delay_line_index(line, age), first = MIN(count, line->length - start);
    add_run(line->samples + start, samples, first);
    add_run(line->samples, samples + first, count - first);
}

void delay_time_jump(struct delay_time *time, int frames) {
    time->from = time->to = time->wanted = frames;
    ramp_aim(&time->share, 1, 0);
}

void delay_time_advance(struct delay_time *time, int fade_frames, float *shares, int count) {
    if (time->share.frames == 0) {
        time->from = time->to;
        time->to = time->wanted;
        if (time->to != time->from) {
            ramp_aim(&time->share, 0, 0);
            ramp_aim(&time->share, 1, fade_frames);
        }
    }
    smoothing_fill(&time->share, shares, count);
}

void delay_time_read(const struct delay_time *time, const struct delay_line *line, int extra_age,
                     const float *shares, float *samples, int count) {
    delay_line_read(line, time->to + extra_age, samples, count);
    if (time->from == time->to) return;
    float old[DELAY_TIME_MAX_RUN];
    delay_line_read(line, time->from + extra_age, old, count);
    for (int i = 0; i < count; i++) samples[i] = lerpf(old[i], samples[i], shares[i]);
}
