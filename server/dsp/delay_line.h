/* A circular buffer of samples that is read and written in runs, and a delay that changes by
 * crossfading, so that nothing bends in pitch. */
#pragma once

#include <stdbool.h>

#include "dsp/smoothing.h"

struct delay_line {
    float *samples;
    int length;
    int position; /* where the next sample goes */
    int filled;   /* how many samples back there is something to read */
};

/* The pages are touched, so that the audio thread meets no fault. False when out of memory. */
bool delay_line_init(struct delay_line *line, int length);
void delay_line_destroy(struct delay_line *line);

/* Makes the whole line read as silence, at no cost. */
void delay_line_forget(struct delay_line *line);

void delay_line_write(struct delay_line *line, const float *samples, int count);

/* Gives the `count` samples that start `age` writes ago: count <= age <= length. */
void delay_line_read(const struct delay_line *line, int age, float *samples, int count);

/* Adds to the `count` samples that start `age` writes ago. */
void delay_line_add(struct delay_line *line, int age, const float *samples, int count);

static inline int delay_line_index(const struct delay_line *line, int age) {
    return line->position - age + (age > line->position ? line->length : 0);
}

/* The samples of delay_line_read() in place, or NULL if they wrap or have not been written. */
static inline float *delay_line_peek(const struct delay_line *line, int age, int count) {
    int start = delay_line_index(line, age);
    return age <= line->filled && start + count <= line->length ? line->samples + start : NULL;
}

/* A write in place: the caller fills the `count` samples. NULL, with no change, if they wrap. */
static inline float *delay_line_reserve(struct delay_line *line, int count) {
    if (line->position + count >= line->length) return NULL;
    line->position += count;
    line->filled = MIN(line->filled + count, line->length);
    return line->samples + line->position - count;
}

struct delay_time {
    int from, to, wanted; /* frames; a change waits for the one under way */
    struct ramp share;    /* of `to` */
};

enum { DELAY_TIME_MAX_RUN = 32 };

void delay_time_jump(struct delay_time *time, int frames);

/* Starts the crossfade to `wanted` if it may, and gives the share of `to` in each coming frame. */
void delay_time_advance(struct delay_time *time, int fade_frames, float *shares, int count);

/* delay_line_read() at the delay, plus `extra_age`, with the shares of delay_time_advance(). */
void delay_time_read(const struct delay_time *time, const struct delay_line *line, int extra_age,
                     const float *shares, float *samples, int count);
