/* All that a room tells the mixer. */
#include <stdlib.h>

#include "mix/acoustics/control.h"
#include "mix/readback.h"
#include "mix/scene.h"
#include "mix/voices/voice.h"
#include "model/acoustics/state.h"
#include "model/voices/voice.h"

static struct mixer *mixer_of(const struct acoustics *acoustics) {
    return acoustics->simulator->core->mixer;
}

static size_t spare_bytes(const struct simulator *simulator) {
    size_t most = simulator->core->settings->limits.acoustics_bytes;
    return most - MIN(simulator->line_bytes, most);
}

struct acoustics_update *acoustics_update_create(struct acoustics *acoustics, int capacity,
                                                 struct acoustics_path *paths) {
    struct acoustics_update *update =
        malloc(sizeof *update + capacity * sizeof *update->deliveries);
    if (update)
        *update = (struct acoustics_update){.audio = acoustics->audio, .paths = paths};
    else
        free(paths);
    return update;
}

void acoustics_update_add(struct acoustics_update *update, struct acoustics_source *source,
                          const struct acoustics_response *response) {
    struct simulator *simulator = source->acoustics->simulator;
    size_t before = acoustics_voice_bytes(source->audio);
    struct acoustics_line *line =
        acoustics_voice_lengthen(source->audio, response, spare_bytes(simulator));
    simulator->line_bytes += acoustics_voice_bytes(source->audio) - before;
    acoustics_voice_retain(source->audio);
    update->deliveries[update->count++] =
        (struct acoustics_delivery){source->audio, line, *response};
}

static void apply_update(struct mixer *mixer, struct mix_call *call) {
    (void)mixer;
    struct acoustics_update *update = call->data;
    if (update->retunes) mix_acoustics_tune(update->audio, &update->reverb);
    for (struct acoustics_delivery *to = update->deliveries;
         to < update->deliveries + update->count; to++)
        acoustics_voice_respond(to->voice, &to->response, &to->line);
}

static void free_update(void *data) {
    struct acoustics_update *update = data;
    for (int i = 0; i < update->count; i++) {
        free(update->deliveries[i].line);
        acoustics_voice_release(update->deliveries[i].voice);
    }
    free(update->paths);
    free(update);
}

/* Its voices hold the room's audio half, so one with none has nothing to say. */
void acoustics_update_send(struct acoustics_update *update, struct acoustics *acoustics) {
    struct mix_call call = {.data = update, .apply = apply_update, .finish = free_update};
    if (!update->count || !command_call(mixer_of(acoustics), &call)) free_update(update);
}

/* In both of these, the mixer takes over the call's hold. */
static void apply_acoustics(struct mixer *mixer, struct mix_call *call) {
    (void)mixer;
    call->scene->acoustics = call->data;
    call->data = NULL;
}

static void apply_voice(struct mixer *mixer, struct mix_call *call) {
    (void)mixer;
    call->voice->acoustics = call->data;
    call->data = NULL;
    mix_voice_wake(call->voice);
}

static void drop_acoustics(void *data) {
    mix_acoustics_release(data);
}

static void drop_voice(void *data) {
    acoustics_voice_release(data);
}

static bool attach_acoustics(struct acoustics *acoustics) {
    struct mix_acoustics *audio = mix_acoustics_create(mixer_get_options(mixer_of(acoustics)));
    struct mix_call call = {acoustics->scene->mix, NULL, audio, apply_acoustics, drop_acoustics};
    if (!audio || !command_call(mixer_of(acoustics), &call)) {
        mix_acoustics_release(audio);
        return false;
    }
    mix_acoustics_retain(acoustics->audio = audio);
    return true;
}

bool acoustics_source_attach_audio(struct acoustics_source *source) {
    struct acoustics *acoustics = source->acoustics;
    if (!acoustics->audio && !attach_acoustics(acoustics)) return false;
    struct mix_voice *mix = source->voice->mix;
    struct acoustics_voice *audio =
        acoustics_voice_create(acoustics->audio, voice_read(mix).audible);
    struct mix_call call = {acoustics->scene->mix, mix, audio, apply_voice, drop_voice};
    if (!audio || acoustics_voice_bytes(audio) > spare_bytes(acoustics->simulator) ||
        !command_call(mixer_of(acoustics), &call)) {
        acoustics_voice_release(audio);
        return false;
    }
    acoustics_voice_retain(source->audio = audio);
    acoustics->simulator->line_bytes += acoustics_voice_bytes(audio);
    return true;
}

static void apply_occlusion(struct mixer *mixer, struct mix_call *call) {
    (void)mixer;
    voice_set_walls(call->voice, *(const float *)call->data);
}

bool acoustics_source_occlude(struct acoustics_source *source, float occlusion) {
    float *value = malloc(sizeof *value);
    if (!value) return false;
    *value = occlusion;
    struct mix_call call = {source->acoustics->scene->mix, source->voice->mix, value,
                            apply_occlusion, free};
    if (command_call(mixer_of(source->acoustics), &call)) return true;
    free(value);
    return false;
}
