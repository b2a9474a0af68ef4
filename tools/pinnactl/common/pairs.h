/* KEY=VALUE words, read by the types that the schema gives a method's parameters.
 *
 * Only their form is checked here. A value that does not fit its type goes on as text, and an
 * unknown key as it is, so that the codec words each complaint, as it does for every client. */
#pragma once

#include <pinna.h>

#include "protocol/writer.h"

struct pairs_context {
    const char *folder;  /* that paths are relative to; NULL: the working directory */
    bool keeps_paths;    /* for a remote daemon */
    bool reads_no_files; /* @FILE is empty */

    /* Gives the handle that a word names, or is false. It may be NULL. */
    bool (*find_handle)(void *names, const char *word, uint64_t *handle);
    void *names;
};

/* Writes the map. A vector is 1,0,-2, a nested key is reverb.wet=0.3, bytes are @FILE, and a list
 * or a map can be JSON. Unless `first_key` is NULL, it comes first, with `first_value`. */
bool pairs_write(struct wire_writer *out, const struct pairs_context *context, const char *method,
                 const char *first_key, const char *first_value, char *const *words, int count,
                 struct fault *fault);

/* The same for a command line, ready for session_call(). NULL, after a complaint, is wrong usage.
 */
pinna_params *pairs_to_params(const char *method, char *const *words, int count);
pinna_params *pairs_to_params_for(const char *server, const char *method, const char *first_key,
                                  const char *first_value, char *const *words, int count);

/* Each reads one word, and complains and is false if it is not one. */
bool parse_vector(const char *word, pinna_vec3 *vector);
bool parse_handle(const char *word, uint64_t *handle);
