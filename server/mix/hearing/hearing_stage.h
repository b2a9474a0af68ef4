/* The last stage of the output: the player's hearing profile around the limiter that guards the
 * sum of all scenes. Only create and destroy touch the heap. */
#pragma once

#include <stdbool.h>

#include "base/layout.h"
#include "mix/hearing_settings.h"

struct hearing_stage;

/* With `limited` it delays by LIMITER_LOOKAHEAD. Without, it delays nothing, and limits only under
 * a ceiling below 1. It starts with a profile that changes nothing. NULL when out of memory. */
struct hearing_stage *hearing_stage_create(int rate, enum layout layout, bool limited);
void hearing_stage_destroy(struct hearing_stage *stage);

/* Each value glides. */
void hearing_stage_set(struct hearing_stage *stage, const struct hearing_settings *settings);

/* In place, on every block, silent ones too. `frames` is a multiple of 32. */
void hearing_stage_process(struct hearing_stage *stage, float *const *channels, int frames);

/* The limiter's gain on the last frame. */
float hearing_stage_gain(const struct hearing_stage *stage);
