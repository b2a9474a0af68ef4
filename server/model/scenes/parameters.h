/* Parameters: the named values, such as "rpm", that cues' curves follow. A scene, an emitter and a
 * voice can each have a set. A set is one block that never changes; NULL is an empty one. */
#pragma once

#include "base/list.h"
#include "protocol/fault.h"
#include "protocol/table.h"

enum { MAX_PARAMETERS = 64 };

/* Laid out as an entry of the wire's map. */
struct parameter {
    char name[WIRE_KEY_SIZE];
    bool has; /* in a change, false removes it */
    float value;
};

struct parameters {
    size_t count;
    struct parameter items[];
};

struct parameter_change {
    const struct parameter *items;
    size_t count;
    bool clears; /* it removes them all */
};

/* Both take a wire struct that has the key `parameters`. A report points into the set. */
#define PARAMETER_CHANGE(given)                                                                    \
    ((struct parameter_change){(const void *)(given)->parameters.items, (given)->parameters.count, \
                               (given)->named.parameters && !(given)->has.parameters})
#define PARAMETERS_REPORT(report, set)                                                             \
    ((report)->parameters.items = (set) ? (const void *)(set)->items : NULL,                       \
     (report)->parameters.count = (set) ? (set)->count : 0, (report)->has.parameters = true)

/* Embed one, and put it in a scene's `parameter_readers`, to follow the scene's parameters. */
struct parameter_reader {
    struct link link;
    void (*changed)(struct parameter_reader *reader, struct parameter_change change, float fade);
};

/* NULL when the set has none of that name. */
const float *parameters_find(const struct parameters *set, const char *name);

/* Makes the set that `change` leads to. That is `set` itself for a change that is empty. */
bool parameters_merge(struct parameters *set, struct parameter_change change,
                      struct parameters **merged, struct fault *fault);

/* Frees `*set` unless it is `other`, and puts `other` in its place. Returns whether they differ. */
bool parameters_replace(struct parameters **set, struct parameters *other);

/* Frees a merged set that is not to be used, unless it is the `set` that it came from. */
void parameters_discard(struct parameters *merged, const struct parameters *set);

bool parameter_change_names(struct parameter_change change, const char *name);
