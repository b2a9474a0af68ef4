/* The command that replaces a voice's sends. */
#include <stdlib.h>

#include "mix/control/memory.h"
#include "mix/control/send.h"
#include "mix/voices/paths.h"

struct set_sends {
    struct command command;
    struct mix_sends *slots;
    struct send_settings sends[VOICE_MAX_SENDS];
    int count;
    float fade;
};

static void apply_set(struct command *command) {
    const struct set_sends *set = (struct set_sends *)command;
    struct mix_voice *voice = command->voice;
    voice->has_extras = true;
    mix_voice_extras(voice)->sends = set->slots;
    uint32_t quick = mix_voice_quick_frames(voice);
    paths_set_sends(voice, set->sends, set->count,
                    mixer_fade_frames(command->mixer, set->fade, quick));
}

static void release_buses(struct command *command) {
    const struct set_sends *set = (struct set_sends *)command;
    for (int i = 0; i < set->count; i++)
        if (set->sends[i].bus) mix_bus_release(set->sends[i].bus);
}

bool command_set_sends(struct mix_voice *voice, const struct send_settings *sends, int count,
                       float fade, struct beat_timing timing) {
    if (!voice_extras_provide(&voice->control.extras)) return false;
    struct mix_sends **slots = &voice->control.extras->allocated_sends;
    if (!*slots) *slots = calloc(1, sizeof **slots);
    struct set_sends *set = *slots ? command_create_for_voice(voice, sizeof *set, apply_set) : NULL;
    if (!set) return false;
    set->command.quantum = timing.quantum;
    set->command.finish = release_buses;
    set->slots = *slots;
    set->count = count;
    set->fade = fade;
    for (int i = 0; i < count; i++) {
        set->sends[i] = sends[i];
        if (sends[i].bus) sends[i].bus->control.references++;
    }
    command_send(&set->command, timing.at);
    return true;
}
