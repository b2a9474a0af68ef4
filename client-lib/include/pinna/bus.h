/* Buses: named groups of voices, which nest. Include <pinna.h>, not this file.
 *
 * A scene starts with "music", "effects" and "dialogue". */
#pragma once

#include "scene.h"

/* `parent` may be NULL. Creating a bus that exists is no error. */
PINNA_API pinna_status pinna_bus_create(pinna_client *client, const char *name, const char *parent);
PINNA_API pinna_status pinna_bus_free(pinna_client *client, const char *name);

PINNA_API pinna_status pinna_bus_set_volume(pinna_client *client, const char *name, float volume,
                                            float fade);
PINNA_API pinna_status pinna_bus_set_pan(pinna_client *client, const char *name, float pan,
                                         float fade);

/* Multiplies the pitch of every voice under the bus: slow motion. */
PINNA_API pinna_status pinna_bus_set_pitch(pinna_client *client, const char *name, float pitch,
                                           float fade);

/* Multiplies the speed of every voice under the bus, and keeps its pitch: the rate of speech. */
PINNA_API pinna_status pinna_bus_set_speed(pinna_client *client, const char *name, float speed,
                                           float fade);

PINNA_API pinna_status pinna_bus_set_muted(pinna_client *client, const char *name, int32_t muted);
PINNA_API pinna_status pinna_bus_set_solo(pinna_client *client, const char *name, int32_t solo);
PINNA_API pinna_status pinna_bus_set_paused(pinna_client *client, const char *name, int32_t paused);
PINNA_API pinna_status pinna_bus_set_lowpass(pinna_client *client, const char *name, float hertz);
PINNA_API pinna_status pinna_bus_set_highpass(pinna_client *client, const char *name, float hertz);
PINNA_API pinna_status pinna_bus_set_parent(pinna_client *client, const char *name,
                                            const char *parent);

/* Gives the bus a reverb of its own; NULL takes it away. */
PINNA_API pinna_status pinna_bus_set_reverb(pinna_client *client, const char *name,
                                            const pinna_reverb *reverb);

/* The same, over `fade` seconds. */
PINNA_API pinna_status pinna_bus_fade_reverb(pinna_client *client, const char *name,
                                             const pinna_reverb *reverb, float fade);

/* As pinna_scene_fade(): "lowpass", "echo.wet". */
PINNA_API pinna_status pinna_bus_fade(pinna_client *client, const char *name, const char *property,
                                      float value, float fade);

/* As pinna_voice_fade_volume(). */
PINNA_API pinna_status pinna_bus_fade_volume(pinna_client *client, const char *name, float volume,
                                             float fade, int32_t curve);

/* Distinct repeats, `delay` seconds apart. A `wet` of 0 turns them off. */
PINNA_API pinna_status pinna_bus_set_echo(pinna_client *client, const char *name, float delay,
                                          float feedback, float wet);

/* Shapes that echo. `tap` starts a second series of repeats so many seconds after the sound, or
 * with 0 none. At a `spread` of 1 those are on the left, and the others on the right. `damping`, 0
 * to 1, dulls each round. `dry` is the gain of the sound itself. */
PINNA_API pinna_status pinna_bus_set_echo_taps(pinna_client *client, const char *name, float tap,
                                               float spread, float damping, float dry);

/* The bus sinks to `volume` while the bus `by` is sounding. A NULL `by` turns that off. */
PINNA_API pinna_status pinna_bus_set_duck(pinna_client *client, const char *name, const char *by,
                                          float volume, float attack, float release);

/* The same under any of `count` buses, 16 at most. It stays down for `hold` seconds after they fall
 * silent, so that music does not swell between words. */
PINNA_API pinna_status pinna_bus_set_duck_by(pinna_client *client, const char *name,
                                             const char *const *by, uint32_t count, float volume,
                                             float attack, float hold, float release);

/* Every other scene sinks to `volume` while this bus is sounding: for a chat program or a reader.
 * It lasts until this client disconnects, or sets a `volume` of 1. Not over TCP. */
PINNA_API pinna_status pinna_bus_set_duck_scenes(pinna_client *client, const char *name,
                                                 float volume, float attack, float hold,
                                                 float release);
