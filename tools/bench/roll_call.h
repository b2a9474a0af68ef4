/* Checks, from the rendered audio, that every voice of the benchmark is really mixed. */
#pragma once

#include "crowd.h"

/* Plays the voices a few at a time, then all together, and exits unless the whole is the sum of
 * the parts, closely enough to miss the quietest voice. Leaves them all playing, and returns their
 * mean square. */
double roll_call(struct crowd *crowd);

/* After the timed runs: exits unless the daemon counts them all, and they are still as loud. */
void roll_call_again(struct crowd *crowd, double power);
