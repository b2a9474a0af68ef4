/* Lists, and the commands for the whole mix. */
#include "mix/command.h"

#include <string.h>

#include "mix/hearing/hearing_stage.h"
#include "mix/scene.h"
#include "mix/schedule.h"
#include "mix/voices/voice.h"

#define HEAD_GLIDE_SECONDS 0.015f

uint64_t commands_publish(struct mixer *mixer) {
    return mailbox_publish(&mixer->mailbox);
}

uint64_t commands_applied(const struct mixer *mixer) {
    return atomic_load(&mixer->mailbox.applied);
}

size_t commands_outstanding(const struct mixer *mixer) {
    return mixer->mailbox.outstanding;
}

bool commands_collect(struct mixer *mixer, struct voice_end *end) {
    for (struct message *message; (message = mailbox_receive(&mixer->mailbox));) {
        if (!message->class->close) {
            const struct mix_voice *voice = CONTAINER_OF(message, struct mix_voice, end_notice);
            *end = (struct voice_end){voice->owner, voice->end_reason, voice->end_time};
            return true;
        }
        message->class->close(message);
    }
    return false;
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

struct carried_call {
    struct command command;
    struct mix_call call;
};

static void apply_call(struct command *command) {
    struct mix_call *call = &((struct carried_call *)command)->call;
    if (call->apply) call->apply(command->mixer, call);
}

static void finish_call(struct command *command) {
    const struct mix_call *call = &((struct carried_call *)command)->call;
    if (call->finish) call->finish(call->data);
}

bool command_call(struct mixer *mixer, const struct mix_call *call) {
    /* It may give the voice a room, whose sound is never plainly panned. */
    if (call->voice && !packs_provide_spatializer(call->scene, SPATIALIZER_USUAL)) return false;
    struct carried_call *sent = command_create(mixer, call->scene, sizeof *sent, apply_call);
    if (!sent) return false;
    sent->command.voice = call->voice;
    sent->command.finish = finish_call;
    sent->call = *call;
    command_send(&sent->command, AT_ONCE);
    return true;
}
