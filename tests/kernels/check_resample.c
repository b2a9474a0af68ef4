#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/resample.h"
#include "trial.h"

enum { MAX_TARGETS = 4, BLOCK = 256, CLIP = 44100, CLIPS = 32, VOICES = 256 };

static const struct resample_kernels *kernels(const struct trial *trial) {
    return SIMD_SELECT(resample_kernels, trial->simd);
}

static uint64_t any_step(struct trial *trial, float low, float high) {
    return step_from_ratio(low * powf(high / low, random_between(&trial->random, 0, 1)));
}

/* Any sound, from a frame long, at any speed, with or without a loop. */
static struct resample_job any_job(struct trial *trial) {
    int length = trial_int(trial, 0, 2) ? trial_int(trial, 1, 3000) : trial_int(trial, 1, 20);
    struct resample_job job = {.view = {.data = trial_noise(trial, length), .end = length}};
    job.step = trial_int(trial, 0, 5) ? any_step(trial, 0.3f, 26) : any_step(trial, 1e-4f, 65536);
    job.quality = trial_int(trial, RESAMPLE_HIGH, RESAMPLE_WIDE);
    job.playhead.frame = trial_int(trial, 0, length - 1);
    job.playhead.fraction = (uint32_t)random_bits(&trial->random);
    if (!trial_int(trial, 0, 9)) job.step = STEP_ONE, job.playhead.fraction = 0;
    if (trial_int(trial, 0, 1)) {
        job.view.loop_end = trial_int(trial, 1, length);
        job.view.loop_start = trial_int(trial, 0, (int)job.view.loop_end - 1);
        job.playhead.looped = job.playhead.frame >= job.view.loop_start && trial_int(trial, 0, 1);
    }
    return job;
}

static float *written(struct trial *trial, const struct resample_job *job, int frames) {
    float *out = trial_memory(trial, frames * sizeof *out);
    kernels(trial)->write(job, frames, out);
    return out;
}

static void check_add(struct trial *trial) {
    struct resample_job job = any_job(trial);
    int frames = trial_int(trial, 1, RESAMPLE_MAX_ADD), count = trial_int(trial, 1, MAX_TARGETS);
    const float *alone = written(trial, &job, frames);
    struct blend_target targets[MAX_TARGETS] = {0};
    for (int t = 0; t < count; t++) {
        const float *ramp = trial_noise(trial, 2);
        float *out = trial_memory(trial, frames * sizeof *out);
        for (int i = 0; i < frames; i++) out[i] = 1;
        targets[t] = (struct blend_target){out, ramp[0], ramp[1] / frames};
    }
    kernels(trial)->add(&job, frames, targets, count);
    for (int t = 0; t < count; t++) {
        for (int i = 0; i < frames; i++) {
            float wanted = 1 + alone[i] * (targets[t].gain + targets[t].slope * i);
            trial_expect(trial, fabsf(targets[t].out[i] - wanted) < 5e-5f, "write, then add");
        }
    }
    trial_result(trial, alone, frames);
}

/* A low tone must come out as the same tone, on time, with nothing read beyond the reach. */
static void check_tone(struct trial *trial) {
    struct resample_job job = {.step = any_step(trial, 0.1f, 40)};
    job.quality = trial_int(trial, RESAMPLE_HIGH, RESAMPLE_WIDE);
    int frames = trial_int(trial, 1, 300), reach = resample_reach(job.step, job.quality);
    job.playhead = (struct playhead){reach, (uint32_t)random_bits(&trial->random), false};
    double ratio = (double)job.step / STEP_ONE, turn = 0.1 / fmax(1, ratio);
    double start = reach + (double)job.playhead.fraction / STEP_ONE;
    int last = (int)(start + ratio * (frames - 1)) + reach, length = last + 200;
    float *tone = trial_memory(trial, length * sizeof *tone);
    for (int i = 0; i < length; i++) tone[i] = i <= last ? (float)sin(turn * i) : 1e9f;
    job.view = (struct sample_view){.data = tone, .end = length};
    const float *out = written(trial, &job, frames);
    for (int i = 0; i < frames; i++)
        trial_expect(trial, fabs(out[i] - sin(turn * (start + ratio * i))) < 3e-3, "the tone");
    trial_expect(trial, reach <= RESAMPLE_MAX_REACH, "the reach");
    trial_result(trial, out, frames);
}

