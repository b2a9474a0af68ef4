/* The parameters of one call, as they are built. Typed calls keep one on the stack, zeroed, and
 * build it with the public pinna_params_ functions and these, before they take the client's lock.
 */
#pragma once

#include <pinna.h>

#include "protocol/writer.h"

enum { PARAMS_DEEPEST = 12 };

struct pinna_params {
    struct wire_writer entries; /* the outer map's, without its header */
    const char *mistake;        /* the first one made in building it */
    bool is_about_nothing;      /* its handle is 0, as a failed creation returns */
    int depth;
    struct params_level {
        uint32_t header; /* where it lies in `entries` */
        uint32_t count;
        bool is_list;
    } levels[PARAMS_DEEPEST + 1];
};

void params_note_mistake(pinna_params *params, const char *mistake);

/* PINNA_OK if the parameters are whole and can be sent. */
pinna_status params_check(const pinna_params *params, const char *method, pinna_error *error);

/* Writes the map, with `handle` added unless it is 0. */
void params_write(struct wire_writer *writer, const pinna_params *params, uint64_t handle);

/* An id of 0 is nil. */
void params_handle(pinna_params *params, const char *key, uint64_t id);
void params_float(pinna_params *params, const char *key, float value); /* unset is nil */
void params_floats(pinna_params *params, const char *key, const float *values, size_t count);
void params_cone(pinna_params *params, const char *key, pinna_cone cone);

/* Names the format of `pcm` by the size of one sample. Floats are the default, and add nothing. */
static inline void params_format(pinna_params *params, size_t sample_size) {
    if (sample_size == sizeof(int16_t)) pinna_params_text(params, "format", "int16");
}

/* `names` ends with NULL. A value outside it is a mistake. */
void params_choice(pinna_params *params, const char *key, const char *const *names, int32_t value);

/* Makes the path absolute, since the daemon has a working directory of its own. For a remote
 * daemon the path stays as given, and is relative to that daemon's --sound-root. */
void params_path(pinna_params *params, const char *key, pinna_client *client, const char *path);
