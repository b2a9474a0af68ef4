/* The command that moves many things at once. */
#include "mix/scene.h"
#include "mix/schedule.h"
#include "mix/voices/emitter.h"
#include "mix/voices/voice.h"

/* A message lies right behind its command. */
static struct transforms *transforms_of(struct command *command) {
    return (struct transforms *)(command + 1);
}

/* False for one that has ended or follows an emitter. */
static bool accept_transform(struct mix_voice *voice, uint32_t flags) {
    if (!mix_voice_is_live(voice) || voice->emitter) return false;
    if (flags & POSE_POSITION)
        mix_voice_set_route(voice, (struct route){voice->wanted_route.bus, true});
    return true;
}

static void apply_transforms(struct command *command) {
    const struct transforms *moves = transforms_of(command);
    struct mix_scene *scene = command->scene;
    const struct arrival arrival = mix_scene_arrival(scene, moves->time);
    if (moves->has_listener)
        mix_listener_aim(&scene->listener, &moves->listener, LISTENER_ALL,
                         pace_update(&scene->listener.pace, &arrival));
    for (size_t i = 0; i < moves->count; i++) {
        const struct transform *record = &moves->records[i];
        if (record->flags & TRANSFORM_EMITTER) {
            mix_emitter_move(record->emitter, &record->pose, record->flags, &arrival,
                             moves->time >= 0);
            continue;
        }
        struct mix_voice *voice = record->voice;
        if (voice->follows_transforms || accept_transform(voice, record->flags))
            lanes_aim(&voice->pack->lanes, voice->lane, &record->pose, record->flags,
                      pace_update(&voice->pace, &arrival));
    }
}

static void release_targets(struct command *command) {
    const struct transforms *moves = transforms_of(command);
    for (size_t i = 0; i < moves->count; i++) {
        if (moves->records[i].flags & TRANSFORM_EMITTER)
            mix_emitter_release(moves->records[i].emitter);
        else
            mix_voice_release(moves->records[i].voice);
    }
}

/* Only a message that waits can outlive what it names. */
static void retain_targets(struct command *command) {
    const struct transforms *moves = transforms_of(command);
    command->finish = release_targets;
    for (size_t i = 0; i < moves->count; i++) {
        if (moves->records[i].flags & TRANSFORM_EMITTER)
            moves->records[i].emitter->control.references++;
        else
            moves->records[i].voice->control.references++;
    }
}

struct transforms *transforms_create(struct mix_scene *scene, size_t capacity) {
    size_t size =
        sizeof(struct command) + sizeof(struct transforms) + capacity * sizeof(struct transform);
    struct command *command = command_create(scene->mixer, scene, size, apply_transforms);
    if (!command) return NULL;
    *transforms_of(command) = (struct transforms){.time = -1};
    return transforms_of(command);
}

void command_transforms(struct transforms *transforms, uint64_t at) {
    struct command *command = (struct command *)transforms - 1;
    if (at != AT_ONCE) {
        /* It arrives at its frame, whatever its timestamp. */
        transforms->time = -1;
        retain_targets(command);
    }
    command_send(command, at);
}
