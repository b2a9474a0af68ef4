/* What the mixer leaves for the control thread to read: voices, levels and costs. */
#pragma once

#include "mix/core/mixer_state.h"

/* After each slice. */
void meters_show_slice(struct mixer *mixer);

/* After each block: closes the block's count of ticks. */
void meters_show_block(struct mixer *mixer);
