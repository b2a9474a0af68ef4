#include "model/cues/picker.h"

/* Draws from what is left of the round. A new round leaves out the last one's end for its first
 * draw, so that nothing comes twice running. */
static uint32_t draw(struct picker *picker, uint32_t position, uint32_t count,
                     struct random *random) {
    if (!picker->picked)
        for (uint32_t index = 0; index < count; index++) picker->bag[index] = (uint8_t)index;
    uint32_t left = count - position - (picker->picked && !position && count > 1);
    uint32_t drawn = position + random_below(random, left);
    uint8_t chosen = picker->bag[drawn];
    picker->bag[drawn] = picker->bag[position];
    picker->bag[position] = chosen;
    return chosen;
}

uint32_t picker_next(struct picker *picker, enum wire_pick pick, uint32_t count,
                     struct random *random) {
    if (pick == WIRE_PICK_RANDOM) return random_below(random, count);
    uint32_t position = picker->picked % count;
    uint32_t chosen = pick == WIRE_PICK_SHUFFLE ? draw(picker, position, count, random) : position;
    picker->picked = position + 1;
    return chosen;
}
