/* Makes a traced call fit the daemon that replays it, which has other handles and another clock.
 * The schema says where in a call the handles are. Zero it to start. */
#pragma once

#include "protocol/writer.h"

struct retarget {
    struct handle_pair *pairs; /* a hash table from traced handles to new ones */
    size_t count, capacity;
    int64_t traced_start, new_start; /* the same instant on the two clocks */
    double frames_per_traced_frame;
};

void retarget_params(const struct retarget *retarget, struct wire_writer *out, const char *method,
                     const struct wire_value *params);

/* Whether the result is needed, to learn handles from. */
bool retarget_needs_result(const char *method);

/* `traced` is the handle that the call made when it was traced. False when out of memory. */
bool retarget_learn(struct retarget *retarget, const struct wire_value *params, uint64_t traced,
                    const struct wire_value *result);

void retarget_free(struct retarget *retarget);
