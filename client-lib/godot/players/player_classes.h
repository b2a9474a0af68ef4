/* The three player nodes, with the properties, methods and signal of Godot's own. */
#pragma once

#include "binding/classes.h"

extern const struct class player_class, player_2d_class, player_3d_class;
