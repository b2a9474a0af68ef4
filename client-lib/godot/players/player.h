/* A player node's state, which PinnaPlayer, PinnaPlayer2D and PinnaPlayer3D share. Its methods and
 * properties only change this; the end of the frame sends what changed. */
#pragma once

#include "binding/classes.h"
#include "session/connection.h"

enum player_kind { PLAYER_PLAIN = 1, PLAYER_2D = 2, PLAYER_3D = 4 };

enum player_property {
    STREAM,
    CUE,
    VOLUME_DB,
    VOLUME_LINEAR,
    PITCH_SCALE,
    PLAYING,
    AUTOPLAY,
    STREAM_PAUSED,
    MAX_POLYPHONY,
    BUS,
    VOICE_PROPERTIES,
    PLAYBACK_TYPE,
    MIX_TARGET,
    MAX_DISTANCE_2D,
    ATTENUATION,
    ATTENUATION_MODEL,
    UNIT_SIZE,
    MAX_DB,
    MAX_DISTANCE_3D,
    PANNING_STRENGTH,
    AREA_MASK,
    EMISSION_ANGLE_ENABLED,
    EMISSION_ANGLE_DEGREES,
    EMISSION_ANGLE_FILTER_ATTENUATION_DB,
    ATTENUATION_FILTER_CUTOFF_HZ,
    ATTENUATION_FILTER_DB,
    DOPPLER_TRACKING,
    PLAYER_PROPERTY_COUNT
};

struct player {
    struct instance instance;
    GDExtensionObjectPtr viewport; /* NULL outside the tree */
    bool is_held;                  /* by the tree's pause */
    bool has_changed;              /* since its voices were last told */
    double rate;        /* of its playheads, as of then: its pitch, or 0 while it is paused */
    variant parameters; /* a Dictionary or null, for the curves of cues */
    int64_t last_pick;  /* from an AudioStreamRandomizer, counted from 1 */

    struct voice *voices;       /* the oldest first */
    struct player *prev, *next; /* among the players that have voices */

    struct owner emitter;
    pinna_transform sent;
    double moved_at; /* 0 once the daemon has been told that it rests */
};

static inline variant *player_value(struct player *player, enum player_property property) {
    return &player->instance.properties[property];
}

static inline double player_number(struct player *player, enum player_property property) {
    return as_real(player_value(player, property));
}

static inline bool player_is_paused(struct player *player) {
    return !player->viewport || player->is_held || as_bool(player_value(player, STREAM_PAUSED));
}

static inline GDObjectInstanceID player_id(struct player *player) {
    return godot.object_get_instance_id(player->instance.object);
}
