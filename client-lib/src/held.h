/* The calls that are held back while the send buffer is full.
 *
 * Only settings and stops are held, because for those the latest call is all that matters: it
 * replaces an older one for the same object and keys. So their number is bounded by the game's
 * objects. A zeroed struct is empty. */
#pragma once

#include "params.h"

enum { HELD_SETTINGS_MAX = 1 << 16 }; /* beyond this many, only stops are held */

struct held_call;

struct held {
    struct held_call **buckets;
    struct held_call *first, *last;
    size_t count;
};

/* False if the call is not of a kind that is held, or there is no room for it. */
bool held_add(struct held *held, const char *method, const pinna_params *params);

/* Writes the held calls as notifications, oldest first. */
void held_write(const struct held *held, struct wire_writer *writer);
void held_clear(struct held *held);
