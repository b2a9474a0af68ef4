/* The scene's settings and the player's hearing profile. Include <pinna.h>, not this file. */
#pragma once

#include "types.h"

enum { PINNA_QUALITY_HIGH = 0, PINNA_QUALITY_FAST = 1 };
enum { PINNA_RIGHT_HANDED = 0, PINNA_LEFT_HANDED = 1 };

/* How voices are placed. AUTO is what the player's profile says. */
enum {
    PINNA_SPATIAL_AUTO = 0,
    PINNA_SPATIAL_PAN = 1,
    PINNA_SPATIAL_HEAD = 2,
    PINNA_SPATIAL_HRTF = 3
};

/* For PINNA_SPATIAL_PAN on two speakers. AMBISONIC is quieter behind than ahead. */
enum { PINNA_PAN_LAW_EQUAL_POWER = 0, PINNA_PAN_LAW_AMBISONIC = 1 };

PINNA_API pinna_status pinna_scene_set_volume(pinna_client *client, float volume, float fade);
PINNA_API pinna_status pinna_scene_set_pan(pinna_client *client, float pan, float fade);
PINNA_API pinna_status pinna_scene_set_pitch(pinna_client *client, float pitch, float fade);
PINNA_API pinna_status pinna_scene_set_paused(pinna_client *client, int32_t paused);
PINNA_API pinna_status pinna_scene_set_max_voices(pinna_client *client, int32_t max_voices);
PINNA_API pinna_status pinna_scene_set_quality(pinna_client *client, int32_t quality);
PINNA_API pinna_status pinna_scene_set_doppler(pinna_client *client, float doppler);
PINNA_API pinna_status pinna_scene_set_speed_of_sound(pinna_client *client,
                                                      float meters_per_second);
PINNA_API pinna_status pinna_scene_set_meters_per_unit(pinna_client *client, float meters);
PINNA_API pinna_status pinna_scene_set_handedness(pinna_client *client, int32_t handedness);
PINNA_API pinna_status pinna_scene_set_spatial(pinna_client *client, int32_t spatial);
PINNA_API pinna_status pinna_scene_set_pan_law(pinna_client *client, int32_t pan_law);
PINNA_API pinna_status pinna_scene_set_head_radius(pinna_client *client, float meters);

/* For the Doppler of relative voices: the air stands in the world, not round the listener. */
PINNA_API pinna_status pinna_scene_set_still_air(pinna_client *client, int32_t still_air);

/* A SOFA file, or NULL for the default set. */
PINNA_API pinna_status pinna_scene_set_hrtf(pinna_client *client, const char *path);

/* 0 to 1: how much to dull what is behind. */
PINNA_API pinna_status pinna_scene_set_rear_cue(pinna_client *client, float amount);

/* The shift in pitch, from -12 to 12 semitones, of what is straight behind, and straight above.
 * For these and the rear cue, PINNA_UNSET goes back to the player's profile. */
PINNA_API pinna_status pinna_scene_set_rear_pitch(pinna_client *client, float semitones);
PINNA_API pinna_status pinna_scene_set_height_pitch(pinna_client *client, float semitones);

/* A named value for the curves of every cue in the scene. PINNA_UNSET removes it. */
PINNA_API pinna_status pinna_scene_set_parameter(pinna_client *client, const char *name,
                                                 float value, float fade);

/* An unset field is the preset's, or else the default in brackets. */
typedef struct pinna_reverb {
    uint32_t size;
    float wet;          /* 0 to 1 [0: off] */
    const char *preset; /* such as "cave" */
    float room_size;    /* 0 to 1 [0.5] */
    float decay;        /* seconds, in place of room_size */
    float damping;      /* 0 to 1 [0.5] */
    float width;        /* 0 to 1 [1] */
    float pre_delay;    /* seconds */
    int32_t reserved;   /* 0 */

    float treble_decay, bass_decay;         /* 0.1 to 2 times `decay` [by `damping`, 1] */
    float treble_gain, bass_gain;           /* of shelves on its input, 0 to 1 [1] */
    float treble_frequency, bass_frequency; /* Hz, for those four [5000, 250] */
    float early_gain, early_delay;          /* of early reflections: up to 4 [0], and 0.3 s [0] */
    float late_gain, late_delay; /* of the tail: up to 10 [1], and 0.1 s after those [0] */
    float diffusion;             /* of the reflections, 0 to 1 [1] */
    float echo_time, echo_depth; /* a flutter: 0.075 to 0.25 s [0.25], and 0 to 1 [0] */
    float modulation_time, modulation_depth; /* a wobble: 0.04 to 4 s [0.25], and 0 to 1 [0] */
    int32_t reserved_2;                      /* 0 */
} pinna_reverb;

