#include "model/voices/emitter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/scene.h"
#include "model/voices/voice.h"

static void abandon(struct object *object) {
    emitter_free(CONTAINER_OF(object, struct emitter, object), 0);
}

const struct object_class emitter_class = {.name = "emitter", .abandon = abandon};

struct emitter *emitter_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &emitter_class, fault);
    return object ? CONTAINER_OF(object, struct emitter, object) : NULL;
}

/* Returns the mixer's mask. */
static property_mask merge_properties(struct emitter *emitter,
                                      const struct wire_emitter_properties *change) {
    const struct emitter_properties given = emitter_properties_from_wire(change);
    property_mask changed = emitter_properties_named(change);
    emitter_properties_copy(&emitter->properties, &given, changed);
    if (change->named.velocity) emitter->keeps_velocity = change->has.velocity;
    if (change->named.velocity || change->named.position)
        emitter->has_velocity = emitter->keeps_velocity;
    if (change->named.position && emitter->keeps_velocity) changed |= EMITTER_VELOCITY;
    return changed;
}

static void apply_scheduled(void *emitter, const void *values) {
    merge_properties(emitter, values);
}

const struct change_class emitter_change_class = {"emitter.set", &wire_emitter_properties_type,
                                                  apply_scheduled};

/* Changes all but the parameters, now or at the time of the batch. */
static bool change_properties(struct emitter *emitter, struct wire_emitter_properties change,
                              float fade) {
    struct core *core = emitter->object.scene->core;
    uint64_t at = core_at(core, AT_ONCE);
    bool is_later = scheduled_is_later(core, at);
    change.parameters = wire_emitter_properties_defaults.parameters;
    change.named.parameters = false;
    struct emitter staged = *emitter;
    struct wire_emitter_properties earlier = {0};
    if (is_later) scheduled_overlay(core, &emitter_change_class, emitter, &earlier);
    merge_properties(&staged, &earlier);
    property_mask changed = merge_properties(&staged, &change);
    if (!changed) return true;
    struct scheduled_change *scheduled =
        is_later ? scheduled_add(core, &emitter_change_class, emitter, &change, &change, 0, at)
                 : NULL;
    if ((is_later && !scheduled) ||
        !command_set_emitter(emitter->mix, &staged.properties, changed, fade, at))
        return scheduled_remove(core, scheduled), false;
    if (!is_later) *emitter = staged;
    return true;
}

static void discard(struct emitter *emitter) {
    if (emitter->mix) command_free_emitter(emitter->mix);
    object_remove(&emitter->object);
    free(emitter->parameters);
    free(emitter);
}

struct emitter *emitter_create(const struct object_terms *terms,
                               const struct wire_emitter_properties *given, struct fault *fault) {
    int64_t most = terms->scene->core->settings->limits.emitters;
    if (terms->scene->emitter_count >= most) {
        fault_format(fault, FAULT_LIMIT, "a scene has at most %" PRId64 " emitters (emitters)",
                     most);
        return NULL;
    }
    struct emitter *emitter = calloc(1, sizeof *emitter);
    if (!emitter) return (void)fail_no_memory(fault), NULL;
    list_init(&emitter->voices);
    merge_properties(emitter, given);
    emitter->mix = command_create_emitter(terms->scene->mix, &emitter->properties);
    bool good = (emitter->mix || fail_no_memory(fault)) &&
                parameters_merge(NULL, PARAMETER_CHANGE(given), &emitter->parameters, fault) &&
                object_add(&emitter->object, &emitter_class, terms, fault);
    if (!good) {
        discard(emitter);
        return NULL;
    }
    terms->scene->emitter_count++;
    return emitter;
}

bool emitter_set(struct emitter *emitter, const struct wire_emitter_properties *change, float fade,
                 struct fault *fault) {
    struct scene *scene = emitter->object.scene;
    struct parameters *parameters;
    if (!scene_may_schedule(scene, AT_ONCE, 0, fault) ||
        !parameters_merge(emitter->parameters, PARAMETER_CHANGE(change), &parameters, fault))
        return false;
    if (!change_properties(emitter, *change, fade)) {
        parameters_discard(parameters, emitter->parameters);
        return fail_no_memory(fault);
    }

    if (!parameters_replace(&emitter->parameters, parameters)) return true;
    LIST_EACH(link, &emitter->voices) {
        struct voice *layer = CONTAINER_OF(link, struct voice, in_emitter);
        if (layer == voice_sounding_layer(layer->first_layer))
            voice_notify_parameters(layer->first_layer, fade);
    }
    return true;
}

void emitter_free(struct emitter *emitter, float fade) {
    LIST_EACH(link, &emitter->voices) {
        voice_leave_emitter(CONTAINER_OF(link, struct voice, in_emitter), fade);
    }
    scheduled_cancel(emitter->object.scene->core, &emitter_change_class, emitter);
    emitter->object.scene->emitter_count--;
    discard(emitter);
}

struct wire_emitter_properties emitter_report(const struct emitter *emitter) {
    struct wire_emitter_properties report = emitter_properties_to_wire(&emitter->properties);
    PARAMETERS_REPORT(&report, emitter->parameters);
    report.has.velocity = emitter->has_velocity;
    return report;
}
