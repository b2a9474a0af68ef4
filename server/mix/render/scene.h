/* What a scene does on the audio thread. In each slice it runs its due commands, moves its
 * listener, plays its voices into their buses, mixes the buses down to the root, limits the
 * result and adds it to the mixer's sum. */
#pragma once

#include "mix/core/scene_state.h"

/* Swaps the zones of `properties` for the ones that they replace, which the caller must free.
 * `offset` is the frame of the coming slice at which the change starts. */
void mix_scene_set(struct mix_scene *scene, struct scene_properties *properties,
                   property_mask changed, float fade, int offset);

/* Moves voices and buses off the buses that have been freed, and retires those that are silent. */
void mix_scene_remove_freed_buses(struct mix_scene *scene);

/* Decides whether a scene that an overload has suspended sits this block out. */
void mix_scene_begin_block(struct mix_scene *scene);

/* Adds one slice to the mixer's sum. */
void mix_scene_mix(struct mix_scene *scene);

/* Fades the scene out, or retires it at once if it is silent. */
void mix_scene_end(struct mix_scene *scene);

/* Ends all that is in the scene at once, and sends it back to be freed. */
void mix_scene_retire(struct mix_scene *scene);
