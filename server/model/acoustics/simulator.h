/* The module that runs every scene's acoustics: it decides when voices are due to be simulated
 * again, and starts the jobs. With no scene that has acoustics, it does nothing. */
#pragma once

#include "model/core/core.h"

bool simulator_start(struct core *core, struct fault *fault);

/* For `stats`: the greatest age in seconds that any voice's result has reached in the last second
 * of mixer time. */
double acoustics_result_age(const struct core *core);
