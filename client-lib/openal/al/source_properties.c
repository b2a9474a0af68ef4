#include "al/source_properties.h"

#include <math.h>

#include "al/context_state.h"
#include "al/efx_objects.h"
#include "al/lifetimes.h"
#include "al/playback.h"
#include "link/voices.h"
#include "state/source.h"

#define SETTING(key, member, high, initial)                                                        \
    {                                                                                              \
#key, key, ANY_NUMBER, 1, offsetof(struct source, member), 0, high, initial, false,        \
            CHANGED_SETTINGS                                                                       \
    }

/* What games set in each frame comes first. */
const struct property source_properties[] = {
    VECTOR(AL_POSITION, source, position, 3, CHANGED_POSITION),
    VECTOR(AL_VELOCITY, source, velocity, 3, CHANGED_VELOCITY),
    VECTOR(AL_DIRECTION, source, direction, 3, CHANGED_DIRECTION),
    SETTING(AL_GAIN, gain, FLT_MAX, 1),
    SETTING(AL_PITCH, pitch, FLT_MAX, 1),
    SETTING(AL_MIN_GAIN, min_gain, FLT_MAX, 0),
    SETTING(AL_MAX_GAIN, max_gain, FLT_MAX, 1),
    SETTING(AL_REFERENCE_DISTANCE, reference_distance, FLT_MAX, 1),
    SETTING(AL_MAX_DISTANCE, max_distance, INFINITY, FLT_MAX),
    SETTING(AL_ROLLOFF_FACTOR, rolloff, FLT_MAX, 1),
    SETTING(AL_CONE_INNER_ANGLE, cone_inner, 360, 360),
    SETTING(AL_CONE_OUTER_ANGLE, cone_outer, 360, 360),
    SETTING(AL_CONE_OUTER_GAIN, cone_gain, 1, 0),
    SETTING(AL_DOPPLER_FACTOR, doppler, 1, 1),
    SETTING(AL_DISTANCE_MODEL, distance_model, FLT_MAX, AL_INVERSE_DISTANCE_CLAMPED),
    SETTING(AL_CONE_OUTER_GAINHF, cone_gain_high, 1, 1),
    SETTING(AL_AIR_ABSORPTION_FACTOR, air_absorption, AL_MAX_AIR_ABSORPTION_FACTOR, 0),
    SETTING(AL_ROOM_ROLLOFF_FACTOR, room_rolloff, AL_MAX_ROOM_ROLLOFF_FACTOR, 0),
    CHOICE(AL_LOOPING, source, looping, 1, 0, CHANGED_SETTINGS),
    CHOICE(AL_SOURCE_RELATIVE, source, relative, 1, 0, CHANGED_SETTINGS),
    CHOICE(AL_DIRECT_FILTER_GAINHF_AUTO, source, direct_high_auto, 1, 1, CHANGED_SETTINGS),
    CHOICE(AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, source, send_gain_auto, 1, 1, CHANGED_SETTINGS),
    CHOICE(AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO, source, send_high_auto, 1, 1, CHANGED_SETTINGS),
    CHOICE(AL_SOURCE_SPATIALIZE_SOFT, source, spatialize, 2, AL_AUTO_SOFT, CHANGED_SETTINGS),
    CHOICE(AL_DIRECT_CHANNELS_SOFT, source, direct_channels, 1, 0, CHANGED_SETTINGS),
    CHOICE(AL_SOURCE_RESAMPLER_SOFT, source, resampler, 0, 0, CHANGED_SETTINGS),
    {0},
};

static struct names *sources_of(struct context *context) {
    return &context->sources;
}

static uint32_t most(const struct context *context) {
    return context->device->attributes.mono_sources + context->device->attributes.stereo_sources;
}

static void init(struct context *context, void *object) {
    (void)context;
    struct source *source = object;
    properties_init(source_properties, source);
    source->direct = filter_gains(NULL);
    source->state = AL_INITIAL;
    source->type = AL_UNDETERMINED;
}

static void end(struct context *context, void *object) {
    source_unmark(object);
    voice_stop(context, object);
    source_detach(object);
}

