/* The command that moves many things at once. */
#include "mix/render/transforms.h"
#include "mix/control/memory.h"
#include "mix/control/pack_pool.h"
#include "mix/control/send.h"
#include "mix/voices/emitter.h"

/* The transforms lie right behind their command. */
static struct transforms *transforms_of(struct command *command) {
    return (struct transforms *)(command + 1);
}

static void apply_transforms(struct command *command) {
    mix_scene_transform(command->scene, transforms_of(command));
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

/* Only scheduled transforms can outlive the objects that they name. */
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
        /* Scheduled transforms count as arriving at their frame, whatever their timestamp. */
        transforms->time = -1;
        retain_targets(command);
    }
    command_send(command, at);
}
