/* OpenAL has up to twelve functions that set or get one kind of object's properties. They all come
 * down to a key and some values, which are checked against a table. */
#pragma once

#include <float.h>
#include <stddef.h>

#include "state/objects.h"

enum value_type { VALUE_FLOAT = 1, VALUE_INT = 2, VALUE_DOUBLE = 4, VALUE_BOOLEAN = 8 };
enum { ANY_NUMBER = VALUE_FLOAT | VALUE_INT };

/* The program's own memory. */
struct values {
    enum value_type type;
    int count; /* 0 from a vector function: as many as the property has */
    void *data;
};

static inline double value_at(struct values values, int index) {
    if (values.type == VALUE_FLOAT) return ((const ALfloat *)values.data)[index];
    return ((const ALint *)values.data)[index];
}

/* Whether they suit a property that has `count` values of one of those types. */
static inline bool values_fit(struct values values, unsigned types, int count) {
    return values.type & types && (!values.count || values.count == count);
}

/* Gives the program the value of a property that has only one. */
ALenum values_give(struct values values, unsigned types, double value);

struct property {
    const char *name;
    ALenum key;
    unsigned types;
    int count;
    unsigned offset; /* of its floats, in the object */
    float low, high, initial;
    bool is_whole;
    unsigned changes; /* for its owner: what setting it marks */
};

#define NUMBER(key, owner, member, low, high, initial, changes)                                    \
    { #key, key, ANY_NUMBER, 1, offsetof(struct owner, member), low, high, initial, false, changes }
#define CHOICE(key, owner, member, high, initial, changes)                                         \
    { #key, key, ANY_NUMBER, 1, offsetof(struct owner, member), 0, high, initial, true, changes }
#define VECTOR(key, owner, member, count, changes)                                                 \
    {                                                                                              \
#key, key, ANY_NUMBER, count, offsetof(struct owner, member), -FLT_MAX, FLT_MAX, 0, false, \
            changes                                                                                \
    }

/* A table ends with a zeroed row. These give NULL, or AL_NONE, for what it lacks. */
static inline const struct property *property_find(const struct property *table, ALenum key) {
    while (table->name && table->key != key) table++;
    return table->name ? table : NULL;
}
ALenum property_named(const struct property *table, const char *name);

void properties_init(const struct property *table, void *object);

/* A NULL property is AL_INVALID_ENUM. `differs` is set if the object changes. */
ALenum property_set(const struct property *property, void *object, struct values values,
                    bool *differs);
ALenum property_get(const struct property *property, const void *object, struct values values);

/* Defines a family of functions, such as alSourcef() and alGetSourcefv(), on
 *     ALenum set(struct context *, ALuint name, ALenum key, struct values)
 * and a `get` like it. Those are never given NULL values. `with` is NAMED, or UNNAMED for the
 * listener, whose functions take no name. */
#define NAMED(...) ALuint name, __VA_ARGS__
#define NAMED_ID name
#define UNNAMED(...) __VA_ARGS__
#define UNNAMED_ID 0

#define ACCESS(function, id, type, count, memory)                                                  \
    struct values given = {type, count, (void *)(memory)};                                         \
    WITH_CONTEXT(given.data ? function(context, id, key, given) : AL_INVALID_VALUE)

/* NOLINTBEGIN(bugprone-macro-parentheses): `ctype` is a type */
#define ACCESSORS_OF(noun, with, letter, ctype, type, set, get)                                    \
    void al##noun##letter(with(ALenum key, ctype value)) {                                         \
        ACCESS(set, with##_ID, type, 1, &value);                                                   \
    }                                                                                              \
    void al##noun##letter##v(with(ALenum key, const ctype *values)) {                              \
        ACCESS(set, with##_ID, type, 0, values);                                                   \
    }                                                                                              \
    void alGet##noun##letter(with(ALenum key, ctype *value)) {                                     \
        ACCESS(get, with##_ID, type, 1, value);                                                    \
    }                                                                                              \
    void alGet##noun##letter##v(with(ALenum key, ctype *values)) {                                 \
        ACCESS(get, with##_ID, type, 0, values);                                                   \
    }

#define TRIPLE_ACCESSORS_OF(noun, with, letter, ctype, type, set, get)                             \
    void al##noun##3##letter(with(ALenum key, ctype x, ctype y, ctype z)) {                        \
        ACCESS(set, with##_ID, type, 3, ((ctype[]){x, y, z}));                                     \
    }                                                                                              \
    void alGet##noun##3##letter(with(ALenum key, ctype *x, ctype *y, ctype *z)) {                  \
        bool has_room = x && y && z;                                                               \
        ctype all[3] = {has_room ? *x : 0, has_room ? *y : 0, has_room ? *z : 0};                  \
        ACCESS(get, with##_ID, type, 3, has_room ? all : NULL);                                    \
        if (has_room) *x = all[0], *y = all[1], *z = all[2];                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define ACCESSORS(noun, with, set, get)                                                            \
    ACCESSORS_OF(noun, with, f, ALfloat, VALUE_FLOAT, set, get)                                    \
    ACCESSORS_OF(noun, with, i, ALint, VALUE_INT, set, get)

#define TRIPLE_ACCESSORS(noun, with, set, get)                                                     \
    TRIPLE_ACCESSORS_OF(noun, with, f, ALfloat, VALUE_FLOAT, set, get)                             \
    TRIPLE_ACCESSORS_OF(noun, with, i, ALint, VALUE_INT, set, get)
