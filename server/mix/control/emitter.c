/* Commands for emitters. */
#include <stdlib.h>

#include "mix/control/memory.h"
#include "mix/control/send.h"
#include "mix/voices/emitter.h"

struct set_emitter {
    struct command command;
    struct emitter_properties properties;
    property_mask changed;
    float fade;
};

static void apply_create(struct command *command) {
    list_append(&command->scene->emitters, &command->emitter->in_scene);
}

static void apply_set(struct command *command) {
    const struct set_emitter *set = (struct set_emitter *)command;
    mix_emitter_set(command->emitter, &set->properties, set->changed, set->fade);
}

static void open_free(struct message *message) {
    mix_emitter_retire(CONTAINER_OF(message, struct mix_emitter, free_message));
}

static void close_free(struct message *message) {
    mix_emitter_release(CONTAINER_OF(message, struct mix_emitter, free_message));
}

/* The class until the object is freed: when its scene ends, the message comes back unsent. */
static const struct message_class retired_class = {.close = close_free};
static const struct message_class freeing_class = {.open = open_free, .close = close_free};

struct mix_emitter *command_create_emitter(struct mix_scene *scene,
                                           const struct emitter_properties *properties) {
    struct mix_emitter *emitter = malloc(sizeof *emitter);
    struct command *command = command_create(scene->mixer, scene, sizeof *command, apply_create);
    if (!emitter || !command) {
        free(emitter);
        free(command);
        return NULL;
    }
    *emitter = (struct mix_emitter){.scene = scene,
                                    .pose = properties->pose,
                                    .occlusion = properties->occlusion,
                                    .pace = PACE_AT_REST,
                                    .speedometer = SPEEDOMETER_AT_REST,
                                    .free_message.class = &retired_class,
                                    .control.references = 1};
    list_init(&emitter->voices);
    list_init(&emitter->deriving);
    list_init(&emitter->in_changed);
    scene->control.references++;
    command->emitter = emitter;
    command_send(command, AT_ONCE);
    return emitter;
}

bool command_set_emitter(struct mix_emitter *emitter, const struct emitter_properties *properties,
                         property_mask changed, float fade, uint64_t at) {
    struct mix_scene *scene = emitter->scene;
    struct set_emitter *set = command_create(scene->mixer, scene, sizeof *set, apply_set);
    if (!set) return false;
    set->command.emitter = emitter;
    set->properties = *properties;
    set->changed = changed;
    set->fade = fade;
    command_send(&set->command, at);
    return true;
}

void command_free_emitter(struct mix_emitter *emitter) {
    emitter->free_message.class = &freeing_class;
    mailbox_send(&emitter->scene->mixer->mailbox, &emitter->free_message);
}
