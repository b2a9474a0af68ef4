/* What a client can ask of each kind of object, as plain values in the wire's units.
 *
 * A command carries a whole struct and a mask of the members that count, so the control thread can
 * keep the requested values in the same struct. Values are taken to be within their ranges.
 *
 * For each `Properties` of the schema, the build generates `struct NOUN_properties`, a mask bit
 * NOUN_KEY for each key, NOUN_ALL, NOUN_defaults and NOUN_properties_copy(). This file has the
 * types that those structs use. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec3.h"
#include "dsp/reverb.h"
#include "dsp/spatial.h"
#include "mix/inserts.h"

struct mix_bus;
struct mix_emitter;

typedef uint64_t property_mask;

/* The wire's transform flags. The mask of an object with a pose starts with these bits. */
enum { POSE_POSITION = 1, POSE_VELOCITY = 2, POSE_DIRECTION = 4, POSE_JUMP = 8 };

struct pose {
    vec3 position, velocity, direction;
};

/* The buses that one ducks under. */
struct duck_sources {
    struct mix_bus *buses[16];
    int count;
};

enum { VOICE_MAX_SENDS = 4 };

struct send_settings {
    struct mix_bus *bus; /* NULL is the scene itself */
    float gain, bass_gain, treble_gain, falloff;
    bool reverb;
};

/* A region with a reverb of its own. */
struct zone {
    vec3 center, size;
    float radius;         /* 0 makes the zone a box of `size` */
    float blend_distance; /* 0 is a hard edge */
    int32_t priority;
    struct reverb_settings reverb;
};

struct zones {
    const struct zone *items; /* the lowest priority first; a command copies them */
    int count;
};

/* Off, at the schema's default room size. */
#define REVERB_DEFAULTS                                                                            \
    {                                                                                              \
        .decay = 1.41421356f, .damping = 0.5f, .width = 1, .detail = {                             \
            REVERB_DETAILS(REVERB_DETAIL_DEFAULT)                                                  \
        }                                                                                          \
    }

#include "mix/property_structs.h"
