#include "al/efx_parameters.h"

#include <string.h>

/* efx.h gives each parameter's range and default under a name that follows from the parameter's. */
#define PARAMETER(type, name, value_type)                                                          \
    {                                                                                              \
        "AL_" #type "_" #name, AL_##type##_##name, value_type, 1,                                  \
            offsetof(struct settings, values[AL_##type##_##name]), AL_##type##_MIN_##name,         \
            AL_##type##_MAX_##name, AL_##type##_DEFAULT_##name, false, 0                           \
    }
#define REAL(type, name) PARAMETER(type, name, VALUE_FLOAT)
#define WHOLE(type, name) PARAMETER(type, name, VALUE_INT)
#define PAN(key, index)                                                                            \
    {                                                                                              \
#key, key, VALUE_FLOAT, 3, offsetof(struct settings, pans[index]), -FLT_MAX, FLT_MAX, 0,   \
            false, 0                                                                               \
    }

#define ANY_REVERB(type)                                                                           \
    REAL(type, DENSITY), REAL(type, DIFFUSION), REAL(type, GAIN), REAL(type, GAINHF),              \
        REAL(type, DECAY_TIME), REAL(type, DECAY_HFRATIO), REAL(type, REFLECTIONS_GAIN),           \
        REAL(type, REFLECTIONS_DELAY), REAL(type, LATE_REVERB_GAIN),                               \
        REAL(type, LATE_REVERB_DELAY), REAL(type, AIR_ABSORPTION_GAINHF),                          \
        REAL(type, ROOM_ROLLOFF_FACTOR), WHOLE(type, DECAY_HFLIMIT)
#define ANY_CHORUS(type)                                                                           \
    WHOLE(type, WAVEFORM), WHOLE(type, PHASE), REAL(type, RATE), REAL(type, DEPTH),                \
        REAL(type, FEEDBACK), REAL(type, DELAY)

static const struct property none[] = {{0}};
static const struct property reverb[] = {ANY_REVERB(REVERB), {0}};
static const struct property eax_reverb[] = {ANY_REVERB(EAXREVERB),
                                             REAL(EAXREVERB, GAINLF),
                                             REAL(EAXREVERB, DECAY_LFRATIO),
                                             REAL(EAXREVERB, ECHO_TIME),
                                             REAL(EAXREVERB, ECHO_DEPTH),
                                             REAL(EAXREVERB, MODULATION_TIME),
                                             REAL(EAXREVERB, MODULATION_DEPTH),
                                             REAL(EAXREVERB, HFREFERENCE),
                                             REAL(EAXREVERB, LFREFERENCE),
                                             PAN(AL_EAXREVERB_REFLECTIONS_PAN, 0),
                                             PAN(AL_EAXREVERB_LATE_REVERB_PAN, 1),
                                             {0}};
static const struct property chorus[] = {ANY_CHORUS(CHORUS), {0}};
static const struct property flanger[] = {ANY_CHORUS(FLANGER), {0}};
static const struct property distortion[] = {
    REAL(DISTORTION, EDGE),     REAL(DISTORTION, GAIN),        REAL(DISTORTION, LOWPASS_CUTOFF),
    REAL(DISTORTION, EQCENTER), REAL(DISTORTION, EQBANDWIDTH), {0}};
static const struct property echo[] = {REAL(ECHO, DELAY),   REAL(ECHO, LRDELAY),
                                       REAL(ECHO, DAMPING), REAL(ECHO, FEEDBACK),
                                       REAL(ECHO, SPREAD),  {0}};
static const struct property compressor[] = {WHOLE(COMPRESSOR, ONOFF), {0}};
static const struct property equalizer[] = {REAL(EQUALIZER, LOW_GAIN),
                                            REAL(EQUALIZER, LOW_CUTOFF),
                                            REAL(EQUALIZER, MID1_GAIN),
                                            REAL(EQUALIZER, MID1_CENTER),
                                            REAL(EQUALIZER, MID1_WIDTH),
                                            REAL(EQUALIZER, MID2_GAIN),
                                            REAL(EQUALIZER, MID2_CENTER),
                                            REAL(EQUALIZER, MID2_WIDTH),
                                            REAL(EQUALIZER, HIGH_GAIN),
                                            REAL(EQUALIZER, HIGH_CUTOFF),
                                            {0}};

static const struct property lowpass[] = {REAL(LOWPASS, GAIN), REAL(LOWPASS, GAINHF), {0}};
static const struct property highpass[] = {REAL(HIGHPASS, GAIN), REAL(HIGHPASS, GAINLF), {0}};
static const struct property bandpass[] = {
    REAL(BANDPASS, GAIN), REAL(BANDPASS, GAINLF), REAL(BANDPASS, GAINHF), {0}};

#define TYPE(key, parameters)                                                                      \
    { #key, key, parameters }

const struct efx_type effect_types[] = {
    TYPE(AL_EFFECT_NULL, none),
    TYPE(AL_EFFECT_REVERB, reverb),
    TYPE(AL_EFFECT_EAXREVERB, eax_reverb),
    TYPE(AL_EFFECT_CHORUS, chorus),
    TYPE(AL_EFFECT_FLANGER, flanger),
    TYPE(AL_EFFECT_DISTORTION, distortion),
    TYPE(AL_EFFECT_ECHO, echo),
    TYPE(AL_EFFECT_COMPRESSOR, compressor),
    TYPE(AL_EFFECT_EQUALIZER, equalizer),
    {0},
};

const struct efx_type filter_types[] = {
    TYPE(AL_FILTER_NULL, none),
    TYPE(AL_FILTER_LOWPASS, lowpass),
    TYPE(AL_FILTER_HIGHPASS, highpass),
    TYPE(AL_FILTER_BANDPASS, bandpass),
    {0},
};

ALenum efx_named(const struct efx_type *types, const char *name) {
    ALenum key = AL_NONE;
    for (; types->name && !key; types++)
        key = strcmp(types->name, name) == 0 ? types->key : property_named(types->parameters, name);
    return key;
}
