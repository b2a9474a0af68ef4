/* A picker chooses which of a cue's sounds comes next: in order, at random, or shuffled. Zero it to
 * start. */
#pragma once

#include "base/random.h"
#include "protocol/schema.h"

enum { PICKER_MOST = 256 };

struct picker {
    uint32_t picked;
    uint8_t bag[PICKER_MOST]; /* the order of this round of a shuffle */
};

/* An index below `count`, which must be the same at each call. */
uint32_t picker_next(struct picker *picker, enum wire_pick pick, uint32_t count,
                     struct random *random);
