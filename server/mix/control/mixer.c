/* Making and destroying the mixer, and the commands for the whole mix. */
#include <stdlib.h>
#include <string.h>

#include "dsp/limiter.h"
#include "mix/buses/bus.h"
#include "mix/control/memory.h"
#include "mix/control/send.h"
#include "mix/hearing/hearing_stage.h"
#include "mix/render/output_capture.h"
#include "mix/render/scene.h"
#include "mix/voices/voice_buffer.h"
#include "platform/memory.h"

#define HEAD_GLIDE_SECONDS 0.015f

/* A filter that opens faster lets out what it held back as a click. */
#define OCTAVES_A_SECOND 1000.0f

/* A cut and the limiters' delay together stay within 5 ms. */
#define CUT_SECONDS 0.00225f
#define QUICK_SECONDS 0.01f
#define PEAK_FALL_DB_A_SECOND 20.0f

/* At low rates, a shorter ramp would be a step. */
enum { SHORTEST_RAMP = 64 };

struct mixer *mixer_create(const struct mixer_options *options) {
    struct mixer *mixer = mix_allocate(sizeof *mixer);
    if (!mixer) return NULL;
    mixer->hearing = hearing_stage_create(options->rate, options->layout, options->limiter);
    mixer->buffers = mix_allocate(sizeof *mixer->buffers);
    if (!mixer->hearing || !mixer->buffers) {
        hearing_stage_destroy(mixer->hearing);
        os_aligned_free(mixer->buffers);
        os_aligned_free(mixer);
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
    mixer->filter_sweep = exp2f(OCTAVES_A_SECOND * (float)mixer->frames / (float)options->rate);
    voice_buffers_init(mixer->buffers);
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
    os_aligned_free(mixer->buffers);
    os_aligned_free(mixer);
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

struct set_hearing {
    struct command command;
    struct hearing_settings settings;
};

static void apply_set_hearing(struct command *command) {
    hearing_stage_set(command->mixer->hearing, &((struct set_hearing *)command)->settings);
}

bool command_set_hearing(struct mixer *mixer, const struct hearing_settings *settings) {
    struct set_hearing *set = command_create(mixer, NULL, sizeof *set, apply_set_hearing);
    if (!set) return false;
    set->settings = *settings;
    command_send(&set->command, AT_ONCE);
    return true;
}

struct set_head {
    struct command command;
    float orientation[4];
};

static void apply_set_head(struct command *command) {
    struct mixer *mixer = command->mixer;
    memcpy(mixer->head.goal, ((struct set_head *)command)->orientation, sizeof mixer->head.goal);
    mixer->head.remaining = 1;
    LIST_EACH(link, &mixer->scenes) {
        if (CONTAINER_OF(link, struct mix_scene, link)->root->sounding)
            mixer->head.remaining = HEAD_GLIDE_SECONDS * (float)mixer->options.rate;
    }
}

bool command_set_head(struct mixer *mixer, const float orientation[4]) {
    struct set_head *set = command_create(mixer, NULL, sizeof *set, apply_set_head);
    if (!set) return false;
    memcpy(set->orientation, orientation, sizeof set->orientation);
    command_send(&set->command, AT_ONCE);
    return true;
}

static void open_fade_out(struct message *message) {
    struct mixer *mixer = CONTAINER_OF(message, struct mixer, fade_out);
    ramp_start(&mixer->fade, 0, mixer->quick_frames);
    mailbox_return(&mixer->mailbox, message);
}

static const struct message_class fade_out_class = {.open = open_fade_out, .close = message_keep};

void command_fade_out(struct mixer *mixer) {
    if (mixer->fade_out.class) return;
    mixer->fade_out.class = &fade_out_class;
    mailbox_send(&mixer->mailbox, &mixer->fade_out);
}
