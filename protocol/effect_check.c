#include "protocol/effect_check.h"

/* A type takes the keys that have their `has` here. */
static const struct wire_effect usual[] = {
    [WIRE_EFFECT_TYPE_EQ] = {.shape = WIRE_EQ_SHAPE_PEAK,
                             .frequency = 1000,
                             .q = 0.707f,
                             .has = {.shape = true, .frequency = true, .gain_db = true, .q = true}},
    [WIRE_EFFECT_TYPE_COMPRESSOR] = {.threshold_db = -20,
                                     .ratio = 4,
                                     .attack = 0.01f,
                                     .release = 0.1f,
                                     .has = {.threshold_db = true,
                                             .ratio = true,
                                             .attack = true,
                                             .release = true,
                                             .knee_db = true,
                                             .makeup_db = true,
                                             .sidechain = true}},
    [WIRE_EFFECT_TYPE_DRIVE] = {.amount = 0.5f, .wet = 1, .has = {.amount = true, .wet = true}},
    [WIRE_EFFECT_TYPE_CHORUS] = {.delay = 0.015f,
                                 .depth = 0.2f,
                                 .rate = 0.8f,
                                 .phase = 90,
                                 .waveform = WIRE_WAVEFORM_SINE,
                                 .wet = 0.5f,
                                 .has = {.delay = true,
                                         .depth = true,
                                         .rate = true,
                                         .feedback = true,
                                         .phase = true,
                                         .waveform = true,
                                         .wet = true}},
    [WIRE_EFFECT_TYPE_CONVOLUTION] = {.wet = 1, .has = {.sound = true, .wet = true, .dry = true}},
};

void effect_fill_defaults(struct wire_effect *effect) {
    const struct wire_effect *defaults = &usual[effect->type];
    for (size_t i = 0; i < wire_effect_type.count; i++) {
        const struct wire_field *key = &wire_effect_type.fields[i];
        bool has_default = key->type->kind == WIRE_TYPE_FLOAT || key->type->kind == WIRE_TYPE_ENUM;
        if (!has_default || wire_field_has(key, effect) || !wire_field_has(key, defaults)) continue;
        memcpy((char *)effect + key->offset, wire_field_value(key, defaults), key->type->size);
        ((bool *)effect)[key->has_offset] = true;
    }
}

void effects_check(const struct wire_effect *effects, size_t count, const char *owner,
                   const char *where, struct findings *findings) {
    for (size_t index = 0; index < count; index++) {
        const struct wire_effect *effect = &effects[index];
        if (!effect->has.type) continue; /* a bank's reader has reported that, and carried on */
        for (size_t i = 0; i < wire_effect_type.count; i++) {
            const struct wire_field *key = &wire_effect_type.fields[i];
            if (!key->required && wire_field_has(key, effect) &&
                !wire_field_has(key, &usual[effect->type]))
                findings_add(findings, "%seffects[%zu].%s is no key of the type \"%s\"", where,
                             index, key->name, wire_effect_type_names[effect->type]);
        }
        if (effect->type == WIRE_EFFECT_TYPE_CONVOLUTION && !effect->has.sound)
            findings_add(findings, "%seffects[%zu].sound is required for a convolution", where,
                         index);
        if (owner && effect->has.sidechain && !strcmp(effect->sidechain, owner))
            findings_add(findings,
                         "%seffects[%zu].sidechain: bus \"%s\" cannot be its own side chain; with "
                         "none, a compressor listens to its own input",
                         where, index, owner);
    }
}
