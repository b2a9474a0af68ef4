/* Chains of effects on buses and scenes. Include <pinna.h>, not this file.
 *
 *     pinna_effect radio[2] = {PINNA_EFFECT_INIT, PINNA_EFFECT_INIT};
 *     radio[0].type = PINNA_EFFECT_EQ;
 *     radio[0].shape = PINNA_EQ_BANDPASS;
 *     radio[0].frequency = 1500;
 *     radio[1].type = PINNA_EFFECT_DRIVE;
 *     pinna_bus_set_effects(client, "dialogue", radio, 2, 0.1f);
 */
#pragma once

#include "types.h"

enum {
    PINNA_EFFECT_EQ = 0,
    PINNA_EFFECT_COMPRESSOR = 1,
    PINNA_EFFECT_DRIVE = 2,
    PINNA_EFFECT_CHORUS = 3,
    PINNA_EFFECT_CONVOLUTION = 4
};

enum {
    PINNA_EQ_PEAK = 0,
    PINNA_EQ_LOW_SHELF = 1,
    PINNA_EQ_HIGH_SHELF = 2,
    PINNA_EQ_LOWPASS = 3,
    PINNA_EQ_HIGHPASS = 4,
    PINNA_EQ_BANDPASS = 5,
    PINNA_EQ_NOTCH = 6
};

enum { PINNA_WAVEFORM_SINE = 0, PINNA_WAVEFORM_TRIANGLE = 1 };

/* Set `type`, and only fields of that type. An unset one is the default in brackets. */
typedef struct pinna_effect {
    uint32_t size;
    int32_t type; /* a PINNA_EFFECT_ value */

    pinna_sound sound;     /* convolution: a loaded sound, mono or stereo, of up to 10 s */
    const char *sidechain; /* compressor: the bus that it listens to; NULL is its own input */

    /* eq */
    int32_t shape;   /* a PINNA_EQ_ value */
    float frequency; /* Hz [1000] */
    float gain_db;   /* of a peak or a shelf [0] */
    float q;         /* higher is narrower [0.707] */

    /* compressor */
    float threshold_db;    /* [-20] */
    float ratio;           /* [4] */
    float attack, release; /* seconds [0.01, 0.1] */
    float knee_db;         /* [0] */
    float makeup_db;       /* [0] */

    /* drive */
    float amount; /* 0 to 1 [0.5] */

    /* chorus */
    float delay;      /* up to 0.05 s [0.015]; a few milliseconds make a flanger */
    float depth;      /* the share of `delay` by which that swings each way [0.2] */
    float rate;       /* Hz [0.8] */
    float feedback;   /* -0.99 to 0.99 [0] */
    float phase;      /* degrees by which the right side's swing leads [90] */
    int32_t waveform; /* a PINNA_WAVEFORM_ value */

    float wet; /* drive [1], chorus [0.5] and convolution [1] */
    float dry; /* convolution [0] */

    int32_t reserved; /* 0 */
} pinna_effect;

/* clang-format off */
#define PINNA_EFFECT_INIT \
    {sizeof(pinna_effect), PINNA_EFFECT_EQ, {0}, NULL, \
     PINNA_EQ_PEAK, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, \
     PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, \
     PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_WAVEFORM_SINE, \
     PINNA_UNSET, PINNA_UNSET, 0}
/* clang-format on */
PINNA_API void pinna_effect_init(pinna_effect *effect, uint32_t size);

/* Each replaces the whole chain with up to 16 effects, which run in order, before the volume. If
 * their types are the old ones, the values glide over `fade` seconds; if not, the old chain
 * crossfades into the new, and its tails ring out. */
PINNA_API pinna_status pinna_bus_set_effects(pinna_client *client, const char *name,
                                             const pinna_effect *effects, uint32_t count,
                                             float fade);
PINNA_API pinna_status pinna_scene_set_effects(pinna_client *client, const pinna_effect *effects,
                                               uint32_t count, float fade);
