/* A voice that starts at the playhead of another, its leader.
 *
 * The leader may itself start or seek within the slice. So the follower lets it be mixed first, and
 * then works back from where the leader's playhead has got to. */
#pragma once

#include "mix/voices/voice.h"

/* Both voices have extras. `offset` is in seconds. */
void sync_follow(struct mix_voice *voice, struct mix_voice *leader, double offset);

/* For a voice that `awaits_sync`, and is otherwise free to start at frame `now`. Returns for how
 * many of the next `frames` it still waits; with 0, its playhead is in place. */
int sync_wait(struct mix_voice *voice, uint64_t now, int frames);

/* Keeps a waiting stream's playhead near its leader's, so that its decoder is ready there. */
void sync_trail(struct mix_voice *voice);

/* For a voice with extras that is about to end at `time`. */
void sync_leave(struct mix_voice *voice, uint64_t time);
