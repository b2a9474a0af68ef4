/* The module that frees a scene's cues and contact rules with the scene, and adds them to state
 * dumps. A bank's cues are dumped as plain cues, so that a trace needs no bank file. */
#pragma once

#include "model/core/core.h"

bool cues_start(struct core *core, struct fault *fault);
