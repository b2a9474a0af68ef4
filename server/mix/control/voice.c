/* Commands for voices. */
#include <stdlib.h>

#include "dsp/stream.h"
#include "mix/control/bus.h"
#include "mix/control/memory.h"
#include "mix/control/pack_pool.h"
#include "mix/control/send.h"
#include "mix/voices/cohort.h"
#include "mix/voices/glides.h"
#include "mix/voices/queue.h"
#include "mix/voices/sound_field.h"
#include "mix/voices/spread.h"
#include "mix/voices/sync.h"
#include "mix/voices/voice_set.h"

static bool needs_extras(const struct voice_source *source) {
    return source->stream || source->channels > 1;
}

static bool provide_for_source(const struct mixer *mixer, struct voice_extras **extras,
                               const struct voice_source *source) {
    if (!needs_extras(source)) return true;
    if (!voice_extras_provide(extras)) return false;
    if (source->channels == 1) return true;
    if (source->is_field &&
        !((*extras)->field = sound_field_create(mixer->options.layout, mixer->options.rate)))
        return false;
    (*extras)->wide_filters =
        calloc(VOICE_FILTERS * (size_t)source->channels, sizeof(struct lowpass));
    return (*extras)->wide_filters;
}

static bool is_streamed_file(const struct voice_source *source) {
    return source->stream && !stream_is_feed(source->stream);
}

static bool provide_for_speed(struct mix_scene *scene, const struct voice_properties *properties,
                              property_mask changed) {
    return !(changed & VOICE_SPEED) || properties->speed == 1 || packs_provide_stretches(scene);
}

struct mix_queue *mix_queue_create(void) {
    struct mix_queue *queue = calloc(1, sizeof *queue);
    if (queue) list_init(&queue->members);
    return queue;
}

void mix_queue_free(struct mix_queue *queue) {
    free(queue);
}

struct play {
    struct command command;
    struct mix_voice *voice; /* it is not live until this has been applied */
    struct voice_properties properties;
    struct voice_start start;
    struct voice_source source;
    bool has_extras;
};

static bool keeps_time(const struct voice_start *start) {
    return start->quantum != 0 || start->sync_with;
}

static void begin_in_time(struct mix_voice *voice, const struct voice_start *start) {
    voice->keeps_time = true;
    voice->awaits_beat = start->quantum != 0;
    mix_voice_extras(voice)->quantized.start_quantum = start->quantum;
    mix_voice_show(voice);
    if (!start->sync_with || !mix_voice_is_live(start->sync_with)) return;
    start->sync_with->has_extras = true;
    sync_follow(voice, start->sync_with, start->offset);
}

static void apply_play(struct command *command) {
    const struct play *play = (struct play *)command;
    mix_voice_begin(play->voice, &play->properties, &play->start, play->has_extras);
    if (play->start.fades_in_by_power)
        mix_voice_extras(play->voice)->power_fades.fade_in = play->voice->fade_in.frames;
    if (play->start.queue) queue_join(play->voice, play->start.queue, play->start.turn);
    if (play->start.source) mix_voice_give_source(play->voice, &play->source);
    if (keeps_time(&play->start))
        begin_in_time(play->voice, &play->start);
    else if (play->start.source ? is_streamed_file(&play->source) : play->start.awaits_stream)
        cohort_join(play->voice);
}

