/* A count of things that each expire when a rising number, such as the time, reaches theirs.
 *
 * The count takes constant memory, so it is an upper bound: a thing may be counted for too long,
 * but is never dropped early. `marked` is what was counted at the last advance, all of which has
 * expired by `mark`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct expiring_count {
    size_t count, marked;
    uint64_t latest, mark;
};

static inline void expiring_count_add(struct expiring_count *counter, size_t count,
                                      uint64_t passes_at) {
    counter->count += count;
    if (passes_at > counter->latest) counter->latest = passes_at;
}

static inline void expiring_count_advance(struct expiring_count *counter, uint64_t now) {
    if (now < counter->mark) return;
    counter->count = now < counter->latest ? counter->count - counter->marked : 0;
    counter->marked = counter->count;
    counter->mark = counter->latest;
}
