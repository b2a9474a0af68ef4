/* The commands for room acoustics, under the rules of mix/command.h. For the control thread
 * alone.
 *
 * A scene gets a `struct mix_acoustics`, and each voice that is simulated gets a `struct
 * acoustics_voice` with a delay line. Both count their references, and a voice keeps one to its
 * scene's. Updates then carry the simulation's responses to them. */
#pragma once

#include "dsp/acoustics_response.h"
#include "mix/command.h"

struct mix_acoustics;
struct acoustics_voice;

/* Once for a scene. The caller gets one reference. */
struct mix_acoustics *command_create_acoustics(struct mix_scene *scene);

/* Once for a voice. The caller gets one reference. NULL too if the state would take more than
 * `spare_bytes`. */
struct acoustics_voice *command_create_acoustics_voice(struct mix_acoustics *acoustics,
                                                       struct mix_voice *voice, size_t spare_bytes);

/* Both accept NULL. */
void mix_acoustics_release(struct mix_acoustics *acoustics);
void acoustics_voice_release(struct acoustics_voice *voice);

/* The bytes that the voice and its delay line take, once all updates have been applied. */
size_t acoustics_voice_bytes(const struct acoustics_voice *voice);

/* The occlusion by walls, which combines with the voice's own. It needs no `acoustics_voice`. */
bool command_set_walls(struct mix_voice *voice, float occlusion);

/* A batch of responses, and optionally the tunings of the reverbs. */
struct acoustics_update;

/* An empty update for up to `capacity` responses. `paths` is NULL or the memory that their paths
 * lie in, which is freed with the update, or at once if this fails. */
struct acoustics_update *mix_acoustics_update_create(struct mix_acoustics *acoustics, int capacity,
                                                     struct acoustics_path *paths);

/* Lengthens the voice's delay line if the response needs that and `spare_bytes` allow it. */
void mix_acoustics_update_add(struct acoustics_update *update, struct acoustics_voice *voice,
                              const struct acoustics_response *response, size_t spare_bytes);
void mix_acoustics_update_tune(struct acoustics_update *update,
                               const struct acoustics_reverb reverbs[ACOUSTICS_REVERBS]);

/* Sends the update and frees it afterwards. Out of memory, it is dropped. So is an update with no
 * voices: only voices keep the audio-side state alive. */
void command_update_acoustics(struct mixer *mixer, struct acoustics_update *update);
