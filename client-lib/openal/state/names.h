/* The names by which a program knows its objects of one kind. A deleted name is not given out
 * again until the count wraps at 2^31, so using one is an error and never reaches another object.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Every object starts with this. */
struct named {
    uint32_t name;
};

/* An object lies at the low bits of its name, and names that would collide are skipped. */
struct names {
    struct named **objects;
    uint32_t capacity, count, last;
};

/* Makes a zeroed object of `size` bytes. NULL if there is no memory. */
void *names_create(struct names *names, uint32_t size);
void names_delete(struct names *names, void *object);

/* Frees the table and every object in it. */
void names_free(struct names *names);

static inline void *names_find(const struct names *names, uint32_t name) {
    struct named *object = names->capacity ? names->objects[name & (names->capacity - 1)] : 0;
    return object && object->name == name ? object : 0;
}

/* The next object from `*cursor` on, or NULL. */
void *names_next(const struct names *names, uint32_t *cursor);

#define FOR_EACH_NAMED(type, object, names)                                                        \
    for (uint32_t cursor = 0; cursor < (names)->capacity;)                                         \
        for (struct type * (object); ((object) = names_next(names, &cursor));)
