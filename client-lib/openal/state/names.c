#include "state/names.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64, MOST_CAPACITY = 1 << 25 };

/* Names that differ in their low bits still differ in one more. */
static bool grow(struct names *names) {
    uint32_t capacity = names->capacity ? 2 * names->capacity : FIRST_CAPACITY;
    struct named **objects = capacity <= MOST_CAPACITY ? calloc(capacity, sizeof(void *)) : NULL;
    if (!objects) return false;
    FOR_EACH_NAMED (named, object, names) objects[object->name & (capacity - 1)] = object;
    free(names->objects);
    names->objects = objects;
    names->capacity = capacity;
    return true;
}

void *names_create(struct names *names, uint32_t size) {
    if (2 * names->count >= names->capacity && !grow(names)) return NULL;
    struct named *object = calloc(1, size);
    if (!object) return NULL;
    do names->last = names->last % INT32_MAX + 1;
    while (names->objects[names->last & (names->capacity - 1)]);
    object->name = names->last;
    names->count++;
    return names->objects[object->name & (names->capacity - 1)] = object;
}

void names_delete(struct names *names, void *object) {
    names->objects[((struct named *)object)->name & (names->capacity - 1)] = NULL;
    names->count--;
    free(object);
}

void names_free(struct names *names) {
    FOR_EACH_NAMED (named, object, names) free(object);
    free(names->objects);
    *names = (struct names){0};
}

void *names_next(const struct names *names, uint32_t *cursor) {
    while (*cursor < names->capacity)
        if (names->objects[(*cursor)++]) return names->objects[*cursor - 1];
    return NULL;
}
