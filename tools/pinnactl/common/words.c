/* The parts of pairs.h that are for the command line, and so complain. */
#include <math.h>
#include <stdlib.h>

#include "common/document.h"
#include "common/output.h"
#include "common/pairs.h"
#include "protocol/address.h"

static pinna_params *to_params(const struct pairs_context *context, const char *method,
                               const char *first_key, const char *first_value, char *const *words,
                               int count) {
    struct wire_writer map = {0};
    struct fault fault;
    if (pairs_write(&map, context, method, first_key, first_value, words, count, &fault))
        return params_from_writer(&map);
    complain("%s", fault.message);
    wire_writer_free(&map);
    return NULL;
}

pinna_params *pairs_to_params(const char *method, char *const *words, int count) {
    return to_params(&(struct pairs_context){0}, method, NULL, NULL, words, count);
}

pinna_params *pairs_to_params_for(const char *server, const char *method, const char *first_key,
                                  const char *first_value, char *const *words, int count) {
    struct address address;
    bool is_remote = address_parse(&address, server, &(struct fault){0}) && address.is_tcp;
    return to_params(&(struct pairs_context){.keeps_paths = is_remote}, method, first_key,
                     first_value, words, count);
}

bool parse_vector(const char *word, pinna_vec3 *vector) {
    float *parts[] = {&vector->x, &vector->y, &vector->z};
    const char *at = word;
    for (int i = 0; i < 3; i++) {
        char *end;
        *parts[i] = strtof(at, &end);
        if (end == at || !isfinite(*parts[i]) || *end != (i < 2 ? ',' : '\0')) {
            complain("\"%s\" is not a vector such as 1,0,-2", word);
            return false;
        }
        at = end + 1;
    }
    return true;
}

bool parse_handle(const char *word, uint64_t *handle) {
    enum { DIGITS_MAX = 16 };
    size_t digits = strspn(word, "0123456789");
    *handle = strtoull(word, NULL, 10);
    if (digits && digits <= DIGITS_MAX && !word[digits]) return true;
    complain("\"%s\" is not a handle; pinnactl voices lists them", word);
    return false;
}
