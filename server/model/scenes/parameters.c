#include "model/scenes/parameters.h"

#include <stdlib.h>

#include "protocol/schema.h"

_Static_assert(sizeof(struct parameter) ==
                   sizeof *wire_emitter_properties_defaults.parameters.items,
               "parameters are read and reported in place");

static size_t index_of(const struct parameter *items, size_t count, const char *name) {
    size_t i = 0;
    while (i < count && strcmp(items[i].name, name) != 0) i++;
    return i;
}

const float *parameters_find(const struct parameters *set, const char *name) {
    size_t i = set ? index_of(set->items, set->count, name) : 0;
    return set && i < set->count ? &set->items[i].value : NULL;
}

bool parameter_change_names(struct parameter_change change, const char *name) {
    return change.clears || index_of(change.items, change.count, name) < change.count;
}

bool parameters_merge(struct parameters *set, struct parameter_change change,
                      struct parameters **merged, struct fault *fault) {
    *merged = change.clears ? NULL : set;
    if (!change.count) return true;
    size_t kept = *merged ? set->count : 0;
    struct parameters *made = malloc(sizeof *made + (kept + change.count) * sizeof *made->items);
    if (!made) return fail_no_memory(fault);
    made->count = kept;
    if (kept) memcpy(made->items, set->items, kept * sizeof *made->items);
    for (const struct parameter *one = change.items; one < change.items + change.count; one++) {
        size_t index = index_of(made->items, made->count, one->name);
        if (one->has) {
            memcpy(&made->items[index], one, sizeof *one);
            made->count += index == made->count;
        } else if (index < made->count) {
            made->items[index] = made->items[--made->count];
        }
    }
    if (made->count <= MAX_PARAMETERS) return *merged = made, true;
    free(made);
    return fail(fault, FAULT_LIMIT, "a scene, an emitter or a voice has at most %d parameters",
                MAX_PARAMETERS);
}

bool parameters_replace(struct parameters **set, struct parameters *other) {
    if (*set == other) return false;
    free(*set);
    *set = other;
    return true;
}

void parameters_discard(struct parameters *merged, const struct parameters *set) {
    if (merged != set) free(merged);
}
