/* Changing a scene's settings: scene.set. */
#pragma once

#include "model/core/scheduled.h"
#include "model/scenes/scene.h"

extern const struct change_class scene_change_class;

/* If `change` concerns hearing, hearing_prepare_scene() must have just accepted it. */
bool scene_set(struct scene *scene, const struct wire_scene_properties *change, float fade,
               struct fault *fault);
