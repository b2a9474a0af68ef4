#include "moves.h"

#include <stdlib.h>

_Static_assert(sizeof(pinna_transform) == sizeof(struct wire_transform_record) &&
                   offsetof(pinna_transform, flags) ==
                       offsetof(struct wire_transform_record, flags),
               "the public struct is sent as it lies");

enum { FIRST_CAPACITY = 64, SLOTS_PER_RECORD = 4 /* so that probes are short */ };

static uint32_t *find_slot(const struct moves *moves, uint64_t handle) {
    uint32_t mask = SLOTS_PER_RECORD * moves->capacity - 1;
    uint32_t at = (uint32_t)(handle * 0x9e3779b97f4a7c15u >> __builtin_clzll(mask));
    while (moves->slots[at] && moves->records[moves->slots[at] - 1].handle != handle)
        at = (at + 1) & mask;
    return &moves->slots[at];
}

static bool grow(struct moves *moves) {
    uint32_t capacity = moves->capacity ? 2 * moves->capacity : FIRST_CAPACITY;
    if (capacity > MOVES_MAX) return false;
    pinna_transform *records = realloc(moves->records, capacity * sizeof *records);
    if (!records) return false;
    moves->records = records;
    uint32_t *slots = calloc(SLOTS_PER_RECORD * (size_t)capacity, sizeof *slots);
    if (!slots) return false;
    free(moves->slots);
    moves->slots = slots;
    moves->capacity = capacity;
    for (uint32_t i = 0; i < moves->count; i++) *find_slot(moves, records[i].handle) = i + 1;
    return true;
}

static void forget_last_frame(struct moves *moves) {
    /* Last first, so that the probes of the earlier ones still reach them. */
    while (moves->indexed > moves->count)
        *find_slot(moves, moves->records[--moves->indexed].handle) = 0;
}

static void merge(pinna_transform *record, const pinna_transform *newer) {
    if (newer->flags & PINNA_TRANSFORM_POSITION) record->position = newer->position;
    if (newer->flags & PINNA_TRANSFORM_VELOCITY) record->velocity = newer->velocity;
    if (newer->flags & PINNA_TRANSFORM_DIRECTION) record->direction = newer->direction;
    record->flags |= newer->flags;
}

bool moves_add_unexpected(struct moves *moves, const pinna_transform *transform) {
    uint32_t found = moves->count ? *find_slot(moves, transform->handle) : 0;
    if (found && found <= moves->count) {
        merge(&moves->records[found - 1], transform);
        return true;
    }
    forget_last_frame(moves);
    if (moves->count == moves->capacity && !grow(moves)) return false;
    moves->records[moves->count] = *transform;
    *find_slot(moves, transform->handle) = moves->indexed = ++moves->count;
    return true;
}

void moves_write(const struct moves *moves, struct wire_writer *writer) {
    wire_begin_notification(writer, "transforms");
    wire_put_map(writer,
                 moves->has_timestamp + moves->has_listener + moves->jumps + (moves->count != 0));
    if (moves->has_timestamp) {
        wire_put_text(writer, "timestamp");
        wire_put_double(writer, moves->timestamp);
    }
    if (moves->has_listener) {
        wire_put_text(writer, "listener");
        wire_put_bin(writer, &moves->listener, sizeof moves->listener);
    }
    if (moves->jumps) {
        wire_put_text(writer, "jump");
        wire_put_bool(writer, true);
    }
    if (moves->count) {
        wire_put_text(writer, "data");
        wire_put_bin(writer, moves->records, moves->count * sizeof *moves->records);
    }
}

void moves_clear(struct moves *moves) {
    moves->count = 0;
    moves->has_listener = moves->jumps = false;
}

void moves_free(struct moves *moves) {
    free(moves->records);
    free(moves->slots);
}
