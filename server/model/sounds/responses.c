#include "model/sounds/responses.h"

#include <soxr.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/samples.h"
#include "model/core/core.h"
#include "model/scenes/scene.h"
#include "model/sounds/sound.h"

enum { LONGEST_SECONDS = 10 };

struct responses {
    struct module module;
    int preparing;
    uint64_t last_serial;
};

struct response {
    struct scene_response named;
    struct responses *responses;
    const struct samples *samples;
    int rate;
    struct job job;
};

static bool is_settled(struct module *module) {
    return !CONTAINER_OF(module, struct responses, module)->preparing;
}

static void destroy_module(struct module *module) {
    free(CONTAINER_OF(module, struct responses, module));
}

static const struct module_class responses_class = {
    .name = "responses", .is_settled = is_settled, .destroy = destroy_module};

static struct responses *responses_of(struct core *core) {
    struct module *module = core_find_module(core, responses_class.name);
    if (module) return CONTAINER_OF(module, struct responses, module);
    struct responses *responses = calloc(1, sizeof *responses);
    if (responses) core_add_module(core, &responses->module, &responses_class);
    return responses;
}

/* Adds a channel to `out` at the mixer's rate. More frames would be more gain, so it is scaled. */
static void add_channel(const struct response *response, int channel, float gain, float *scratch,
                        float *out) {
    const struct samples *samples = response->samples;
    const float *in = samples_plane(samples, channel);
    size_t frames = (size_t)samples->frames;
    if (samples->rate != response->rate) {
        if (soxr_oneshot(samples->rate, response->rate, 1, in, frames, NULL, scratch,
                         response->named.mix.shape.frames, &frames, NULL, NULL, NULL))
            return;
        in = scratch;
        gain *= (float)samples->rate / (float)response->rate;
    }
    for (size_t i = 0; i < frames; i++) out[i] += in[i] * gain;
}

static void prepare(struct job *job) {
    struct response *response = CONTAINER_OF(job, struct response, job);
    struct impulse_response *mix = &response->named.mix;
    size_t frames = mix->shape.frames;
    int given = response->samples->channels, kept = mix->shape.channels;
    float *planes = calloc((kept + 1) * frames, sizeof *planes);
    for (int channel = 0; planes && channel < given; channel++)
        add_channel(response, channel, (float)kept / (float)given, planes + kept * frames,
                    planes + channel % kept * frames);
    convolver_response_fill(mix->spectra, planes);
    free(planes);
    atomic_store(&mix->ready, true);
}

static void finish_preparing(struct job *job) {
    struct response *response = CONTAINER_OF(job, struct response, job);
    response->responses->preparing--;
    impulse_response_release(&response->named.mix);
}

static void destroy(struct impulse_response *mix) {
    struct scene_response *named = CONTAINER_OF(mix, struct scene_response, mix);
    if (named->scene) named->scene->response_bytes -= named->bytes;
    list_remove(&named->in_scene);
    convolver_response_destroy(mix->spectra);
    sound_release(named->sound);
    free(named->path);
    free(CONTAINER_OF(named, struct response, named));
}

static bool check_sound(const struct sound *sound, struct fault *fault) {
    if (sound_state(sound) == SOUND_FAILED) return *fault = *sound_fault(sound), false;
    const struct sound_info *info = sound_info(sound);
    if (info->kind != SOUND_LOADED)
        return fail(fault, FAULT_INVALID,
                    "an impulse response must be a loaded sound, and not a stream or a feed");
    if (info->channels > 2)
        return fail(fault, FAULT_INVALID,
                    "an impulse response is mono or stereo, and this has %d channels",
                    info->channels);
    if (!info->frames) return fail(fault, FAULT_INVALID, "the impulse response is empty");
    return info->frames <= (int64_t)LONGEST_SECONDS * info->rate ||
           fail(fault, FAULT_LIMIT, "an impulse response lasts at most %d s, and this lasts %.7g s",
                LONGEST_SECONDS, (double)info->frames / info->rate);
}

/* With a `path`, it gets a serial number for its `handle`. */
static struct scene_response *create(struct scene *scene, struct sound *sound, uint64_t handle,
                                     const char *path, struct fault *fault) {
    if (!check_sound(sound, fault)) return NULL;
    struct core *core = scene->core;
    const struct samples *samples = sound_samples(sound);
    struct convolver_shape shape = {
        .frames = (int)((samples->frames * core->rate + samples->rate - 1) / samples->rate),
        .channels = MIN(samples->channels, core->channels),
        .block = MIN(core->block, MIX_MAX_SLICE)};
    size_t bytes = convolver_response_bytes(shape);
    if (!effect_list_fits(scene, NULL, (struct inserts){0}, bytes, fault)) return NULL;

    struct responses *responses = responses_of(core);
    struct response *response = malloc(sizeof *response);
    char *own_path = path ? strdup(path) : NULL;
    struct convolver_response *spectra =
        convolver_response_create(shape, mixer_get_options(core->mixer)->simd);
    if (!responses || !response || !spectra || (path && !own_path)) {
        free(response), free(own_path), convolver_response_destroy(spectra);
        return (void)fail_no_memory(fault), NULL;
    }
    *response = (struct response){
        /* One reference is the caller's, and one the job's. */
        .named = {.mix = {.shape = shape, .spectra = spectra, .references = 2, .destroy = destroy},
                  .scene = scene,
                  .sound = sound,
                  .bytes = bytes,
                  .handle = path ? ++responses->last_serial : handle,
                  .path = own_path},
        .responses = responses,
        .samples = samples,
        .rate = core->rate,
        .job = {.run = prepare, .finish = finish_preparing, .owner = scene}};
    sound_retain(sound);
    list_append(&scene->responses, &response->named.in_scene);
    scene->response_bytes += bytes;
    responses->preparing++;
    jobs_submit(&core->jobs, &response->job);
    return &response->named;
}

struct scene_response *response_for_path(struct scene *scene, struct sound *sound, const char *path,
                                         struct fault *fault) {
    struct scene_response *known =
        scene_response_find(scene, &(struct wire_cue_sound){.path = path, .has.path = true});
    if (!known || sound_samples(known->sound) != sound_samples(sound))
        return create(scene, sound, 0, path, fault);
    known->mix.references++;
    return known;
}

bool responses_hold(struct scene *scene, const struct wire_effect *effects, size_t count,
                    struct held_responses *held, struct fault *fault) {
    *held = (struct held_responses){0};
    for (size_t i = 0; i < count; i++) {
        const struct wire_cue_sound *name = &effects[i].sound;
        if (effects[i].type != WIRE_EFFECT_TYPE_CONVOLUTION || !name->has.handle ||
            scene_response_find(scene, name))
            continue;
        struct sound *sound = sound_find(scene, name->handle, fault);
        if (sound && sound_state(sound) == SOUND_LOADING) {
            held->is_loading = true;
            return false;
        }
        struct scene_response *made =
            sound ? create(scene, sound, name->handle, NULL, fault) : NULL;
        if (!made) return fault_prefix(fault, "effects[%zu].sound", i), false;
        held->items[held->count++] = made;
    }
    return true;
}

void responses_release(struct held_responses *held) {
    while (held->count) impulse_response_release(&held->items[--held->count]->mix);
}
