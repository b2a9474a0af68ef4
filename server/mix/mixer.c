#include "mix/mixer.h"

#include <stdlib.h>
#include <string.h>

#include "dsp/denormals.h"
#include "dsp/limiter.h"
#include "mix/hearing/hearing_stage.h"
#include "mix/output_capture.h"
#include "mix/scene.h"

/* A cut and the limiters' delay together stay within 5 ms. */
#define CUT_SECONDS 0.00225f
#define QUICK_SECONDS 0.01f
#define PEAK_FALL_DB_A_SECOND 20.0f

/* At low rates, a shorter ramp would be a step. */
enum { SHORTEST_RAMP = 64 };

void *mix_allocate(size_t size) {
    size = (size + SIMD_ALIGNMENT - 1) / SIMD_ALIGNMENT * SIMD_ALIGNMENT;
    void *memory = aligned_alloc(SIMD_ALIGNMENT, size);
    return memory ? memset(memory, 0, size) : NULL;
}

struct mixer *mixer_create(const struct mixer_options *options) {
    struct mixer *mixer = mix_allocate(sizeof *mixer);
    if (!mixer) return NULL;
    mixer->hearing = hearing_stage_create(options->rate, options->layout, options->limiter);
    if (!mixer->hearing) {
        free(mixer);
        return NULL;
    }
    mixer->options = *options;
    mixer->channels = layout_channels(options->layout);
    mixer->frames = MIN(options->block, MIX_MAX_SLICE);
    mixer->slice_step = 1 / (float)mixer->frames;
    mixer->cut_frames = mixer_fade_frames(mixer, CUT_SECONDS, SHORTEST_RAMP);
    mixer->quick_frames = mixer_fade_frames(mixer, QUICK_SECONDS, SHORTEST_RAMP);
    mixer->blend = SIMD_SELECT(blend_kernels, options->simd);
    mixer->resample = SIMD_SELECT(resample_kernels, options->simd);
    mixer->lowpass = SIMD_SELECT(lowpass_kernels, options->simd);
    mixer->spatial = SIMD_SELECT(spatial_kernels, options->simd);
    mixer->time = options->start_time;
    SHOW(mixer->shown.time, mixer->time);
    list_init(&mixer->scenes);
    mixer->head.now[3] = mixer->head.goal[3] = 1;
    mixer->fade = ramp_at(1);
    mixer->peak_fall =
        gain_from_db(-PEAK_FALL_DB_A_SECOND * (float)mixer->frames / (float)options->rate);
    voice_buffers_init(&mixer->buffers, options->rate, mixer->frames);
    return mixer;
}

void mixer_destroy(struct mixer *mixer) {
    if (!mixer) return;
    commands_publish(mixer);
    uint64_t applied = mailbox_open_all(&mixer->mailbox);
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        scene->control.freed = true;
        mix_scene_retire(scene);
    }
    output_captures_prune(&mixer->captures, true);
    mailbox_flush(&mixer->mailbox, applied);
    for (struct voice_end end; commands_collect(mixer, &end);) continue;
    hearing_stage_destroy(mixer->hearing);
    free(mixer);
}

const struct mixer_options *mixer_get_options(const struct mixer *mixer) {
    return &mixer->options;
}

int mixer_latency(const struct mixer *mixer) {
    return mixer->options.limiter ? 2 * LIMITER_LOOKAHEAD : 0;
}

uint64_t mixer_time(const struct mixer *mixer) {
    return atomic_load(&mixer->shown.time);
}

static uint64_t take_commands(struct mixer *mixer) {
    uint64_t applied = mailbox_open_all(&mixer->mailbox);
    bool prune =
        atomic_load(&mixer->captures_leaving) && atomic_exchange(&mixer->captures_leaving, false);
    if (prune) output_captures_prune(&mixer->captures, false);
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        if (prune) output_captures_prune(&scene->captures, false);
        mix_buses_tidy(scene);
    }
    return applied;
}

void mixer_apply(struct mixer *mixer) {
    struct denormal_guard guard = denormals_flush();
    mailbox_flush(&mixer->mailbox, take_commands(mixer));
    denormals_restore(guard);
}

static void fade_out(struct mixer *mixer) {
    SHOW(mixer->shown.faded_out, mixer->fade.value == 0);
    float *envelope = mixer->buffers.mono;
    envelope_fill(envelope, mixer->frames);
    ramp_apply(&mixer->fade, mixer->blend, envelope, mixer->frames);
    for (int i = 0; i < mixer->channels; i++)
        envelope_apply(envelope, mixer->sum[i], mixer->frames);
}

static void show_meters(struct mixer *mixer) {
    int audible = 0, shed = 0;
    LIST_EACH(link, &mixer->scenes) {
        const struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        audible += scene->audible, shed += scene->quota.shed;
    }
    SHOW(mixer->shown.audible, audible);
    SHOW(mixer->shown.shed, shed);
    float peak = SHOWN(mixer->shown.peak) * mixer->peak_fall;
    for (int i = 0; i < mixer->channels; i++)
        peak = fmaxf(peak, mixer->blend->peak(mixer->sum[i], mixer->frames));
    SHOW(mixer->shown.peak, peak);
}

/* With no limiter, huge but finite samples could still add up to infinity. */
static void keep_finite(float *samples, int count) {
    for (int i = 0; i < count; i++)
        if (!isfinite(samples[i])) samples[i] = 0;
}

static void mix_slice(struct mixer *mixer, float *output) {
    float *sum[LAYOUT_MAX_CHANNELS];
    rows_point(sum, mixer->sum, LAYOUT_MAX_CHANNELS);
    memset(mixer->sum, 0, mixer->channels * sizeof *mixer->sum);
    head_advance(&mixer->head, mixer->frames);
    LIST_EACH(link, &mixer->scenes) mix_scene_mix(CONTAINER_OF(link, struct mix_scene, link));
    for (int i = 0; !mixer->options.limiter && i < mixer->channels; i++)
        keep_finite(sum[i], mixer->frames);
    hearing_stage_process(mixer->hearing, sum, mixer->frames);
    if (mixer->fade.target == 0) fade_out(mixer);
    output_captures_write(mixer, mixer->captures, sum);
    interleave(sum, mixer->channels, mixer->frames, output);
    show_meters(mixer);
    mixer->time += mixer->frames;
}

void mixer_render(struct mixer *mixer, float *output) {
    struct denormal_guard guard = denormals_flush();
    uint64_t applied = take_commands(mixer);
    for (int frame = 0; frame < mixer->options.block; frame += mixer->frames)
        mix_slice(mixer, output + frame * mixer->channels);
    atomic_store(&mixer->shown.time, mixer->time);
    mailbox_flush(&mixer->mailbox, applied);
    denormals_restore(guard);
}
