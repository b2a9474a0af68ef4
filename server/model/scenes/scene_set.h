/* Changing a scene's settings: scene.set. */
#pragma once

#include "model/scenes/scene.h"

/* For a change that hearing_admit_scene() has just granted. */
bool scene_set(struct scene *scene, const struct wire_scene_properties *change, float fade,
               struct fault *fault);
