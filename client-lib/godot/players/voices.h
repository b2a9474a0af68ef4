/* What players are playing. Each voice keeps its own playhead, so with no daemon it runs on in
 * silence and ends on time, and with a new daemon it is heard again from the right place. */
#pragma once

#include "players/player.h"

void voices_play(struct player *player, double seconds);
void voices_stop(struct player *player);

/* Of the newest voice: seconds, its AudioStreamPlayback if it has one, and its handle or 0. */
double voices_position(struct player *player);
variant *voices_playback(struct player *player);
uint64_t voices_handle(struct player *player);

/* Once a frame: starts, changes and moves every voice. `elapsed` is in seconds. */
void voices_update(double elapsed);
