/* Two clocks that the library follows by the system's: the mixer's, so that a game can schedule
 * without asking, and the game's, which stamps each frame's moves. */
#pragma once

#include "client.h"

/* From a result with `time`, and perhaps `monotonic_ns`. */
void clocks_note_time(pinna_client *client, const pinna_reply *result);
void clocks_stamp_frame(pinna_client *client);
