#include "mix/effects/effect.h"

#include <stdlib.h>

#include "dsp/speakers.h"

enum { PAGE_BYTES = 4096 };

bool effect_row_is_right(const struct mixer_options *options, int row) {
    return row < layout_channels(options->layout) && speakers_direction(options->layout, row).x > 0;
}

void *effect_allocate_touched(size_t bytes) {
    volatile char *memory = calloc(1, bytes);
    for (size_t at = 0; memory && at < bytes + PAGE_BYTES; at += PAGE_BYTES)
        memory[MIN(at, bytes - 1)] = 0;
    return (void *)memory;
}

void effect_free(struct effect *effect) {
    free(effect);
}
