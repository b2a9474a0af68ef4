#include "dsp/diffuser.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/speakers.h"

enum { STAGES = 5, GROUP = 4 };

#define FEEDBACK 0.55f
#define TAIL_SECONDS 0.35f /* in which it falls by more than 140 dB */

/* The first stage is a plain delay, which keeps the result apart from the undiffused sound too.
 * These were picked from random sets, for the least correlation of each pair in each octave from
 * 500 Hz up, at lags of up to 1 ms. */
static const float milliseconds[LAYOUT_MAX_CHANNELS - 1][STAGES] = {
    {5.91f, 1.77f, 3.43f, 5.69f, 8.13f}, {5.23f, 1.15f, 3.96f, 6.13f, 8.59f},
    {3.85f, 2.14f, 3.14f, 4.76f, 8.96f}, {4.27f, 1.90f, 3.92f, 5.15f, 8.37f},
    {3.17f, 1.54f, 4.49f, 5.83f, 7.87f}, {4.67f, 2.48f, 3.59f, 5.89f, 7.47f},
    {2.84f, 1.37f, 4.15f, 6.23f, 8.37f}};

struct stage {
    float *line;
    int length, position;
};

struct diffuser {
    int channels;
    int tail_frames, frames_left;
    float *inputs[LAYOUT_MAX_CHANNELS];
    struct stage stages[LAYOUT_MAX_CHANNELS][STAGES];
    float samples[];
};

static int length_of(int speaker, int stage, int rate) {
    return (int)lrintf(milliseconds[speaker][stage] * (float)rate / 1000);
}

struct diffuser *diffuser_create(int rate, enum layout layout) {
    int channels = layout_channels(layout), lfe = speakers_lfe_channel(layout);
    size_t floats = 0;
    for (int speaker = 0; speaker < channels - (lfe >= 0); speaker++) {
        floats += DIFFUSER_MAX_FRAMES;
        for (int stage = 0; stage < STAGES; stage++) floats += length_of(speaker, stage, rate);
    }
    struct diffuser *diffuser = calloc(1, sizeof *diffuser + floats * sizeof(float));
    if (!diffuser) return NULL;
    diffuser->channels = channels;
    diffuser->tail_frames = (int)(TAIL_SECONDS * (float)rate);
    float *next = diffuser->samples;
    for (int channel = 0, speaker = 0; channel < channels; channel++) {
        if (channel == lfe) continue;
        diffuser->inputs[channel] = next;
        next += DIFFUSER_MAX_FRAMES;
        for (int stage = 0; stage < STAGES; stage++) {
            diffuser->stages[channel][stage] =
                (struct stage){next, length_of(speaker, stage, rate), 0};
            next += diffuser->stages[channel][stage].length;
        }
        speaker++;
    }
    return diffuser;
}

void diffuser_destroy(struct diffuser *diffuser) {
    free(diffuser);
}

float *diffuser_input(struct diffuser *diffuser, int channel) {
    diffuser->frames_left = diffuser->tail_frames;
    return diffuser->inputs[channel];
}

/* Schroeder's all-pass. A fixed count lets the compiler use vectors. */
static inline void pass(float *restrict line, float *restrict signal, float feedback, int count) {
    for (int i = 0; i < count; i++) {
        float delayed = line[i], kept = signal[i] + feedback * delayed;
        line[i] = kept;
        signal[i] = delayed - feedback * kept;
    }
}

static void run_stage(struct stage *stage, float feedback, float *signal, int frames) {
    while (frames) {
        int count = MIN(frames, stage->length - stage->position), done = 0;
        float *line = stage->line + stage->position;
        for (; done + GROUP <= count; done += GROUP)
            pass(line + done, signal + done, feedback, GROUP);
        pass(line + done, signal + done, feedback, count - done);
        stage->position = (stage->position + count) % stage->length;
        signal += count, frames -= count;
    }
}

bool diffuser_run(struct diffuser *diffuser, float *const *output, int frames) {
    for (int channel = 0; channel < diffuser->channels; channel++) {
        float *signal = diffuser->inputs[channel];
        if (!signal) continue;
        for (int stage = 0; stage < STAGES; stage++)
            run_stage(&diffuser->stages[channel][stage], stage ? FEEDBACK : 0, signal, frames);
        for (int i = 0; i < frames; i++) output[channel][i] += signal[i];
        memset(signal, 0, frames * sizeof *signal);
    }
    diffuser->frames_left -= frames;
    return diffuser->frames_left > 0;
}
