#include "mix/control/send.h"

#include <stdlib.h>

#include "mix/buses/bus.h"
#include "mix/control/memory.h"
#include "mix/control/pack_pool.h"
#include "mix/render/dispatch.h"
#include "mix/voices/emitter.h"
#include "mix/voices/progress.h"

static void command_close(struct message *message) {
    struct command *command = CONTAINER_OF(message, struct command, message);
    if (command->finish) command->finish(command);
    if (command->voice) mix_voice_release(command->voice);
    if (command->emitter) mix_emitter_release(command->emitter);
    if (command->bus) mix_bus_release(command->bus);
    if (command->scene) {
        command->scene->control.commands--;
        mix_scene_release(command->scene);
    }
    free(command);
}

static const struct message_class command_class = {.open = command_dispatch,
                                                   .close = command_close};

void *command_create(struct mixer *mixer, struct mix_scene *scene, size_t size,
                     void (*apply)(struct command *command)) {
    struct command *command = malloc(size);
    if (!command) return NULL;
    *command = (struct command){.message.class = &command_class,
                                .fade_curve = mixer->fade_curve,
                                .mixer = mixer,
                                .scene = scene,
                                .apply = apply};
    return command;
}

void *command_create_for_voice(struct mix_voice *voice, size_t size,
                               void (*apply)(struct command *)) {
    struct mix_scene *scene = voice->pack->scene;
    struct command *command = command_create(scene->mixer, scene, size, apply);
    if (command) command->voice = voice;
    return command;
}

void command_send(struct command *command, uint64_t at) {
    command->at = MIN(at, UINT64_MAX - 1);
    command->order = command->mixer->mailbox.sent;
    if (command->voice) command->voice->control.references++;
    if (command->emitter) command->emitter->control.references++;
    if (command->bus) command->bus->control.references++;
    if (command->scene) command->scene->control.references++, command->scene->control.commands++;
    mailbox_send(&command->mixer->mailbox, &command->message);
}

void commands_set_fade_curve(struct mixer *mixer, enum fade_curve curve) {
    mixer->fade_curve = curve;
}

enum fade_curve commands_fade_curve(const struct mixer *mixer) {
    return mixer->fade_curve;
}

size_t commands_outstanding_in(const struct mix_scene *scene) {
    return scene->control.commands;
}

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
        if (message->class == &progress_notice_class) {
            struct progress *progress = CONTAINER_OF(message, struct progress, notice);
            /* An exchange, so that all the news written before this is seen. */
            atomic_exchange(&progress->is_noticed, false);
            *end = (struct voice_end){.owner = progress->voice->owner, .only_progress = true};
            return true;
        }
        if (!message->class->close) {
            const struct mix_voice *voice = CONTAINER_OF(message, struct mix_voice, end_notice);
            *end = (struct voice_end){voice->owner, voice->end_reason, voice->end_time, false};
            return true;
        }
        message->class->close(message);
    }
    return false;
}
