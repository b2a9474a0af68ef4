#include "al/context_state.h"

#include "link/link.h"
#include "state/registry.h"
#include "state/source.h"

enum { IN_SCENE, IN_POSE };

const struct property listener_properties[] = {
    VECTOR(AL_POSITION, listener, position, 3, IN_POSE),
    VECTOR(AL_VELOCITY, listener, velocity, 3, IN_POSE),
    VECTOR(AL_ORIENTATION, listener, orientation, 6, IN_POSE),
    NUMBER(AL_GAIN, listener, gain, 0, FLT_MAX, 1, IN_SCENE),
    NUMBER(AL_METERS_PER_UNIT, listener, meters_per_unit, FLT_MIN, FLT_MAX, 1, IN_SCENE),
    {0},
};

void context_state_init(struct context *context) {
    properties_init(listener_properties, &context->listener);
    context->listener.orientation[0].z = -1;
    context->listener.orientation[1].y = 1;
    context->doppler_factor = context->doppler_velocity = 1;
    context->speed_of_sound = 343.3f;
    context->distance_model = AL_INVERSE_DISTANCE_CLAMPED;
}

static ALenum set_listener(struct context *context, ALuint unused, ALenum key,
                           struct values values) {
    (void)unused;
    const struct property *property = property_find(listener_properties, key);
    bool *changed = property && property->changes == IN_POSE ? &context->listener_is_changed
                                                             : &context->scene_is_changed;
    return property_set(property, &context->listener, values, changed);
}

static ALenum get_listener(struct context *context, ALuint unused, ALenum key,
                           struct values values) {
    (void)unused;
    return property_get(property_find(listener_properties, key), &context->listener, values);
}

ACCESSORS(Listener, UNNAMED, set_listener, get_listener)
TRIPLE_ACCESSORS(Listener, UNNAMED, set_listener, get_listener)

static ALenum set_number(struct context *context, float *number, float value, float least) {
    if (!(value >= least && value <= FLT_MAX)) return AL_INVALID_VALUE;
    context->scene_is_changed |= *number != value;
    *number = value;
    return AL_NO_ERROR;
}

void alDopplerFactor(ALfloat value) {
    WITH_CONTEXT(set_number(context, &context->doppler_factor, value, 0));
}

void alDopplerVelocity(ALfloat value) {
    WITH_CONTEXT(set_number(context, &context->doppler_velocity, value, 0));
}

void alSpeedOfSound(ALfloat value) {
    WITH_CONTEXT(set_number(context, &context->speed_of_sound, value, FLT_MIN));
}

static ALenum set_model(struct context *context, ALenum model) {
    if (!is_distance_model(model)) return AL_INVALID_VALUE;
    if (context->distance_model != model) source_mark_all(context, CHANGED_SETTINGS);
    context->distance_model = model;
    return AL_NO_ERROR;
}

void alDistanceModel(ALenum model) {
    WITH_CONTEXT(set_model(context, model));
}

static ALenum set_capability(struct context *context, ALenum capability, bool is_on) {
    if (capability != AL_SOURCE_DISTANCE_MODEL) return AL_INVALID_ENUM;
    context->sources_choose_model = is_on;
    source_mark_all(context, CHANGED_SETTINGS);
    return AL_NO_ERROR;
}

void alEnable(ALenum capability) {
    WITH_CONTEXT(set_capability(context, capability, true));
}

void alDisable(ALenum capability) {
    WITH_CONTEXT(set_capability(context, capability, false));
}

ALboolean alIsEnabled(ALenum capability) {
    ALboolean is_on = AL_FALSE;
    WITH_CONTEXT(capability == AL_SOURCE_DISTANCE_MODEL
                     ? values_give((struct values){VALUE_BOOLEAN, 1, &is_on}, VALUE_BOOLEAN,
                                   context->sources_choose_model)
                     : AL_INVALID_ENUM);
    return is_on;
}

ALenum context_defer(struct context *context, bool defers) {
    if (context->is_deferring == defers) return AL_NO_ERROR;
    context->is_deferring = false;
    link_update(context);
    context->is_deferring = defers;
    return AL_NO_ERROR;
}

void alDeferUpdatesSOFT(void) {
    WITH_CONTEXT(context_defer(context, true));
}

void alProcessUpdatesSOFT(void) {
    WITH_CONTEXT(context_defer(context, false));
}

static ALenum get(const struct context *context, ALuint unused, ALenum key, struct values values) {
    (void)unused;
    switch (key) {
    case AL_DOPPLER_FACTOR: return values_give(values, values.type, context->doppler_factor);
    case AL_DOPPLER_VELOCITY: return values_give(values, values.type, context->doppler_velocity);
    case AL_SPEED_OF_SOUND: return values_give(values, values.type, context->speed_of_sound);
    case AL_DISTANCE_MODEL: return values_give(values, values.type, context->distance_model);
    case AL_DEFERRED_UPDATES_SOFT: return values_give(values, values.type, context->is_deferring);
    case AL_NUM_RESAMPLERS_SOFT: return values_give(values, values.type, 1);
    case AL_DEFAULT_RESAMPLER_SOFT: return values_give(values, values.type, 0);
    default: return AL_INVALID_ENUM;
    }
}

#define GETTERS(word, ctype, type)                                                                 \
    void alGet##word##v(ALenum key, ctype values[]) {                                              \
        ACCESS(get, 0, type, 0, values);                                                           \
    }                                                                                              \
    ctype alGet##word(ALenum key) {                                                                \
        ctype value = 0;                                                                           \
        alGet##word##v(key, &value);                                                               \
        return value;                                                                              \
    }

GETTERS(Boolean, ALboolean, VALUE_BOOLEAN)
GETTERS(Integer, ALint, VALUE_INT)
GETTERS(Float, ALfloat, VALUE_FLOAT)
GETTERS(Double, ALdouble, VALUE_DOUBLE)

ALenum alGetError(void) {
    registry_lock();
    struct context *context = registry_current();
    ALenum error = context ? context->error : AL_INVALID_OPERATION;
    if (context) context->error = AL_NO_ERROR;
    registry_unlock();
    return error;
}
