/* Chooses from an AudioStreamRandomizer, so that its recordings are played as loaded sounds. */
#pragma once

#include "binding/variant.h"

struct pick {
    variant *stream; /* null if there is none to choose */
    double gain, pitch;
};

/* Any other stream is its own pick. `last` is the player's previous choice, counted from 1. */
struct pick randomizer_pick(variant *stream, int64_t *last);
