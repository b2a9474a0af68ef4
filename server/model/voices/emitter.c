#include "model/voices/emitter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/property_conversions.h"
#include "model/scenes/scene.h"
#include "model/voices/voice.h"

enum { MAX_PARAMETERS = 64 };

_Static_assert(sizeof(struct emitter_parameter) ==
                   sizeof *wire_emitter_properties_defaults.parameters.items,
               "parameters are reported in place");

static void abandon(struct object *object) {
    emitter_free(CONTAINER_OF(object, struct emitter, object), 0);
}

const struct object_class emitter_class = {.name = "emitter", .abandon = abandon};

struct emitter *emitter_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &emitter_class, fault);
    return object ? CONTAINER_OF(object, struct emitter, object) : NULL;
}

static size_t parameter_index(const struct emitter *emitter, const char *name) {
    size_t i = 0;
    while (i < emitter->parameter_count && strcmp(emitter->parameters[i].name, name) != 0) i++;
    return i;
}

const float *emitter_parameter(const struct emitter *emitter, const char *name) {
    size_t i = parameter_index(emitter, name);
    return i < emitter->parameter_count ? &emitter->parameters[i].value : NULL;
}

/* Checks the limit and allocates, so that merge_parameters() cannot fail. */
static bool reserve_parameters(struct emitter *emitter,
                               const struct wire_emitter_properties *change, struct fault *fault) {
    size_t added = 0, removed = 0;
    for (size_t i = 0; i < change->parameters.count; i++) {
        bool known = emitter_parameter(emitter, change->parameters.items[i].key) != NULL;
        added += change->parameters.items[i].has && !known;
        removed += !change->parameters.items[i].has && known;
    }
    if (!added) return true;
    size_t capacity = emitter->parameter_count + added;
    if (capacity - removed > MAX_PARAMETERS)
        return fail(fault, FAULT_LIMIT, "an emitter has at most %d parameters", MAX_PARAMETERS);
    struct emitter_parameter *grown = realloc(emitter->parameters, capacity * sizeof *grown);
    if (!grown) return fail_no_memory(fault);
    emitter->parameters = grown;
    return true;
}

static void merge_parameters(struct emitter *emitter,
                             const struct wire_emitter_properties *change) {
    if (change->named.parameters && !change->has.parameters) emitter->parameter_count = 0;
    for (size_t i = 0; i < change->parameters.count; i++) {
        size_t index = parameter_index(emitter, change->parameters.items[i].key);
        bool known = index < emitter->parameter_count;
        if (change->parameters.items[i].has) {
            memcpy(&emitter->parameters[index], &change->parameters.items[i],
                   sizeof *emitter->parameters);
            emitter->parameter_count += !known;
        } else if (known) {
            emitter->parameters[index] = emitter->parameters[--emitter->parameter_count];
        }
    }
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
static bool change_properties(struct emitter *emitter, struct wire_emitter_properties change) {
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
        !command_set_emitter(emitter->mix, &staged.properties, changed, at))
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
                reserve_parameters(emitter, given, fault) &&
                object_add(&emitter->object, &emitter_class, terms, fault);
    if (!good) {
        discard(emitter);
        return NULL;
    }
    merge_parameters(emitter, given);
    terms->scene->emitter_count++;
    return emitter;
}

bool emitter_set(struct emitter *emitter, const struct wire_emitter_properties *change, float fade,
                 struct fault *fault) {
    struct scene *scene = emitter->object.scene;
    if (!scene_may_schedule(scene, AT_ONCE, 0, fault) ||
        !reserve_parameters(emitter, change, fault))
        return false;
    if (!change_properties(emitter, *change)) return fail_no_memory(fault);

    if (!change->named.parameters) return true;
    merge_parameters(emitter, change);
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
    report.parameters.items = (const void *)emitter->parameters;
    report.parameters.count = emitter->parameter_count;
    report.has.parameters = true;
    report.has.velocity = emitter->has_velocity;
    return report;
}
