/* Where things are. Include <pinna.h>, not this file.
 *
 * A frame's moves travel as one packed message, and the mixer glides from one frame's to the next.
 * Moving something twice before a flush keeps the later move. */
#pragma once

#include "types.h"

/* Stamps this frame's moves with the game's own clock, in seconds. Call it before them. Without it
 * they are stamped with the system's clock, which suits a game that moves things by real time. */
PINNA_API pinna_status pinna_set_frame_time(pinna_client *client, double seconds);

/* The listener starts at the origin, facing -Z, with +Y up. While its `velocity` is zero, one is
 * derived from its positions for the voices of emitters. */
PINNA_API pinna_status pinna_listener_move(pinna_client *client, pinna_vec3 position,
                                           pinna_vec3 forward, pinna_vec3 up, pinna_vec3 velocity);

/* A teleport or a cut: the listener and all else that is moved in this frame jump together. */
PINNA_API pinna_status pinna_listener_jump(pinna_client *client, pinna_vec3 position,
                                           pinna_vec3 forward, pinna_vec3 up, pinna_vec3 velocity);

/* A voice that is moved becomes positional. A jump does not glide, and makes no Doppler chirp. */
PINNA_API pinna_status pinna_voice_move(pinna_client *client, pinna_voice voice,
                                        pinna_vec3 position);
PINNA_API pinna_status pinna_voice_jump(pinna_client *client, pinna_voice voice,
                                        pinna_vec3 position);
PINNA_API pinna_status pinna_voice_set_velocity(pinna_client *client, pinna_voice voice,
                                                pinna_vec3 velocity);
PINNA_API pinna_status pinna_voice_set_direction(pinna_client *client, pinna_voice voice,
                                                 pinna_vec3 direction);

/* Which fields of a pinna_transform count. */
enum {
    PINNA_TRANSFORM_POSITION = 1,
    PINNA_TRANSFORM_VELOCITY = 2,
    PINNA_TRANSFORM_DIRECTION = 4,
    PINNA_TRANSFORM_JUMP = 8
};

typedef struct pinna_transform {
    uint64_t handle; /* the id of a voice or an emitter */
    pinna_vec3 position, velocity, direction;
    uint32_t flags;
} pinna_transform;

/* Moves many things in one call. */
PINNA_API pinna_status pinna_set_transforms(pinna_client *client, const pinna_transform *transforms,
                                            uint32_t count);

/* Emitters stand for game objects: their voices follow them. One that is given no velocity derives
 * it from its positions. */
PINNA_API pinna_emitter pinna_emitter_create(pinna_client *client, pinna_vec3 position);
PINNA_API pinna_status pinna_emitter_move(pinna_client *client, pinna_emitter emitter,
                                          pinna_vec3 position);
PINNA_API pinna_status pinna_emitter_jump(pinna_client *client, pinna_emitter emitter,
                                          pinna_vec3 position);
PINNA_API pinna_status pinna_emitter_set_velocity(pinna_client *client, pinna_emitter emitter,
                                                  pinna_vec3 velocity);
PINNA_API pinna_status pinna_emitter_set_direction(pinna_client *client, pinna_emitter emitter,
                                                   pinna_vec3 direction);
PINNA_API pinna_status pinna_emitter_set_occlusion(pinna_client *client, pinna_emitter emitter,
                                                   float occlusion);

/* As pinna_scene_fade(): "occlusion", "parameters.rpm". */
PINNA_API pinna_status pinna_emitter_fade(pinna_client *client, pinna_emitter emitter,
                                          const char *property, float value, float fade);

/* Sets a named value, such as "rpm", which the curves of its cues follow. */
PINNA_API pinna_status pinna_emitter_set_parameter(pinna_client *client, pinna_emitter emitter,
                                                   const char *name, float value);

/* Its loops fade out, and its one-shots finish where it stood. */
PINNA_API pinna_status pinna_emitter_free(pinna_client *client, pinna_emitter emitter, float fade);

/* 2D games: x runs right and y runs down, as on a screen. The world is seen from above, so up the
 * screen is ahead. Working in pixels, scale the voices' distances and the scene's meters_per_unit.
 */

/* The point (x, 0, y), for any call that takes a position, a velocity or a direction. */
PINNA_API pinna_vec3 pinna_2d(float x, float y);

/* The point (x, -y, 0), for a game seen from the side: up the screen is overhead. */
PINNA_API pinna_vec3 pinna_2d_side(float x, float y);

/* `heading` is in degrees, clockwise from up the screen. */
PINNA_API pinna_status pinna_listener_move_2d(pinna_client *client, float x, float y,
                                              float heading);
PINNA_API pinna_voice pinna_play_2d(pinna_client *client, pinna_sound sound, float x, float y);
PINNA_API pinna_status pinna_voice_move_2d(pinna_client *client, pinna_voice voice, float x,
                                           float y);
PINNA_API pinna_status pinna_emitter_move_2d(pinna_client *client, pinna_emitter emitter, float x,
                                             float y);
