/* Keeps a Pinna bus for each of Godot's. Master is the scene itself, so that its volume covers the
 * buses of banks too. */
#pragma once

#include "binding/variant.h"

/* Sends what has changed. Godot has no signal for a volume, so this is called in every frame. */
void buses_update(void);
void buses_forget(void);

/* What to give a voice as its `bus`. A bus that Godot lacks is Master, as for its own players. */
variant *bus_for(variant *godot_name);

/* The names, with commas between. */
const char *bus_names(void);
