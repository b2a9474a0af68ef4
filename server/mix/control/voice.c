/* Commands for voices. */
#include <stdlib.h>

#include "mix/control/pack_pool.h"
#include "mix/control/send.h"
#include "mix/voices/voice_set.h"

static bool provide_filters(const struct voice_source *source, struct lowpass **filters) {
    bool wide = source && source->channels > 1;
    *filters = wide ? calloc(VOICE_FILTERS * source->channels, sizeof **filters) : NULL;
    return !wide || *filters;
}

struct play {
    struct command command;
    struct mix_voice *voice; /* it is not live until this has been applied */
    struct voice_properties properties;
    struct voice_start start;
    struct voice_source source;
};

static void apply_play(struct command *command) {
    const struct play *play = (struct play *)command;
    mix_voice_begin(play->voice, &play->properties, &play->start);
    if (play->start.source) mix_voice_give_source(play->voice, &play->source);
}

struct mix_voice *command_play(struct mix_scene *scene, const struct voice_properties *properties,
                               const struct voice_start *start) {
    struct play *play = command_create(scene->mixer, scene, sizeof *play, apply_play);
    if (!play) return NULL;
    struct lowpass *wide_filters;
    bool provided = provide_filters(start->source, &wide_filters);
    struct mix_voice *voice = provided ? mix_voice_reserve(scene) : NULL;
    if (!voice) {
        free(wide_filters);
        free(play);
        return NULL;
    }
    SHOW(voice->shown.frame, -1);
    SHOW(voice->shown.loudness, -1);
    SHOW(voice->shown.volume, properties->volume);
    SHOW(voice->control.shown_flags, 0);
    voice->control.wide_filters = wide_filters;
    play->voice = voice;
    play->properties = *properties;
    play->start = *start;
    if (start->source) play->source = *start->source, play->start.source = &play->source;
    command_send(&play->command, AT_ONCE);
    return voice;
}

struct give_source {
    struct command command;
    struct voice_source source;
};

static void apply_give_source(struct command *command) {
    const struct give_source *give = (struct give_source *)command;
    mix_voice_give_source(command->voice, &give->source);
}

bool command_give_source(struct mix_voice *voice, const struct voice_source *source) {
    struct give_source *give = command_create_for_voice(voice, sizeof *give, apply_give_source);
    if (!give || !provide_filters(source, &voice->control.wide_filters)) {
        free(give);
        return false;
    }
    give->source = *source;
    command_send(&give->command, AT_ONCE);
    return true;
}

struct set_voice {
    struct command command;
    struct voice_properties properties;
    property_mask changed;
    float fade;
};

static void apply_set(struct command *command) {
    const struct set_voice *set = (struct set_voice *)command;
    mix_voice_set(command->voice, &set->properties, set->changed, set->fade);
}

bool command_set_voice(struct mix_voice *voice, const struct voice_properties *properties,
                       property_mask changed, float fade, uint64_t at) {
    struct set_voice *set = command_create_for_voice(voice, sizeof *set, apply_set);
    if (!set) return false;
    if (changed & VOICE_BUS) set->command.bus = properties->bus;
    if (changed & VOICE_EMITTER) set->command.emitter = properties->emitter;
    set->properties = *properties;
    set->changed = changed;
    set->fade = fade;
    command_send(&set->command, at);
    return true;
}

struct seek {
    struct command command;
    double seconds;
};

static void apply_seek(struct command *command) {
    mix_voice_seek(command->voice, ((struct seek *)command)->seconds);
}

bool command_seek(struct mix_voice *voice, double seconds, uint64_t at) {
    struct seek *seek = command_create_for_voice(voice, sizeof *seek, apply_seek);
    if (!seek) return false;
    seek->seconds = seconds;
    command_send(&seek->command, at);
    return true;
}

struct stop {
    struct command command;
    enum end_reason reason;
    float fade;
};

static void apply_stop(struct command *command) {
    const struct stop *stop = (struct stop *)command;
    mix_voice_stop(command->voice, stop->reason, stop->fade,
                   command->mixer->time + command->offset);
}

static void open_emergency_stop(struct message *message) {
    struct mix_voice *voice = CONTAINER_OF(message, struct mix_voice, emergency_stop);
    struct mixer *mixer = voice->pack->scene->mixer;
    if (mix_voice_is_live(voice)) {
        mix_voice_wake(voice);
        mix_voice_stop(voice, voice->control.emergency_reason, 0, mixer->time);
    }
    mailbox_return(&mixer->mailbox, message);
}

static void close_emergency_stop(struct message *message) {
    message->class = NULL;
    mix_voice_release(CONTAINER_OF(message, struct mix_voice, emergency_stop));
}

static const struct message_class emergency_stop_class = {.open = open_emergency_stop,
                                                          .close = close_emergency_stop};

/* With no memory for a command, the voice's own message stops it at once. */
static void stop_without_memory(struct mix_voice *voice, enum end_reason reason) {
    if (voice->emergency_stop.class) return; /* it is on its way */
    voice->emergency_stop.class = &emergency_stop_class;
    voice->control.emergency_reason = reason;
    voice->control.references++;
    mailbox_send(&voice->pack->scene->mixer->mailbox, &voice->emergency_stop);
}

void command_stop(struct mix_voice *voice, enum end_reason reason, float fade, uint64_t at) {
    struct stop *stop = command_create_for_voice(voice, sizeof *stop, apply_stop);
    if (!stop) {
        stop_without_memory(voice, reason);
        return;
    }
    stop->reason = reason;
    stop->fade = fade;
    command_send(&stop->command, at);
}
