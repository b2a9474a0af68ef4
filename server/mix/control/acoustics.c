/* Commands for room acoustics. */
#include <stdlib.h>
#include <string.h>

#include "mix/acoustics/memory.h"
#include "mix/buses/bus.h"
#include "mix/control/pack_pool.h"
#include "mix/control/returns.h"
#include "mix/control/send.h"
#include "mix/readback.h"
#include "mix/voices/muffling.h"

struct attach_scene {
    struct command command;
    struct mix_acoustics *acoustics;
};

static void apply_attach_scene(struct command *command) {
    command->scene->acoustics = ((struct attach_scene *)command)->acoustics;
}

struct mix_acoustics *command_create_acoustics(struct mix_scene *scene) {
    struct attach_scene *attach =
        command_create(scene->mixer, scene, sizeof *attach, apply_attach_scene);
    struct mix_acoustics *acoustics =
        attach ? mix_acoustics_create(&scene->mixer->options, scene->root) : NULL;
    if (!acoustics) {
        free(attach);
        return NULL;
    }
    mix_acoustics_retain(attach->acoustics = acoustics);
    command_send(&attach->command, AT_ONCE);
    return scene->control.acoustics = acoustics;
}

struct attach_voice {
    struct command command;
    struct acoustics_voice *state; /* with a reference, until the voice has it */
};

static void apply_attach_voice(struct command *command) {
    struct attach_voice *attach = (struct attach_voice *)command;
    command->voice->acoustics = attach->state;
    attach->state = NULL;
}

static void finish_attach_voice(struct command *command) {
    acoustics_voice_release(((struct attach_voice *)command)->state);
}

struct acoustics_voice *command_create_acoustics_voice(struct mix_acoustics *acoustics,
                                                       struct mix_voice *voice,
                                                       size_t spare_bytes) {
    struct mix_scene *scene = voice->pack->scene;
    struct attach_voice *attach =
        command_create_for_voice(voice, sizeof *attach, apply_attach_voice);
    struct acoustics_voice *state = acoustics_voice_create(acoustics, voice_read(voice).audible);
    /* A simulated voice goes through the spatializer even in plain stereo. */
    if (!attach || !state || acoustics_voice_bytes(state) > spare_bytes ||
        !packs_provide_spatializer(scene, SPATIALIZER_USUAL) ||
        !returns_provide(scene, scene->control.wanted_returns)) {
        free(attach);
        acoustics_voice_release(state);
        return NULL;
    }
    acoustics_voice_retain(attach->state = state);
    attach->command.finish = finish_attach_voice;
    command_send(&attach->command, AT_ONCE);
    return state;
}

struct set_walls {
    struct command command;
    float occlusion;
};

static void apply_set_walls(struct command *command) {
    mix_voice_set_walls(command->voice, ((struct set_walls *)command)->occlusion);
}

bool command_set_walls(struct mix_voice *voice, float occlusion) {
    struct set_walls *set = command_create_for_voice(voice, sizeof *set, apply_set_walls);
    if (!set) return false;
    set->occlusion = occlusion;
    command_send(&set->command, AT_ONCE);
    return true;
}

struct acoustics_update {
    struct mix_acoustics *acoustics;
    bool retunes;
    struct acoustics_reverb reverbs[ACOUSTICS_REVERBS];
    struct acoustics_path *paths;
    int count;
    struct voice_update {
        struct acoustics_voice *voice;
        struct acoustics_line *line; /* a longer one or NULL; once applied, the one it replaced */
        struct acoustics_response response;
    } voices[];
};

struct acoustics_update *mix_acoustics_update_create(struct mix_acoustics *acoustics, int capacity,
                                                     struct acoustics_path *paths) {
    struct acoustics_update *update = malloc(sizeof *update + capacity * sizeof *update->voices);
    if (update)
        *update = (struct acoustics_update){.acoustics = acoustics, .paths = paths};
    else
        free(paths);
    return update;
}

void mix_acoustics_update_add(struct acoustics_update *update, struct acoustics_voice *voice,
                              const struct acoustics_response *response, size_t spare_bytes) {
    acoustics_voice_retain(voice);
    update->voices[update->count++] = (struct voice_update){
        voice, acoustics_voice_lengthen(voice, response, spare_bytes), *response};
}

void mix_acoustics_update_tune(struct acoustics_update *update,
                               const struct acoustics_reverb reverbs[ACOUSTICS_REVERBS]) {
    update->retunes = true;
    memcpy(update->reverbs, reverbs, sizeof update->reverbs);
}

static void update_destroy(struct acoustics_update *update) {
    for (int i = 0; i < update->count; i++) {
        free(update->voices[i].line);
        acoustics_voice_release(update->voices[i].voice);
    }
    free(update->paths);
    free(update);
}

struct send_update {
    struct command command;
    struct acoustics_update *update;
};

static void apply_update(struct command *command) {
    struct acoustics_update *update = ((struct send_update *)command)->update;
    for (int i = 0; update->retunes && i < ACOUSTICS_REVERBS; i++)
        mix_acoustics_tune(update->acoustics, i, &update->reverbs[i]);
    for (struct voice_update *to = update->voices; to < update->voices + update->count; to++)
        acoustics_voice_respond(to->voice, &to->response, &to->line);
}

static void finish_update(struct command *command) {
    update_destroy(((struct send_update *)command)->update);
}

void command_update_acoustics(struct mixer *mixer, struct acoustics_update *update) {
    struct send_update *send =
        update->count ? command_create(mixer, NULL, sizeof *send, apply_update) : NULL;
    if (!send) {
        update_destroy(update);
        return;
    }
    send->update = update;
    send->command.finish = finish_update;
    command_send(&send->command, AT_ONCE);
}
