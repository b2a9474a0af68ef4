/* cue.*. */
#include <stdlib.h>

#include "api/call.h"
#include "model/cues/bank.h"
#include "model/cues/cues.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "protocol/cue_check.h"

static bool find_sounds(const struct scene *scene, const struct wire_cue *recipe,
                        struct sound **sounds, struct fault *fault) {
    for (size_t number = 0; number <= recipe->layers.count; number++) {
        const struct wire_cue_layer *layer = cue_layer(recipe, number);
        if (layer->properties.has.bus && !bus_find(scene, layer->properties.bus, fault))
            return false;
        for (size_t index = 0; index < layer->sounds.count; index++)
            if (!(*sounds++ = sound_find(scene, layer->sounds.items[index].handle, fault)))
                return false;
    }
    return true;
}

static bool define(struct call *call, const struct wire_cue_define *params, struct fault *fault) {
    struct findings findings = {findings_keep_first, fault, 0};
    if (!*params->name) findings_add(&findings, "name must not be empty");
    cue_check(&params->cue, "", false, &findings);
    if (findings.count) return false;
    struct sound **sounds =
        wire_arena_alloc(call->arena, cue_sound_count(&params->cue) * sizeof(struct sound *));
    if (!sounds) return fail_no_memory(fault);
    if (!find_sounds(call->scene, &params->cue, sounds, fault) ||
        !cues_reserve(call->scene, !cues_find(call->scene, params->name), 0, fault))
        return false;
    struct cue *cue = cue_create(call->core, params->name, &params->cue, sounds);
    if (!cue) return fail_no_memory(fault);
    cues_put(call->scene, cue);
    return true;
}

void api_cue_define(struct call *call, const struct wire_cue_define *params) {
    struct fault fault = {0};
    call_answer(call, define(call, params, &fault), NULL, &fault);
}

void api_cue_play(struct call *call, const struct wire_cue_play *params) {
    struct cue *cue = cues_find(call->scene, params->name);
    if (!cue && !call->batch && banks_are_loading(call->scene)) {
        call_retry_later(call);
        return;
    }
    struct fault fault;
    struct voice_request request = voice_request_from(&params->start, call->client, call->scene);
    const struct voice *voice =
        cue ? cue_play(cue, request, &params->properties, &params->start, &fault) : NULL;
    if (voice) {
        call_reply(call, &(struct wire_cue_play_result){.handle = voice->object.handle});
        return;
    }
    if (!cue) fault_format(&fault, FAULT_NOT_FOUND, "there is no cue \"%s\"", params->name);
    call_fail(call, &fault);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct wire_cue_state *)a)->name,
                  ((const struct wire_cue_state *)b)->name);
}

void api_cue_list(struct call *call, const struct wire_cue_list *params) {
    (void)params;
    const struct cues *cues = call->scene->cues;
    size_t count = cues ? table_count(&cues->all) : 0;
    struct wire_cue_state *states = call_allocate(call, count * sizeof *states);
    if (!states) return;
    const struct cue *cue = NULL;
    for (size_t index = 0; index < count; index++) {
        cue = cues_next(call->scene, cue);
        states[index] =
            (struct wire_cue_state){.sounds = (int64_t)cue_sound_count(cue->recipe),
                                    .layers = cue_layer_count(cue),
                                    .instances = cue->instance_count,
                                    .bank = cue->defined_by ? cue->defined_by->path : NULL,
                                    .has.bank = cue->defined_by};
        memcpy(states[index].name, cue->name, sizeof cue->name);
    }
    qsort(states, count, sizeof *states, compare_names);
    call_reply(call, &(struct wire_cue_list_result){.cues = {states, count}});
}
