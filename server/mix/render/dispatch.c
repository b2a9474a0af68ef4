#include "mix/render/dispatch.h"

#include "mix/core/scene_state.h"
#include "mix/voices/quantized.h"
#include "mix/voices/voice.h"

/* What was scheduled for this very frame was asked for earlier, so it goes first. */
static void dispatch(struct command *command) {
    struct mix_voice *voice = command->voice;
    uint64_t now = command->mixer->time;
    if (command->scene) schedule_run(&command->scene->schedule, now);
    if (voice && mix_voice_is_live(voice)) schedule_run(&voice->schedule, now);
    if (!voice || mix_voice_is_live(voice)) {
        if (voice) mix_voice_wake(voice);
        if (voice && command->quantum != 0) {
            quantized_add(voice, command);
            return;
        }
        if (command->scene && command->at > now) {
            schedule_add(voice ? &voice->schedule : &command->scene->schedule, command);
            return;
        }
        command->apply(command);
    }
    mailbox_return(&command->mixer->mailbox, &command->message);
}

void command_dispatch(struct message *message) {
    struct command *command = CONTAINER_OF(message, struct command, message);
    dispatch(command);
    if (command->scene) mix_scene_charge(command->scene, COST_REST);
}
