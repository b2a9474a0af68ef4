/* Applying a batch of new poses, which the listener, emitters and voices then glide to. */
#pragma once

#include "mix/core/scene_state.h"

void mix_scene_transform(struct mix_scene *scene, const struct transforms *moves);
