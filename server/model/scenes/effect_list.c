#include "model/scenes/effect_list.h"

#include <inttypes.h>
#include <stdio.h>

#include "mix/readback.h"
#include "model/core/core.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "protocol/effect_check.h"

_Static_assert((int)WIRE_EFFECT_TYPE_CONVOLUTION == (int)INSERT_CONVOLUTION &&
                   (int)WIRE_EQ_SHAPE_NOTCH == (int)EQ_NOTCH,
               "the mixer numbers types and shapes as the schema does");

struct scene_response *scene_response_find(const struct scene *scene,
                                           const struct wire_cue_sound *name) {
    struct scene_response *found = NULL; /* the newest */
    LIST_EACH(link, &scene->responses) {
        struct scene_response *response = CONTAINER_OF(link, struct scene_response, in_scene);
        if (name->has.path != (response->path != NULL)) continue;
        if (name->handle || !response->path ? name->handle == response->handle
                                            : !strcmp(name->path, response->path))
            found = response;
    }
    return found;
}

void scene_responses_forget(struct scene *scene) {
    LIST_EACH(link, &scene->responses) {
        CONTAINER_OF(link, struct scene_response, in_scene)->scene = NULL;
        list_remove(link);
    }
}

bool effect_list_fits(const struct scene *scene, const struct mix_bus *bus, struct inserts list,
                      size_t more, struct fault *fault) {
    if (!list.count && !more) return true;
    int64_t most = scene->core->settings->limits.effect_bytes;
    size_t bytes = inserts_bytes_after(scene->mix, bus, list, core_at(scene->core, AT_ONCE));
    return (int64_t)(bytes + scene->response_bytes + more) <= most ||
           fail(fault, FAULT_LIMIT,
                "a scene's effects take at most %" PRId64 " bytes (effect_bytes)", most);
}

static bool find_sidechain(const struct scene *scene, const struct bus *bus, const char *name,
                           struct insert_settings *insert, struct fault *fault) {
    struct bus *source = bus_find(scene, name, fault);
    if (!source) return false;
    if (bus && bus_is_under(bus->parent, source))
        return fail(fault, FAULT_INVALID,
                    "bus \"%s\" lies under bus \"%s\", so the side chain would feed itself",
                    bus->name, name);
    source->is_sidechain = true;
    insert->sidechain = source->mix;
    return true;
}

static struct insert_settings plain_values(struct wire_effect effect) {
    effect_fill_defaults(&effect);
    return (struct insert_settings){
        .type = (enum insert_type)effect.type,
        .wet = effect.wet,
        .shape = (enum eq_shape)effect.shape,
        .frequency = effect.frequency,
        .gain_db = effect.gain_db,
        .q = effect.q,
        .threshold_db = effect.threshold_db,
        .ratio = effect.ratio,
        .attack = effect.attack,
        .release = effect.release,
        .knee_db = effect.knee_db,
        .makeup_db = effect.makeup_db,
        .amount = effect.amount,
        .delay = effect.delay,
        .depth = effect.depth,
        .rate = effect.rate,
        .feedback = effect.feedback,
        .phase = effect.phase,
        .triangle = effect.waveform == WIRE_WAVEFORM_TRIANGLE,
        .dry = effect.dry,
    };
}

bool effect_list_convert(const struct scene *scene, const struct bus *bus,
                         const struct wire_effect *effects, size_t count,
                         struct insert_settings inserts[MOST_INSERTS], struct fault *fault) {
    struct fault first = {0};
    struct findings findings = {findings_keep_first, &first, 0};
    effects_check(effects, count, bus ? bus->name : NULL, "", &findings);
    if (findings.count) return *fault = first, false;
    for (size_t i = 0; i < count; i++) {
        const struct wire_effect *effect = &effects[i];
        inserts[i] = plain_values(*effect);
        if (effect->has.sidechain &&
            !find_sidechain(scene, bus, effect->sidechain, &inserts[i], fault))
            return fault_prefix(fault, "effects[%zu].sidechain", i), false;
        if (!effect->has.sound) continue;
        struct scene_response *response = scene_response_find(scene, &effect->sound);
        if (!response)
            return fail(fault, FAULT_INVALID,
                        "effects[%zu].sound must be a handle; only a bank takes a path", i);
        inserts[i].response = &response->mix;
    }
    return effect_list_fits(scene, bus ? bus->mix : mix_scene_root(scene->mix),
                            (struct inserts){inserts, (int)count}, 0, fault);
}

void effect_list_settle(const struct scene *scene, const struct wire_effect *effects,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct wire_effect *effect = (struct wire_effect *)&effects[i];
        effect_fill_defaults(effect);
        if (!effect->has.sidechain || bus_find(scene, effect->sidechain, NULL)) continue;
        effect->has.sidechain = false;
        effect->ratio = 1;
    }
}

static bool effects_are_equal(struct wire_effect a, struct wire_effect b) {
    effect_fill_defaults(&a), effect_fill_defaults(&b);
    /* The serial number stands for a path. */
    if (a.sound.handle != b.sound.handle || a.sound.has.path != b.sound.has.path) return false;
    for (size_t i = 0; i < wire_effect_type.count; i++) {
        const struct wire_field *key = &wire_effect_type.fields[i];
        if (wire_field_has(key, &a) != wire_field_has(key, &b) ||
            (key->type->kind != WIRE_TYPE_ONE_OF &&
             memcmp(wire_field_value(key, &a), wire_field_value(key, &b), key->type->size) != 0))
            return false;
    }
    return true;
}

bool effect_lists_are_equal(const struct wire_effect *a, size_t a_count,
                            const struct wire_effect *b, size_t b_count) {
    for (size_t i = 0; a_count == b_count && i < a_count; i++)
        if (!effects_are_equal(a[i], b[i])) return false;
    return a_count == b_count;
}

void effect_list_describe(const struct wire_effect *effects, size_t count, char *text,
                          size_t size) {
    *text = '\0';
    for (size_t i = 0; i < count; i++) {
        const struct wire_effect *effect = &effects[i];
        char gain[32] = "", details[96] = "";
        if (effect->shape <= WIRE_EQ_SHAPE_HIGH_SHELF)
            snprintf(gain, sizeof gain, " of %+.3g dB", effect->gain_db);
        if (effect->type == WIRE_EFFECT_TYPE_EQ)
            snprintf(details, sizeof details, " (%s%s at %.0f Hz)",
                     wire_eq_shape_names[effect->shape], gain, effect->frequency);
        if (effect->has.sidechain)
            snprintf(details, sizeof details, " (listening to bus \"%s\")", effect->sidechain);
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s%s", i ? ", " : "",
                 wire_effect_type_names[effect->type], details);
    }
}
