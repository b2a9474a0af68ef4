/* Makes the same signal sound unrelated at each speaker, which is what is heard as width.
 *
 * Each speaker has a row to add to, which goes through all-pass filters of its own. They leave the
 * level of every frequency as it was. */
#pragma once

#include <stdbool.h>

#include "base/layout.h"

enum { DIFFUSER_MAX_FRAMES = 256 };

struct diffuser;

/* NULL when out of memory. */
struct diffuser *diffuser_create(int rate, enum layout layout);
void diffuser_destroy(struct diffuser *diffuser);

/* Where to add what a channel is to get in the coming block. NULL for the LFE. */
float *diffuser_input(struct diffuser *diffuser, int channel);

/* Adds a block to each channel of `output`, and clears the inputs. Returns false once it has rung
 * out, and need not run until it is given more. */
bool diffuser_run(struct diffuser *diffuser, float *const *output, int frames);
