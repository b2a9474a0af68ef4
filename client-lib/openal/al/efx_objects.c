#include "al/efx_objects.h"

#include "al/efx_parameters.h"
#include "al/lifetimes.h"
#include "link/buses.h"
#include "link/link.h"

enum { MOST_SLOTS = 32 }; /* the default of the daemon's limit bus_effects */

static const struct efx_type *find_type(const struct efx_type *types, ALenum key) {
    while (types->name && types->key != key) types++;
    return types->name ? types : NULL;
}

/* AL_FILTER_TYPE has the value of AL_EFFECT_TYPE. */
static ALenum set_setting(struct efx_object *object, const struct efx_type *types, ALenum key,
                          struct values values) {
    if (!object) return AL_INVALID_NAME;
    struct settings *settings = &object->settings;
    if (key != AL_EFFECT_TYPE)
        return property_set(property_find(find_type(types, settings->type)->parameters, key),
                            settings, values, &(bool){false});
    if (values.type != VALUE_INT) return AL_INVALID_ENUM;
    const struct efx_type *type = find_type(types, (ALenum)value_at(values, 0));
    if (!type) return AL_INVALID_VALUE;
    settings->type = type->key;
    properties_init(type->parameters, settings);
    return AL_NO_ERROR;
}

static ALenum get_setting(const struct efx_object *object, const struct efx_type *types, ALenum key,
                          struct values values) {
    if (!object) return AL_INVALID_NAME;
    const struct settings *settings = &object->settings;
    if (key == AL_EFFECT_TYPE) return values_give(values, VALUE_INT, settings->type);
    return property_get(property_find(find_type(types, settings->type)->parameters, key), settings,
                        values);
}

#define EFX_OBJECT(Noun, noun)                                                                     \
    static struct names *noun##s_of(struct context *context) {                                     \
        return &context->device->noun##s;                                                          \
    }                                                                                              \
    static ALenum set_##noun(struct context *context, ALuint name, ALenum key,                     \
                             struct values values) {                                               \
        return set_setting(names_find(noun##s_of(context), name), noun##_types, key, values);      \
    }                                                                                              \
    static ALenum get_##noun(struct context *context, ALuint name, ALenum key,                     \
                             struct values values) {                                               \
        return get_setting(names_find(noun##s_of(context), name), noun##_types, key, values);      \
    }                                                                                              \
    static const struct kind noun##_kind = {sizeof(struct efx_object), .has_null = true,           \
                                            .names = noun##s_of};                                  \
    LIFETIME(Noun, noun##_kind)                                                                    \
    ACCESSORS(Noun, NAMED, set_##noun, get_##noun)

EFX_OBJECT(Effect, effect)
EFX_OBJECT(Filter, filter)

struct band_gains filter_gains(const struct efx_object *filter) {
    if (!filter || filter->settings.type == AL_FILTER_NULL) return (struct band_gains){1, 1, 1};
    const float *values = filter->settings.values;
    switch (filter->settings.type) {
    case AL_FILTER_LOWPASS:
        return (struct band_gains){values[AL_LOWPASS_GAIN], 1, values[AL_LOWPASS_GAINHF]};
    case AL_FILTER_HIGHPASS:
        return (struct band_gains){values[AL_HIGHPASS_GAIN], values[AL_HIGHPASS_GAINLF], 1};
    default:
        return (struct band_gains){values[AL_BANDPASS_GAIN], values[AL_BANDPASS_GAINLF],
                                   values[AL_BANDPASS_GAINHF]};
    }
}

const struct property slot_properties[] = {
    NUMBER(AL_EFFECTSLOT_GAIN, slot, gain, 0, 1, 1, 0),
    CHOICE(AL_EFFECTSLOT_AUXILIARY_SEND_AUTO, slot, send_auto, 1, 1, 0),
    {0},
};

static struct names *slots_of(struct context *context) {
    return &context->slots;
}

static uint32_t most_slots(const struct context *context) {
    (void)context;
    return MOST_SLOTS;
}

static void init_slot(struct context *context, void *slot) {
    (void)context;
    properties_init(slot_properties, slot);
}

static bool slot_is_in_use(const void *slot) {
    return ((const struct slot *)slot)->users > 0;
}

static void end_slot(struct context *context, void *slot) {
    link_update(context); /* the last sends to it end first */
    bus_free(context->link.client, slot);
}

static const struct kind slot_kind = {sizeof(struct slot),         .names = slots_of,
                                      .most = most_slots,          .init = init_slot,
                                      .is_in_use = slot_is_in_use, .end = end_slot};
LIFETIME(AuxiliaryEffectSlot, slot_kind)

/* Copies the effect, so that later changes to it do not reach the slot. */
static ALenum load_effect(struct context *context, struct slot *slot, struct values values) {
    if (values.type != VALUE_INT) return AL_INVALID_ENUM;
    ALuint name = *(const ALuint *)values.data;
    const struct efx_object *effect = names_find(effects_of(context), name);
    if (name && !effect) return AL_INVALID_VALUE;
    slot->effect_name = name;
    slot->effect = effect ? effect->settings : (struct settings){0};
    slot->is_changed = true;
    return AL_NO_ERROR;
}

static ALenum set_slot(struct context *context, ALuint name, ALenum key, struct values values) {
    struct slot *slot = names_find(&context->slots, name);
    if (!slot) return AL_INVALID_NAME;
    ALenum error = key == AL_EFFECTSLOT_EFFECT ? load_effect(context, slot, values)
                                               : property_set(property_find(slot_properties, key),
                                                              slot, values, &slot->is_changed);
    context->slots_are_changed |= slot->is_changed;
    return error;
}

static ALenum get_slot(struct context *context, ALuint name, ALenum key, struct values values) {
    const struct slot *slot = names_find(&context->slots, name);
    if (!slot) return AL_INVALID_NAME;
    if (key == AL_EFFECTSLOT_EFFECT) return values_give(values, VALUE_INT, slot->effect_name);
    return property_get(property_find(slot_properties, key), slot, values);
}

ACCESSORS(AuxiliaryEffectSlot, NAMED, set_slot, get_slot)
