/* A count of things that each pass when some rising number, such as the time, reaches theirs.
 *
 * It takes constant memory, and errs only by counting for too long: it marks all that it holds, and
 * forgets that much once the latest of it has passed. */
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
