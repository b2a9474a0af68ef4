/* The audio thread's entry: applies the published commands, then mixes a block slice by slice. */
#include <string.h>

#include "dsp/denormals.h"
#include "mix/buses/ducking.h"
#include "mix/hearing/hearing_stage.h"
#include "mix/mixer.h"
#include "mix/render/meters.h"
#include "mix/render/output_capture.h"
#include "mix/render/scene.h"

static uint64_t apply_commands(struct mixer *mixer) {
    cost_start(&mixer->meter);
    uint64_t applied = mailbox_open_all(&mixer->mailbox);
    bool prune =
        atomic_load(&mixer->captures_leaving) && atomic_exchange(&mixer->captures_leaving, false);
    if (!prune) return applied;
    output_captures_prune(&mixer->captures, false);
    LIST_EACH(link, &mixer->scenes) {
        output_captures_prune(&CONTAINER_OF(link, struct mix_scene, link)->captures, false);
    }
    return applied;
}

static void sweep_freed_buses(struct mix_scene *scene) {
    if (!scene->has_freed_buses) return;
    mix_scene_remove_freed_buses(scene);
    mix_scene_charge(scene, COST_REST);
}

/* This follows every call, and a sweep visits a whole scene. So a large scene's waits for the next
 * block, as in real time, or until there have been enough calls to share its cost. */
void mixer_apply(struct mixer *mixer) {
    enum { SMALL_SCENE_OBJECTS = 256, OBJECTS_A_CALL = 4 };
    struct denormal_guard guard = denormals_flush();
    uint64_t applied = apply_commands(mixer);
    size_t largest = SMALL_SCENE_OBJECTS + OBJECTS_A_CALL * mixer->unswept_applies;
    bool waits = false;
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        if (scene->control.references <= largest) sweep_freed_buses(scene);
        waits |= scene->has_freed_buses;
    }
    mixer->unswept_applies = waits ? mixer->unswept_applies + 1 : 0;
    mailbox_flush(&mixer->mailbox, applied);
    denormals_restore(guard);
}

static void fade_out(struct mixer *mixer) {
    SHOW(mixer->shown.faded_out, mixer->fade.value == 0);
    float *envelope = mixer->scratch.mono;
    envelope_fill(envelope, mixer->frames);
    ramp_apply(&mixer->fade, mixer->blend, envelope, mixer->frames);
    for (int i = 0; i < mixer->channels; i++)
        envelope_apply(envelope, mixer->sum[i], mixer->frames);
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
    ducking_begin_slice(mixer);
    head_advance(&mixer->head, mixer->frames);
    cost_lap(&mixer->meter);
    LIST_EACH(link, &mixer->scenes) mix_scene_mix(CONTAINER_OF(link, struct mix_scene, link));
    for (int i = 0; !mixer->options.limiter && i < mixer->channels; i++)
        keep_finite(sum[i], mixer->frames);
    hearing_stage_process(mixer->hearing, sum, mixer->frames);
    SHOW(mixer->shown.limiting, 1 - hearing_stage_gain(mixer->hearing));
    if (mixer->fade.target == 0) fade_out(mixer);
    output_captures_write(mixer, mixer->captures, sum);
    interleave(sum, mixer->channels, mixer->frames, output);
    meters_show_slice(mixer);
    mixer->time += mixer->frames;
}

void mixer_render(struct mixer *mixer, float *output) {
    struct denormal_guard guard = denormals_flush();
    uint64_t applied = apply_commands(mixer);
    LIST_EACH(link, &mixer->scenes) sweep_freed_buses(CONTAINER_OF(link, struct mix_scene, link));
    LIST_EACH(link, &mixer->scenes)
    mix_scene_begin_block(CONTAINER_OF(link, struct mix_scene, link));
    for (int frame = 0; frame < mixer->options.block; frame += mixer->frames)
        mix_slice(mixer, output + frame * mixer->channels);
    meters_show_block(mixer);
    atomic_store(&mixer->shown.time, mixer->time);
    mailbox_flush(&mixer->mailbox, applied);
    denormals_restore(guard);
}
