#include "link/buses.h"

#include <math.h>
#include <stdio.h>

enum { MOST_EFFECTS = 4 };

/* What a distortion's EDGE of 1 would add to quiet sound. EFX leaves it open; OpenAL Soft's output
 * rises by this much. */
#define DECIBELS_OF_EDGE 88.0f

/* What a bus is set to. */
struct bus {
    float volume;
    pinna_reverb reverb;
    struct {
        float delay, feedback, wet, tap, spread, damping, dry;
    } echo;
    pinna_effect effects[MOST_EFFECTS];
    uint32_t count;
};

struct bus_name bus_name_of(ALuint slot) {
    struct bus_name name;
    snprintf(name.text, sizeof name.text, "slot %u", slot);
    return name;
}

/* With DECAY_HFLIMIT, the treble lasts no longer than the air alone would let it. */
static float limit_by_air(float ratio, float decay, float gain_per_metre) {
    float decibels_per_second = -20 * log10f(gain_per_metre) * 343.3f;
    return decibels_per_second > 0 ? fmaxf(0.1f, fminf(ratio, 60 / decibels_per_second / decay))
                                   : ratio;
}

/* EFX gives a shelf's gain at its corner, where Pinna's has the square root of its own. */
#define COMMON_REVERB(reverb, values, type)                                                        \
    (reverb)->wet = (values)[AL_##type##_GAIN];                                                    \
    (reverb)->decay = (values)[AL_##type##_DECAY_TIME];                                            \
    (reverb)->diffusion = (values)[AL_##type##_DIFFUSION];                                         \
    (reverb)->treble_gain = powf((values)[AL_##type##_GAINHF], 2);                                 \
    (reverb)->treble_decay = limit_by_air(                                                         \
        (values)[AL_##type##_DECAY_HFRATIO], (reverb)->decay,                                      \
        (values)[AL_##type##_DECAY_HFLIMIT] ? (values)[AL_##type##_AIR_ABSORPTION_GAINHF] : 1);    \
    (reverb)->early_gain = (values)[AL_##type##_REFLECTIONS_GAIN];                                 \
    (reverb)->early_delay = (values)[AL_##type##_REFLECTIONS_DELAY];                               \
    (reverb)->late_gain = (values)[AL_##type##_LATE_REVERB_GAIN];                                  \
    (reverb)->late_delay = (values)[AL_##type##_LATE_REVERB_DELAY]

static void plan_reverb(struct bus *bus, const float *values) {
    COMMON_REVERB(&bus->reverb, values, REVERB);
}

static void plan_eax_reverb(struct bus *bus, const float *values) {
    pinna_reverb *reverb = &bus->reverb;
    COMMON_REVERB(reverb, values, EAXREVERB);
    reverb->bass_gain = powf(values[AL_EAXREVERB_GAINLF], 2);
    reverb->bass_decay = values[AL_EAXREVERB_DECAY_LFRATIO];
    reverb->treble_frequency = values[AL_EAXREVERB_HFREFERENCE];
    reverb->bass_frequency = values[AL_EAXREVERB_LFREFERENCE];
    reverb->echo_time = values[AL_EAXREVERB_ECHO_TIME];
    reverb->echo_depth = values[AL_EAXREVERB_ECHO_DEPTH];
    reverb->modulation_time = values[AL_EAXREVERB_MODULATION_TIME];
    reverb->modulation_depth = values[AL_EAXREVERB_MODULATION_DEPTH];
}

static void plan_echo(struct bus *bus, const float *values) {
    bus->echo.tap = fmaxf(values[AL_ECHO_DELAY], 0.001f);
    bus->echo.delay = bus->echo.tap + values[AL_ECHO_LRDELAY];
    bus->echo.feedback = fminf(values[AL_ECHO_FEEDBACK], 0.99f);
    bus->echo.spread = values[AL_ECHO_SPREAD];
    bus->echo.damping = values[AL_ECHO_DAMPING];
    bus->echo.wet = 1;
    bus->echo.dry = 0;
}

static pinna_effect *add_effect(struct bus *bus, int32_t type) {
    pinna_effect *effect = &bus->effects[bus->count++];
    *effect = (pinna_effect)PINNA_EFFECT_INIT;
    effect->type = type;
    return effect;
}

static void add_band(struct bus *bus, int32_t shape, float frequency, float gain, float q) {
    pinna_effect *band = add_effect(bus, PINNA_EFFECT_EQ);
    band->shape = shape;
    band->frequency = frequency;
    band->gain_db = 20 * log10f(gain);
    band->q = fmaxf(0.01f, fminf(q, 100));
}

static float q_of_octaves(float octaves) {
    return 0.5f / sinhf(logf(2) / 2 * octaves);
}

static void plan_equalizer(struct bus *bus, const float *values) {
    add_band(bus, PINNA_EQ_LOW_SHELF, values[AL_EQUALIZER_LOW_CUTOFF],
             values[AL_EQUALIZER_LOW_GAIN], M_SQRT1_2);
    add_band(bus, PINNA_EQ_PEAK, values[AL_EQUALIZER_MID1_CENTER], values[AL_EQUALIZER_MID1_GAIN],
             q_of_octaves(values[AL_EQUALIZER_MID1_WIDTH]));
    add_band(bus, PINNA_EQ_PEAK, values[AL_EQUALIZER_MID2_CENTER], values[AL_EQUALIZER_MID2_GAIN],
             q_of_octaves(values[AL_EQUALIZER_MID2_WIDTH]));
    add_band(bus, PINNA_EQ_HIGH_SHELF, values[AL_EQUALIZER_HIGH_CUTOFF],
             values[AL_EQUALIZER_HIGH_GAIN], M_SQRT1_2);
}

/* A flanger's parameters have the enum values of a chorus's. */
static void plan_chorus(struct bus *bus, const float *values) {
    pinna_effect *chorus = add_effect(bus, PINNA_EFFECT_CHORUS);
    chorus->waveform = values[AL_CHORUS_WAVEFORM] == AL_CHORUS_WAVEFORM_TRIANGLE
                           ? PINNA_WAVEFORM_TRIANGLE
                           : PINNA_WAVEFORM_SINE;
    chorus->phase = values[AL_CHORUS_PHASE];
    chorus->rate = values[AL_CHORUS_RATE];
    chorus->depth = values[AL_CHORUS_DEPTH];
    chorus->feedback = fmaxf(-0.99f, fminf(values[AL_CHORUS_FEEDBACK], 0.99f));
    chorus->delay = values[AL_CHORUS_DELAY];
    chorus->wet = 1;
}

static void plan_distortion(struct bus *bus, const float *values) {
    add_band(bus, PINNA_EQ_LOWPASS, values[AL_DISTORTION_LOWPASS_CUTOFF], 1, M_SQRT1_2);
    float gain = powf(10, DECIBELS_OF_EDGE / 2 * values[AL_DISTORTION_EDGE] / 20);
    for (int stage = 0; stage < 2; stage++) /* one drive gains 28 dB at most */
        add_effect(bus, PINNA_EFFECT_DRIVE)->amount =
            fminf(1, logf(1 + sqrtf(gain * gain - 1)) / logf(25));
    add_band(bus, PINNA_EQ_BANDPASS, values[AL_DISTORTION_EQCENTER], 1,
             values[AL_DISTORTION_EQCENTER] / values[AL_DISTORTION_EQBANDWIDTH]);
    bus->volume *= values[AL_DISTORTION_GAIN];
}

/* EFX's compressor is an automatic gain control, which raises quiet sound and lowers loud. */
static void plan_compressor(struct bus *bus, const float *values) {
    if (!values[AL_COMPRESSOR_ONOFF]) return;
    pinna_effect *compressor = add_effect(bus, PINNA_EFFECT_COMPRESSOR);
    compressor->threshold_db = -6;
    compressor->makeup_db = 6;
    compressor->ratio = 1000;
    compressor->attack = 0.1f;
    compressor->release = 0.2f;
}

static void plan(struct bus *bus, const struct settings *effect) {
    switch (effect->type) {
    case AL_EFFECT_REVERB: plan_reverb(bus, effect->values); break;
    case AL_EFFECT_EAXREVERB: plan_eax_reverb(bus, effect->values); break;
    case AL_EFFECT_ECHO: plan_echo(bus, effect->values); break;
    case AL_EFFECT_EQUALIZER: plan_equalizer(bus, effect->values); break;
    case AL_EFFECT_CHORUS:
    case AL_EFFECT_FLANGER: plan_chorus(bus, effect->values); break;
    case AL_EFFECT_DISTORTION: plan_distortion(bus, effect->values); break;
    case AL_EFFECT_COMPRESSOR: plan_compressor(bus, effect->values); break;
    default: bus->volume = 0;
    }
}

bool bus_update(pinna_client *client, struct slot *slot) {
    if (!slot->has_bus && slot->effect.type == AL_EFFECT_NULL) return true;
    struct bus_name name = bus_name_of(slot->id.name);
    if (!slot->has_bus && pinna_bus_create(client, name.text, NULL) != PINNA_OK) return false;
    slot->has_bus = true;
    struct bus bus = {
        .volume = slot->gain, .reverb = PINNA_REVERB_INIT, .echo = {.delay = 0.25f, .dry = 1}};
    plan(&bus, &slot->effect);
    pinna_bus_set_volume(client, name.text, bus.volume, 0);
    pinna_bus_set_reverb(client, name.text, effect_is_reverb(&slot->effect) ? &bus.reverb : NULL);
    pinna_bus_set_echo(client, name.text, bus.echo.delay, bus.echo.feedback, bus.echo.wet);
    pinna_bus_set_echo_taps(client, name.text, bus.echo.tap, bus.echo.spread, bus.echo.damping,
                            bus.echo.dry);
    return pinna_bus_set_effects(client, name.text, bus.effects, bus.count, 0) == PINNA_OK;
}

void bus_free(pinna_client *client, const struct slot *slot) {
    if (slot->has_bus) pinna_bus_free(client, bus_name_of(slot->id.name).text);
}
