/* One slice of a pack: the spatial kernel across its lanes, the loop over its steady voices,
 * which is where a big scene spends its time, and then its busy voices. */
#pragma once

#include "mix/voices/voice.h"

/* Plays the scene's packs. One whose voices are all parked is not so much as visited. */
void packs_play_slice(struct mix_scene *scene);

/* After the packs: plays a voice whose leader has ended within this slice. */
void pack_play_released(struct mix_voice *voice);
