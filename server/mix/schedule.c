#include "mix/schedule.h"

#include <stdlib.h>

#include "mix/scene.h"
#include "mix/voices/emitter.h"
#include "mix/voices/voice.h"

static struct command *meld(struct command *a, struct command *b) {
    if (!a || !b) return a ? a : b;
    bool a_is_first = a->at != b->at ? a->at < b->at : a->order < b->order;
    struct command *first = a_is_first ? a : b, *later = a_is_first ? b : a;
    later->sibling = first->child;
    first->child = later;
    return first;
}

/* Melds the first command's children in pairs, and then the pairs from last to first. */
static struct command *schedule_pop(struct schedule *schedule) {
    struct command *first = schedule->first, *pairs = NULL;
    for (struct command *child = first->child, *rest; child; child = rest) {
        rest = child->sibling ? child->sibling->sibling : NULL;
        struct command *pair = meld(child, child->sibling);
        pair->sibling = pairs;
        pairs = pair;
    }
    schedule->first = NULL;
    for (struct command *rest; pairs; pairs = rest) {
        rest = pairs->sibling;
        schedule->first = meld(schedule->first, pairs);
    }
    return first;
}

void schedule_run(struct schedule *schedule, uint64_t last) {
    while (schedule->first && schedule->first->at <= last) {
        struct command *command = schedule_pop(schedule);
        uint64_t now = command->mixer->time;
        command->offset = command->at > now ? (int)(command->at - now) : 0;
        command->apply(command);
        mailbox_return(&command->mixer->mailbox, &command->message);
    }
}

void schedule_cancel(struct schedule *schedule) {
    while (schedule->first) {
        struct command *command = schedule_pop(schedule);
        mailbox_return(&command->mixer->mailbox, &command->message);
    }
}

/* What was scheduled for this very frame was asked for earlier, so it goes first. */
static void command_open(struct message *message) {
    struct command *command = CONTAINER_OF(message, struct command, message);
    struct mix_voice *voice = command->voice;
    uint64_t now = command->mixer->time;
    if (command->scene) schedule_run(&command->scene->schedule, now);
    if (voice && mix_voice_is_live(voice)) schedule_run(&voice->schedule, now);
    if (!voice || mix_voice_is_live(voice)) {
        if (voice) mix_voice_wake(voice);
        if (command->scene && command->at > now) {
            struct schedule *schedule = voice ? &voice->schedule : &command->scene->schedule;
            schedule->first = meld(schedule->first, command);
            return;
        }
        command->apply(command);
    }
    mailbox_return(&command->mixer->mailbox, message);
}

static void command_close(struct message *message) {
    struct command *command = CONTAINER_OF(message, struct command, message);
    if (command->finish) command->finish(command);
    if (command->voice) mix_voice_release(command->voice);
    if (command->emitter) mix_emitter_release(command->emitter);
    if (command->bus) mix_bus_release(command->bus);
    if (command->other_bus) mix_bus_release(command->other_bus);
    if (command->scene) {
        command->scene->control.commands--;
        mix_scene_release(command->scene);
    }
    free(command);
}

static const struct message_class command_class = {.open = command_open, .close = command_close};

void *command_create(struct mixer *mixer, struct mix_scene *scene, size_t size,
                     void (*apply)(struct command *command)) {
    struct command *command = malloc(size);
    if (!command) return NULL;
    *command = (struct command){
        .message.class = &command_class, .mixer = mixer, .scene = scene, .apply = apply};
    return command;
}

void command_send(struct command *command, uint64_t at) {
    command->at = MIN(at, UINT64_MAX - 1);
    command->order = command->mixer->mailbox.sent;
    if (command->voice) command->voice->control.references++;
    if (command->emitter) command->emitter->control.references++;
    if (command->bus) command->bus->control.references++;
    if (command->other_bus) command->other_bus->control.references++;
    if (command->scene) command->scene->control.references++, command->scene->control.commands++;
    mailbox_send(&command->mixer->mailbox, &command->message);
}

size_t commands_outstanding_in(const struct mix_scene *scene) {
    return scene->control.commands;
}