/* clang-format off */
#define PINNA_REVERB_INIT \
    {sizeof(pinna_reverb), PINNA_UNSET, NULL, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, \
     PINNA_UNSET, 0, \
     PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, \
     PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, \
     PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, 0}
/* clang-format on */
PINNA_API void pinna_reverb_init(pinna_reverb *reverb, uint32_t size);

/* Replaces the scene's reverb; NULL turns it off. Voices reach it by their reverb_send. */
PINNA_API pinna_status pinna_scene_set_reverb(pinna_client *client, const pinna_reverb *reverb);

/* The same, over `fade` seconds. */
PINNA_API pinna_status pinna_scene_fade_reverb(pinna_client *client, const pinna_reverb *reverb,
                                               float fade);

/* Glides a number to `value` over `fade` seconds. `property` is named as on the wire, with a dot
 * inside a group: "doppler", "reverb.wet". */
PINNA_API pinna_status pinna_scene_fade(pinna_client *client, const char *property, float value,
                                        float fade);

/* As pinna_voice_fade_volume(). */
PINNA_API pinna_status pinna_scene_fade_volume(pinna_client *client, float volume, float fade,
                                               int32_t curve);

/* A sphere or a box, inside which the listener hears another reverb. */
typedef struct pinna_zone {
    uint32_t size;
    float radius; /* give this or box_size */
    const pinna_reverb *reverb;
    pinna_vec3 center;
    pinna_vec3 box_size;
    float blend_distance; /* from the edge; unset: the radius */
    int32_t reserved;     /* 0 */
    int32_t priority;     /* where zones overlap, the higher lies over the lower */
    int32_t reserved2;    /* 0 */
} pinna_zone;

/* clang-format off */
#define PINNA_ZONE_INIT \
    {sizeof(pinna_zone), PINNA_UNSET, NULL, {0, 0, 0}, {PINNA_UNSET, 0, 0}, PINNA_UNSET, 0, 0, 0}
/* clang-format on */
PINNA_API void pinna_zone_init(pinna_zone *zone, uint32_t size);

/* Replaces all the zones. */
PINNA_API pinna_status pinna_scene_set_zones(pinna_client *client, const pinna_zone *zones,
                                             uint32_t count);

/* The hearing profile belongs to the player and holds for every game. Not over TCP. */
typedef struct pinna_profile {
    uint32_t size;
    int32_t spatial; /* a PINNA_SPATIAL_ value */
    float head_radius;
    float balance; /* -1 to 1 */
    float ceiling; /* dBFS */
    int32_t mono;
    int32_t keep_awake; /* inaudible noise that keeps wireless headphones awake */
    char hrtf[4096];    /* a SOFA file; empty for the default set */
    float guide;        /* the least `guide` of every scene's pinna_acoustics */
    float rear_cue, rear_pitch, height_pitch; /* for scenes that do not set their own */
} pinna_profile;

/* clang-format off */
#define PINNA_PROFILE_INIT {sizeof(pinna_profile), PINNA_SPATIAL_AUTO, 0.0875f, 0, 0, 0, 0, "", 0, 0, 0, 0}
/* clang-format on */

/* Both wait. To change the profile, get it, change fields and set it; `save` keeps it on disk. */
PINNA_API pinna_status pinna_profile_get(pinna_client *client, pinna_profile *profile,
                                         double timeout, pinna_error *error);
PINNA_API pinna_status pinna_profile_set(pinna_client *client, const pinna_profile *profile,
                                         int32_t save, double timeout, pinna_error *error);

/* Head tracking: a quaternion that turns every scene's listener, on top of its own pose. */
PINNA_API pinna_status pinna_head_set(pinna_client *client, float x, float y, float z, float w);
