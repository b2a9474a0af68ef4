/* Providing the returns of room acoustics (mix/acoustics/return.h) that a scene's buses borrow. */
#pragma once

#include "mix/core/scene_state.h"

/* Gives the scene's acoustics, if it has any, a spare return for each of `buses`, up to the limit.
 * False when out of memory. */
bool returns_provide(struct mix_scene *scene, int buses);
