/* One slice of a pack: the spatial kernel across its lanes, the loop over its steady voices,
 * which is where a big scene spends its time, and then its busy voices. */
#pragma once

#include "mix/voices/voice.h"

void pack_play_slice(struct pack *pack);
