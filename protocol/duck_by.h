/* A bus's `duck.by`, which is one name or a list of them. */
#pragma once

#include "protocol/schema.h"

enum { DUCK_BY_MOST = sizeof wire_duck_by_defaults.buses.items / WIRE_KEY_SIZE };

static inline size_t duck_by_count(const struct wire_duck *duck) {
    return !duck->has.by ? 0 : duck->by.has.bus ? 1 : duck->by.buses.count;
}

static inline const char *duck_by_name(const struct wire_duck *duck, size_t index) {
    return duck->by.has.bus ? duck->by.bus : duck->by.buses.items[index];
}
