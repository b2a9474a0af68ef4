/* Where the listener and the players are. A positional player has an emitter while it sounds, and
 * libpinna sends all of a frame's moves as one message. */
#pragma once

#include "players/player.h"

/* The player's kind; but in the editor, which has no listener, every player is plain. */
enum player_kind placement_kind(struct player *player);

/* `now` is in seconds. */
void placement_begin_frame(double now);

/* Makes the player's emitter if it needs one, or moves it. */
void placement_update(struct player *player);
void placement_release(struct player *player);

/* Sends the frame's moves, with the listener's. */
void placement_send(void);
