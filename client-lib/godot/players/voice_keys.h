/* Turns a player's properties into the keys of a voice that is as loud as Godot would make it. */
#pragma once

#include "players/player.h"

/* `gain` and `pitch` are the voice's own, and multiply the player's. */
variant *voice_keys(struct player *player, double gain, double pitch);

/* A cue has its own distances and bus, so it takes only the volume, the pitch and a chosen bus. */
variant *cue_keys(struct player *player, double gain, double pitch);
