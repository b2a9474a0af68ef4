/* The moves that have not been sent: one record for each handle, where a newer value replaces an
 * older one, and the listener's pose. Zero it to start.
 *
 * Games move the same things in the same order frame after frame. So the last frame's records stay
 * in place, and as long as each new move is for the next of them, it needs no look-up. */
#pragma once

#include <pinna.h>

#include "protocol/transform.h"
#include "protocol/writer.h"

enum { MOVES_MAX = 1 << 17 };

struct moves {
    pinna_transform *records;
    uint32_t count, capacity;
    uint32_t indexed; /* records in `slots`; those past `count` are the last frame's */
    uint32_t *slots;  /* a hash table: a record's index plus one, or 0 */
    bool has_listener, jumps;
    struct wire_listener_record listener;
    bool has_timestamp;
    double timestamp;
};

static inline bool moves_are_empty(const struct moves *moves) {
    return !moves->count && !moves->has_listener;
}

/* The slow path of moves_add(), for a handle that was not next in the last frame. */
bool moves_add_unexpected(struct moves *moves, const pinna_transform *transform);

/* False at MOVES_MAX, or when out of memory. */
static inline bool moves_add(struct moves *moves, const pinna_transform *transform) {
    if (moves->count == moves->indexed || moves->records[moves->count].handle != transform->handle)
        return moves_add_unexpected(moves, transform);
    moves->records[moves->count++] = *transform;
    return true;
}

/* Writes the moves as a `transforms` notification. */
void moves_write(const struct moves *moves, struct wire_writer *writer);
void moves_clear(struct moves *moves);
void moves_free(struct moves *moves);
