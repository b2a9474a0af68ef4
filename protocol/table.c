#include "protocol/table.h"

#include <ctype.h>
#include <string.h>

#include "platform/minmax.h"
#include "platform/text.h"

enum { LONGEST_COMPARED = 48 };

/* Edits from one name to the other; a swap of neighbours counts as one, and case as none. */
static size_t edit_distance(struct wire_bytes typed, const char *known) {
    size_t rows = MIN(typed.size, LONGEST_COMPARED), columns = strnlen(known, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    const char *text = typed.data;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best =
                cost[i - 1][j - 1] + ((char)tolower((unsigned char)text[i - 1]) != known[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && text[i - 1] == known[j - 2] && text[i - 2] == known[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

/* One bit for each letter in the text, in either case. Other bytes share those bits. */
static uint32_t letters_in(const char *text, size_t size) {
    uint32_t letters = 0;
    for (size_t i = 0; i < MIN(size, LONGEST_COMPARED); i++) letters |= 1u << (text[i] & 31);
    return letters;
}

/* A quick lower bound of edit_distance(): a letter that only one name has takes an edit. */
static size_t least_distance(struct wire_bytes typed, const char *known, size_t length) {
    uint32_t one = letters_in(typed.data, typed.size), other = letters_in(known, length);
    return (size_t)MAX(__builtin_popcount(one & ~other), __builtin_popcount(other & ~one));
}

struct guess {
    const char *name;
    size_t distance;
};

static void consider(struct guess *best, struct wire_bytes typed, const char *known) {
    size_t length = strlen(known), farthest = MAX(2, (length + 2) / 3);
    size_t distance = least_distance(typed, known, length);
    if (distance <= farthest) distance = edit_distance(typed, known);
    bool abbreviates = typed.size >= 3 && os_memmem(known, length, typed.data, typed.size);
    bool close = distance <= farthest;
    if (abbreviates) distance = MIN(distance, 2);
    if ((close || abbreviates) && (!best->name || distance < best->distance))
        *best = (struct guess){known, distance};
}

const char *wire_nearest_field(const struct wire_type *type, struct wire_bytes name) {
    struct guess best = {0};
    for (size_t i = 0; i < type->count; i++) consider(&best, name, type->fields[i].name);
    if (type->resettable) consider(&best, name, "reset");
    return best.name;
}

const struct wire_field *wire_find_field(const struct wire_type *type, struct wire_bytes name) {
    for (size_t i = 0; i < type->count; i++)
        if (wire_bytes_equal(name, type->fields[i].name)) return &type->fields[i];
    return NULL;
}

const struct wire_method *wire_find_method(struct wire_bytes name, struct fault *fault) {
    for (size_t i = 0; i < wire_method_count; i++)
        if (wire_bytes_equal(name, wire_methods[i].name)) return &wire_methods[i];
    if (!fault) return NULL;
    struct guess best = {0};
    for (size_t i = 0; i < wire_method_count; i++) consider(&best, name, wire_methods[i].name);
    fault_format(fault, FAULT_UNKNOWN_METHOD, "there is no method \"%.*s\"",
                 (int)MIN(name.size, WIRE_KEY_SIZE), (const char *)name.data);
    if (best.name)
        fault_format(fault, fault->code, "%s; did you mean \"%s\"?", fault->message, best.name);
    return NULL;
}

const char *wire_type_name(const struct wire_type *type) {
    static const char *const names[] = {
        [WIRE_TYPE_BOOL] = "bool",     [WIRE_TYPE_INT] = "int",       [WIRE_TYPE_FLOAT] = "float",
        [WIRE_TYPE_DOUBLE] = "float",  [WIRE_TYPE_HANDLE] = "handle", [WIRE_TYPE_NAME] = "string",
        [WIRE_TYPE_TEXT] = "string",   [WIRE_TYPE_BYTES] = "bin",     [WIRE_TYPE_ENUM] = "enum",
        [WIRE_TYPE_VECTOR] = "vector", [WIRE_TYPE_STRUCT] = "map",    [WIRE_TYPE_ONE_OF] = "one_of",
        [WIRE_TYPE_LIST] = "list",     [WIRE_TYPE_MAP] = "map",       [WIRE_TYPE_ANY] = "any",
    };
    return names[type->kind];
}