struct mix_voice *command_play(struct mix_scene *scene, const struct voice_properties *properties,
                               const struct voice_start *start) {
    if (spread_is_asked(properties, VOICE_ALL) && !mix_buses_provide_diffusers(scene)) return NULL;
    if (!provide_for_speed(scene, properties, VOICE_ALL)) return NULL;
    struct play *play = command_create(scene->mixer, scene, sizeof *play, apply_play);
    if (!play) return NULL;
    struct voice_extras *extras = NULL;
    bool provided = start->source ? provide_for_source(scene->mixer, &extras, start->source)
                                  : !start->awaits_stream || voice_extras_provide(&extras);
    if (keeps_time(start) || start->queue) provided = provided && voice_extras_provide(&extras);
    if (start->sync_with)
        provided = provided && voice_extras_provide(&start->sync_with->control.extras);
    if (provided && glides_are_asked(properties, VOICE_ALL, 0))
        provided = voice_extras_provide(&extras);
    if (provided && start->fades_in_by_power) provided = voice_extras_provide(&extras);
    struct mix_voice *voice = provided ? mix_voice_reserve(scene) : NULL;
    if (!voice) {
        voice_extras_free(extras);
        free(play);
        return NULL;
    }
    SHOW(voice->shown.frame, -1);
    SHOW(voice->shown.loudness, -1);
    SHOW(voice->shown.volume, properties->volume);
    SHOW(voice->control.shown_flags, start->quantum != 0 ? SHOWN_AWAITS_BEAT : 0);
    voice->control.extras = extras;
    play->has_extras = extras != NULL;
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
    command->voice->has_extras |= needs_extras(&give->source);
    mix_voice_give_source(command->voice, &give->source);
}