static const struct kind kind = {sizeof(struct source), .names = sources_of, .most = most,
                                 .init = init, .end = end};
LIFETIME(Source, kind)

/* Copies the filter, so that later changes to it do not reach the source. */
static ALenum set_filter(struct context *context, struct source *source, struct band_gains *gains,
                         ALuint name) {
    const struct efx_object *filter = names_find(&context->device->filters, name);
    if (name && !filter) return AL_INVALID_VALUE;
    *gains = filter_gains(filter);
    source_mark(context, source, CHANGED_SETTINGS);
    return AL_NO_ERROR;
}

static ALenum set_send(struct context *context, struct source *source, const ALint values[3]) {
    struct slot *slot = names_find(&context->slots, values[0]);
    if ((values[0] && !slot) || values[1] < 0 || values[1] >= context->device->attributes.sends)
        return AL_INVALID_VALUE;
    struct send *send = &source->sends[values[1]];
    ALenum error = set_filter(context, source, &send->filter, values[2]);
    if (error) return error;
    if (send->slot) send->slot->users--;
    if (slot) slot->users++;
    send->slot = slot;
    return AL_NO_ERROR;
}

static ALenum set_from_table(struct context *context, struct source *source, ALenum key,
                             struct values values) {
    const struct property *property = property_find(source_properties, key);
    bool differs = false;
    ALenum error = property_set(property, source, values, &differs);
    if (differs && source_is_active(source)) source_mark(context, source, property->changes);
    return error;
}

static ALenum set(struct context *context, ALuint name, ALenum key, struct values values) {
    struct source *source = names_find(&context->sources, name);
    if (!source) return AL_INVALID_NAME;
    const ALint *integers = values.data;
    switch (key) {
    case AL_BUFFER:
        if (!values_fit(values, VALUE_INT, 1)) return AL_INVALID_ENUM;
        return playback_set_buffer(context, source, *integers);
    case AL_SEC_OFFSET:
    case AL_SAMPLE_OFFSET:
    case AL_BYTE_OFFSET:
        if (!values_fit(values, ANY_NUMBER, 1)) return AL_INVALID_ENUM;
        return playback_set_offset(context, source, key, value_at(values, 0));
    case AL_DIRECT_FILTER:
        if (!values_fit(values, VALUE_INT, 1)) return AL_INVALID_ENUM;
        return set_filter(context, source, &source->direct, *integers);
    case AL_AUXILIARY_SEND_FILTER:
        if (!values_fit(values, VALUE_INT, 3)) return AL_INVALID_ENUM;
        return set_send(context, source, integers);
    case AL_SOURCE_STATE:
    case AL_SOURCE_TYPE:
    case AL_BUFFERS_QUEUED:
    case AL_BUFFERS_PROCESSED: return AL_INVALID_OPERATION;
    case AL_DISTANCE_MODEL:
        if (values.count <= 1 && !is_distance_model(value_at(values, 0))) return AL_INVALID_VALUE;
        return set_from_table(context, source, key, values);
    default: return set_from_table(context, source, key, values);
    }
}

static ALenum get(struct context *context, ALuint name, ALenum key, struct values values) {
    const struct source *source = names_find(&context->sources, name);
    if (!source) return AL_INVALID_NAME;
    switch (key) {
    case AL_SOURCE_STATE: return values_give(values, ANY_NUMBER, source->state);
    case AL_SOURCE_TYPE: return values_give(values, ANY_NUMBER, source->type);
    case AL_BUFFERS_QUEUED: return values_give(values, ANY_NUMBER, source->queue.count);
    case AL_BUFFERS_PROCESSED:
        return values_give(values, ANY_NUMBER, playback_processed(context, source));
    case AL_BUFFER: return values_give(values, VALUE_INT, playback_buffer(context, source));
    case AL_SEC_OFFSET:
    case AL_SAMPLE_OFFSET:
    case AL_BYTE_OFFSET:
        return values_give(values, ANY_NUMBER, playback_offset(context, source, key));
    default: return property_get(property_find(source_properties, key), source, values);
    }
}

ACCESSORS(Source, NAMED, set, get)
TRIPLE_ACCESSORS(Source, NAMED, set, get)