/* A loop must sound like the same frames laid end to end. */
static void check_seam(struct trial *trial) {
    struct resample_job job = any_job(trial), flat;
    job.step = any_step(trial, 0.3f, 3.2f);
    job.playhead.looped = false;
    int frames = trial_int(trial, 1, BLOCK), length = (int)job.view.end + 4 * BLOCK;
    float *unrolled = trial_memory(trial, length * sizeof *unrolled);
    bool loops = job.playhead.frame < job.view.loop_end;
    for (int64_t i = 0, frame = 0; i < length && frame < job.view.end; i++) {
        unrolled[i] = job.view.data[frame++];
        if (loops && frame == job.view.loop_end) frame = job.view.loop_start;
    }
    flat = job;
    flat.view = (struct sample_view){.data = unrolled, .end = length};
    const float *out = written(trial, &job, frames);
    trial_expect(trial, !memcmp(out, written(trial, &flat, frames), frames * sizeof *out),
                 "the unrolled loop");
    trial_result(trial, out, frames);
}

/* Vectors reach past what is needed, so slide both ends of the sound by them. The frames beyond
 * are NaN, which must not be heard, or are not there at all, which a sanitizer sees. */
static void check_ends(struct trial *trial) {
    enum { SLIDE = 4 * SIMD_MAX_LANES };
    struct resample_job job = {.step = any_step(trial, 0.3f, 26)};
    job.quality = trial_int(trial, RESAMPLE_HIGH, RESAMPLE_WIDE);
    job.playhead.fraction = (uint32_t)random_bits(&trial->random);
    int frames = trial_int(trial, 1, 40), reach = resample_reach(job.step, job.quality);
    int length = (int)(job.step * frames >> 32) + 2 * reach + SLIDE;
    const float *exact = trial_noise(trial, length);
    float *fenced = trial_memory(trial, (length + 2 * SLIDE) * sizeof *fenced);
    for (int i = -SLIDE; i < length + SLIDE; i++)
        fenced[SLIDE + i] = i >= 0 && i < length ? exact[i] : NAN;
    float *out = trial_memory(trial, frames * sizeof *out);
    for (int slide = -2; slide < SLIDE + 2; slide++) {
        job.playhead.frame = reach + slide;
        job.view = (struct sample_view){.data = slide % 8 ? exact : fenced + SLIDE, .end = length};
        kernels(trial)->write(&job, frames, out);
        trial_result(trial, out, frames);
    }
}

static void time_voices(struct trial *trial, enum resample_quality quality, float low, float high) {
    const float *clips = trial_noise(trial, CLIPS * CLIP);
    struct resample_job *jobs = trial_memory(trial, VOICES * sizeof *jobs);
    for (int i = 0; i < VOICES; i++) {
        struct sample_view view = {.data = clips + i % CLIPS * CLIP, .end = CLIP, .loop_end = CLIP};
        struct playhead playhead = {.frame = trial_int(trial, 0, CLIP - 1)};
        jobs[i] = (struct resample_job){view, playhead, any_step(trial, low, high), quality,
                                        &jobs[(i + 2) % VOICES]};
    }
    struct blend_target targets[] = {{trial_noise(trial, BLOCK), 0.5f, 1e-4f},
                                     {trial_noise(trial, BLOCK), 0.5f, 1e-4f}};
    while (trial_lap(trial, VOICES * BLOCK)) {
        for (struct resample_job *job = jobs; job < jobs + VOICES; job++) {
            kernels(trial)->add(job, BLOCK, targets, 2);
            playhead_advance(&job->playhead, &job->view, job->step, BLOCK);
        }
    }
}

static void time_fast(struct trial *trial) {
    time_voices(trial, RESAMPLE_FAST, 0.735f, 1.148f);
}

static void time_high(struct trial *trial) {
    time_voices(trial, RESAMPLE_HIGH, 0.735f, 1.148f);
}

static void time_high_pitches(struct trial *trial) {
    time_voices(trial, RESAMPLE_HIGH, 1.8f, 4);
}

const struct kernel_check resample_checks[] = {
    {"resample add", check_add, 2e-6f, NULL},
    {"resample tone", check_tone, 2e-6f, NULL},
    {"resample seam", check_seam, 2e-6f, NULL},
    {"resample ends", check_ends, 2e-6f, NULL},
    {"resample and pan, fast", NULL, 0, time_fast},
    {"resample and pan, high", NULL, 0, time_high},
    {"resample and pan, high, pitch 2-4", NULL, 0, time_high_pitches},
    {0},
};
