/* Finding functions and enums by name. Only what works is found. */
#include <string.h>

#include "al/context_state.h"
#include "al/efx_objects.h"
#include "al/efx_parameters.h"
#include "al/source_properties.h"
#include "state/registry.h"

#define FUNCTION(name)                                                                             \
    { #name, (void *)(name) }
#define PAIR(noun, suffix) FUNCTION(al##noun##suffix), FUNCTION(alGet##noun##suffix)
#define PROPERTIES(noun) PAIR(noun, f), PAIR(noun, fv), PAIR(noun, i), PAIR(noun, iv)
#define TRIPLES(noun) PAIR(noun, 3f), PAIR(noun, 3i)
#define OBJECT(noun)                                                                               \
    FUNCTION(alGen##noun##s), FUNCTION(alDelete##noun##s), FUNCTION(alIs##noun), PROPERTIES(noun)
#define WITH_VECTOR(name) FUNCTION(name), FUNCTION(name##v)

static const struct {
    const char *name;
    void *address;
} functions[] = {OBJECT(Source),
                 TRIPLES(Source),
                 OBJECT(Buffer),
                 TRIPLES(Buffer),
                 PROPERTIES(Listener),
                 TRIPLES(Listener),
                 OBJECT(Effect),
                 OBJECT(Filter),
                 OBJECT(AuxiliaryEffectSlot),
                 WITH_VECTOR(alSourcePlay),
                 WITH_VECTOR(alSourcePause),
                 WITH_VECTOR(alSourceStop),
                 WITH_VECTOR(alSourceRewind),
                 WITH_VECTOR(alGetBoolean),
                 WITH_VECTOR(alGetInteger),
                 WITH_VECTOR(alGetFloat),
                 WITH_VECTOR(alGetDouble),
                 FUNCTION(alSourceQueueBuffers),
                 FUNCTION(alSourceUnqueueBuffers),
                 FUNCTION(alBufferData),
                 FUNCTION(alDopplerFactor),
                 FUNCTION(alDopplerVelocity),
                 FUNCTION(alSpeedOfSound),
                 FUNCTION(alDistanceModel),
                 FUNCTION(alEnable),
                 FUNCTION(alDisable),
                 FUNCTION(alIsEnabled),
                 FUNCTION(alGetString),
                 FUNCTION(alGetStringiSOFT),
                 FUNCTION(alGetError),
                 FUNCTION(alIsExtensionPresent),
                 FUNCTION(alGetProcAddress),
                 FUNCTION(alGetEnumValue),
                 FUNCTION(alDeferUpdatesSOFT),
                 FUNCTION(alProcessUpdatesSOFT),
                 FUNCTION(alcOpenDevice),
                 FUNCTION(alcCloseDevice),
                 FUNCTION(alcCreateContext),
                 FUNCTION(alcDestroyContext),
                 FUNCTION(alcMakeContextCurrent),
                 FUNCTION(alcGetCurrentContext),
                 FUNCTION(alcSetThreadContext),
                 FUNCTION(alcGetThreadContext),
                 FUNCTION(alcGetContextsDevice),
                 FUNCTION(alcSuspendContext),
                 FUNCTION(alcProcessContext),
                 FUNCTION(alcGetError),
                 FUNCTION(alcIsExtensionPresent),
                 FUNCTION(alcGetProcAddress),
                 FUNCTION(alcGetEnumValue),
                 FUNCTION(alcGetString),
                 FUNCTION(alcGetStringiSOFT),
                 FUNCTION(alcGetIntegerv),
                 FUNCTION(alcCaptureOpenDevice),
                 FUNCTION(alcCaptureCloseDevice),
                 FUNCTION(alcCaptureStart),
                 FUNCTION(alcCaptureStop),
                 FUNCTION(alcCaptureSamples),
                 FUNCTION(alcLoopbackOpenDeviceSOFT),
                 FUNCTION(alcIsRenderFormatSupportedSOFT),
                 FUNCTION(alcRenderSamplesSOFT),
                 FUNCTION(alcResetDeviceSOFT),
                 FUNCTION(alcDevicePauseSOFT),
                 FUNCTION(alcDeviceResumeSOFT)};

#define ENUM(name)                                                                                 \
    { #name, name }

/* Besides those in the tables of properties and formats. An unknown name gives 0. */
static const struct {
    const char *name;
    ALenum value;
} enums[] = {ENUM(AL_INVALID),
             ENUM(AL_TRUE),
             ENUM(AL_BUFFER),
             ENUM(AL_SOURCE_STATE),
             ENUM(AL_INITIAL),
             ENUM(AL_PLAYING),
             ENUM(AL_PAUSED),
             ENUM(AL_STOPPED),
             ENUM(AL_BUFFERS_QUEUED),
             ENUM(AL_BUFFERS_PROCESSED),
             ENUM(AL_SEC_OFFSET),
             ENUM(AL_SAMPLE_OFFSET),
             ENUM(AL_BYTE_OFFSET),
             ENUM(AL_SOURCE_TYPE),
             ENUM(AL_STATIC),
             ENUM(AL_STREAMING),
             ENUM(AL_UNDETERMINED),
             ENUM(AL_FREQUENCY),
             ENUM(AL_BITS),
             ENUM(AL_CHANNELS),
             ENUM(AL_SIZE),
             ENUM(AL_UNUSED),
             ENUM(AL_PENDING),
             ENUM(AL_PROCESSED),
             ENUM(AL_INVALID_NAME),
             ENUM(AL_INVALID_ENUM),
             ENUM(AL_INVALID_VALUE),
             ENUM(AL_INVALID_OPERATION),
             ENUM(AL_OUT_OF_MEMORY),
             ENUM(AL_VENDOR),
             ENUM(AL_VERSION),
             ENUM(AL_RENDERER),
             ENUM(AL_EXTENSIONS),
             ENUM(AL_DOPPLER_VELOCITY),
             ENUM(AL_SPEED_OF_SOUND),
             ENUM(AL_INVERSE_DISTANCE),
             ENUM(AL_INVERSE_DISTANCE_CLAMPED),
             ENUM(AL_LINEAR_DISTANCE),
             ENUM(AL_LINEAR_DISTANCE_CLAMPED),
             ENUM(AL_EXPONENT_DISTANCE),
             ENUM(AL_EXPONENT_DISTANCE_CLAMPED),
             ENUM(AL_SOURCE_DISTANCE_MODEL),
             ENUM(AL_DEFERRED_UPDATES_SOFT),
             ENUM(AL_UNPACK_BLOCK_ALIGNMENT_SOFT),
             ENUM(AL_PACK_BLOCK_ALIGNMENT_SOFT),
             ENUM(AL_NUM_RESAMPLERS_SOFT),
             ENUM(AL_DEFAULT_RESAMPLER_SOFT),
             ENUM(AL_RESAMPLER_NAME_SOFT),
             ENUM(AL_AUTO_SOFT),
             ENUM(AL_DIRECT_FILTER),
             ENUM(AL_AUXILIARY_SEND_FILTER),
             ENUM(AL_EFFECT_TYPE),
             ENUM(AL_FILTER_TYPE),
             ENUM(AL_EFFECTSLOT_EFFECT),
             ENUM(ALC_TRUE),
             ENUM(ALC_FREQUENCY),
             ENUM(ALC_REFRESH),
             ENUM(ALC_SYNC),
             ENUM(ALC_MONO_SOURCES),
             ENUM(ALC_STEREO_SOURCES),
             ENUM(ALC_INVALID_DEVICE),
             ENUM(ALC_INVALID_CONTEXT),
             ENUM(ALC_INVALID_ENUM),
             ENUM(ALC_INVALID_VALUE),
             ENUM(ALC_OUT_OF_MEMORY),
             ENUM(ALC_MAJOR_VERSION),
             ENUM(ALC_MINOR_VERSION),
             ENUM(ALC_ATTRIBUTES_SIZE),
             ENUM(ALC_ALL_ATTRIBUTES),
             ENUM(ALC_DEFAULT_DEVICE_SPECIFIER),
             ENUM(ALC_DEVICE_SPECIFIER),
             ENUM(ALC_EXTENSIONS),
             ENUM(ALC_CAPTURE_DEVICE_SPECIFIER),
             ENUM(ALC_CAPTURE_DEFAULT_DEVICE_SPECIFIER),
             ENUM(ALC_CAPTURE_SAMPLES),
             ENUM(ALC_DEFAULT_ALL_DEVICES_SPECIFIER),
             ENUM(ALC_ALL_DEVICES_SPECIFIER),
             ENUM(ALC_CONNECTED),
             ENUM(ALC_EFX_MAJOR_VERSION),
             ENUM(ALC_EFX_MINOR_VERSION),
             ENUM(ALC_MAX_AUXILIARY_SENDS),
             ENUM(ALC_FORMAT_CHANNELS_SOFT),
             ENUM(ALC_FORMAT_TYPE_SOFT),
             ENUM(ALC_BYTE_SOFT),
             ENUM(ALC_UNSIGNED_BYTE_SOFT),
             ENUM(ALC_SHORT_SOFT),
             ENUM(ALC_UNSIGNED_SHORT_SOFT),
             ENUM(ALC_INT_SOFT),
             ENUM(ALC_UNSIGNED_INT_SOFT),
             ENUM(ALC_FLOAT_SOFT),
             ENUM(ALC_MONO_SOFT),
             ENUM(ALC_STEREO_SOFT),
             ENUM(ALC_QUAD_SOFT),
             ENUM(ALC_5POINT1_SOFT),
             ENUM(ALC_6POINT1_SOFT),
             ENUM(ALC_7POINT1_SOFT),
             ENUM(ALC_HRTF_SOFT),
             ENUM(ALC_DONT_CARE_SOFT),
             ENUM(ALC_HRTF_STATUS_SOFT),
             ENUM(ALC_HRTF_ENABLED_SOFT),
             ENUM(ALC_HRTF_DENIED_SOFT),
             ENUM(ALC_HRTF_REQUIRED_SOFT),
             ENUM(ALC_HRTF_HEADPHONES_DETECTED_SOFT),
             ENUM(ALC_HRTF_UNSUPPORTED_FORMAT_SOFT),
             ENUM(ALC_NUM_HRTF_SPECIFIERS_SOFT),
             ENUM(ALC_HRTF_SPECIFIER_SOFT),
             ENUM(ALC_HRTF_ID_SOFT),
             ENUM(ALC_OUTPUT_LIMITER_SOFT)};

static void *function_named(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0) return functions[i].address;
    return NULL;
}

static ALenum enum_named(const char *name) {
    if (!name) return AL_NONE;
    for (size_t i = 0; i < COUNT_OF(enums); i++)
        if (strcmp(enums[i].name, name) == 0) return enums[i].value;
    ALenum value = format_named(name);
    if (!value) value = property_named(source_properties, name);
    if (!value) value = property_named(listener_properties, name);
    if (!value) value = property_named(slot_properties, name);
    if (!value) value = efx_named(effect_types, name);
    return value ? value : efx_named(filter_types, name);
}

void *alGetProcAddress(const ALchar *name) {
    if (!name) registry_fail_al(AL_INVALID_VALUE);
    return function_named(name);
}

void *alcGetProcAddress(ALCdevice *device, const ALCchar *name) {
    if (!name) registry_fail_alc(device, ALC_INVALID_VALUE);
    return function_named(name);
}

ALenum alGetEnumValue(const ALchar *name) {
    if (!name) registry_fail_al(AL_INVALID_VALUE);
    return enum_named(name);
}

ALCenum alcGetEnumValue(ALCdevice *device, const ALCchar *name) {
    if (!name) registry_fail_alc(device, ALC_INVALID_VALUE);
    return enum_named(name);
}
