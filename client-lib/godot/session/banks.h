/* The banks that the game has loaded. One that is a plain file is watched for changes. One inside a
 * pack goes to the daemon as bytes, with its sounds taken from Godot's imported streams. */
#pragma once

#include "binding/variant.h"

bool banks_load(variant *path);
void banks_free(variant *path);

void banks_load_again(void); /* into a new daemon */
void banks_forget(void);