bool command_give_source(struct mix_voice *voice, const struct voice_source *source) {
    struct give_source *give = command_create_for_voice(voice, sizeof *give, apply_give_source);
    if (!give || !provide_for_source(voice->pack->scene->mixer, &voice->control.extras, source)) {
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
    struct command_receipt *receipt;
};

/* A ramp that has just been restarted takes at least the frames that it had left. */
static void keep_pace(struct ramp *ramp, uint32_t frames_left) {
    if (ramp->frames) ramp->frames = MAX(ramp->frames, frames_left);
}

static void apply_set(struct command *command) {
    const struct set_voice *set = (struct set_voice *)command;
    struct mix_voice *voice = command->voice;
    bool by_power = command->fade_curve == FADE_EQUAL_POWER;
    uint32_t volume_left = voice->volume.frames, pitch_left = voice->pitch.frames;
    voice->has_extras |= by_power || glides_are_asked(&set->properties, set->changed, set->fade);
    mix_voice_set(voice, &set->properties, set->changed, set->fade);
    if (command->fade_curve == FADE_JOINING) {
        keep_pace(&voice->volume, volume_left);
        keep_pace(&voice->pitch, pitch_left);
    } else if (voice->has_extras && set->changed & VOICE_VOLUME) {
        mix_voice_extras(voice)->power_fades.volume = by_power ? voice->volume.frames : 0;
    }
}

static bool provide_for_change(struct mix_voice *voice, const struct voice_properties *properties,
                               property_mask changed, float fade) {
    bool by_power = voice->pack->scene->mixer->fade_curve == FADE_EQUAL_POWER;
    if ((by_power || glides_are_asked(properties, changed, fade)) &&
        !voice_extras_provide(&voice->control.extras))
        return false;
    if (!provide_for_speed(voice->pack->scene, properties, changed)) return false;
    return !spread_is_asked(properties, changed) || mix_buses_provide_diffusers(voice->pack->scene);
}

static void send_set(struct set_voice *set, const struct voice_properties *properties,
                     property_mask changed, float fade, uint64_t at) {
    if (changed & VOICE_BUS) set->command.bus = properties->bus;
    if (changed & VOICE_EMITTER) set->command.emitter = properties->emitter;
    set->properties = *properties;
    set->changed = changed;
    set->fade = fade;
    command_send(&set->command, at);
}

bool command_set_voice(struct mix_voice *voice, const struct voice_properties *properties,
                       property_mask changed, float fade, uint64_t at) {
    if (!provide_for_change(voice, properties, changed, fade)) return false;
    struct set_voice *set = command_create_for_voice(voice, sizeof *set, apply_set);
    if (!set) return false;
    send_set(set, properties, changed, fade, at);
    return true;
}

struct seek {
    struct command command;
    double seconds;
};

static void apply_seek(struct command *command) {
    command->voice->keeps_time &= command->voice->phase == VOICE_WAITING;
    cohort_delay_seek(command->voice);
    mix_voice_seek(command->voice, ((struct seek *)command)->seconds);
}

static void apply_regroup(struct command *command) {
    cohort_rejoin(command->voice);
}

bool command_seek(struct mix_voice *voice, double seconds, uint64_t at) {
    struct seek *seek = command_create_for_voice(voice, sizeof *seek, apply_seek);
    if (!seek) return false;
    /* Streams that are sought together form their cohort now, whenever the seek is due. */
    if (voice->control.extras) {
        struct command *regroup = command_create_for_voice(voice, sizeof *regroup, apply_regroup);
        if (!regroup) return free(seek), false;
        command_send(regroup, AT_ONCE);
    }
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
    struct mix_voice *voice = command->voice;
    if (mix_voice_extras(voice)) glides_halt_rising(voice);
    bool by_power = command->fade_curve == FADE_EQUAL_POWER;
    uint32_t left = voice->fade_out.frames;
    voice->has_extras |= by_power;
    mix_voice_stop(voice, stop->reason, stop->fade, command->mixer->time + command->offset);
    if (voice->has_extras && voice->fade_out.frames != left)
        mix_voice_extras(voice)->power_fades.fade_out = by_power ? voice->fade_out.frames : 0;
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
    if (stop->command.fade_curve == FADE_EQUAL_POWER &&
        !voice_extras_provide(&voice->control.extras))
        stop->command.fade_curve = FADE_LINEAR;
    stop->reason = reason;
    stop->fade = fade;
    command_send(&stop->command, at);
}

/* ---- On a boundary ---- */

static void *create_on_beat(struct mix_voice *voice, size_t size,
                            void (*apply)(struct command *command), double quantum) {
    if (!voice_extras_provide(&voice->control.extras)) return NULL;
    struct command *command = command_create_for_voice(voice, size, apply);
    if (command) command->quantum = quantum;
    return command;
}

static void return_receipt(struct command *command) {
    struct command_receipt *receipt = ((struct set_voice *)command)->receipt;
    receipt->returned(receipt, command->at);
}

bool command_set_voice_on_beat(struct mix_voice *voice, const struct voice_properties *properties,
                               property_mask changed, float fade, struct beat_timing timing,
                               struct command_receipt *receipt) {
    if (!provide_for_change(voice, properties, changed, fade)) return false;
    struct set_voice *set = create_on_beat(voice, sizeof *set, apply_set, timing.quantum);
    if (!set) return false;
    set->command.finish = return_receipt;
    set->receipt = receipt;
    send_set(set, properties, changed, fade, timing.at);
    return true;
}

static void apply_expect_seek(struct command *command) {
    command->voice->has_extras = true;
    mix_voice_extras(command->voice)->quantized.next_seek = ((struct seek *)command)->seconds;
}

static void apply_seek_on_beat(struct command *command) {
    double seconds = ((struct seek *)command)->seconds;
    struct quantized *quantized = &mix_voice_extras(command->voice)->quantized;
    if (quantized->next_seek == seconds) quantized->next_seek = STREAM_NO_SEEK;
    command->voice->keeps_time = true;
    mix_voice_seek(command->voice, seconds);
}

bool command_seek_on_beat(struct mix_voice *voice, double seconds, struct beat_timing timing) {
    struct seek *expect = create_on_beat(voice, sizeof *expect, apply_expect_seek, 0);
    struct seek *seek = create_on_beat(voice, sizeof *seek, apply_seek_on_beat, timing.quantum);
    if (!expect || !seek) return free(expect), free(seek), false;
    expect->seconds = seek->seconds = seconds;
    command_send(&expect->command, AT_ONCE);
    command_send(&seek->command, timing.at);
    return true;
}

bool command_stop_on_beat(struct mix_voice *voice, enum end_reason reason, float fade,
                          struct beat_timing timing) {
    struct stop *stop = create_on_beat(voice, sizeof *stop, apply_stop, timing.quantum);
    if (!stop) return false;
    stop->reason = reason;
    stop->fade = fade;
    command_send(&stop->command, timing.at);
    return true;
}
