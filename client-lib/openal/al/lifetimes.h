/* Making and deleting objects. Either all of a call's objects are made or deleted, or none. */
#pragma once

#include "state/registry.h"

struct kind {
    uint32_t size;
    bool has_null; /* the name 0 is valid, and stands for none */
    struct names *(*names)(struct context *context);

    /* Each may be NULL. */
    uint32_t (*most)(const struct context *context);
    void (*init)(struct context *context, void *object);
    bool (*is_in_use)(const void *object);
    void (*end)(struct context *context, void *object);
};

ALenum objects_generate(struct context *context, const struct kind *kind, ALsizei count,
                        ALuint *names);
ALenum objects_delete(struct context *context, const struct kind *kind, ALsizei count,
                      const ALuint *names);
ALboolean object_exists(const struct kind *kind, ALuint name);

/* The error for a list of names that should all be in `table`. */
ALenum names_check(const struct names *table, bool has_null, ALsizei count, const ALuint *names);

/* Defines alGenNOUNs(), alDeleteNOUNs() and alIsNOUN(). */
#define LIFETIME(noun, kind)                                                                       \
    void alGen##noun##s(ALsizei count, ALuint *names) {                                            \
        WITH_CONTEXT(objects_generate(context, &(kind), count, names));                            \
    }                                                                                              \
    void alDelete##noun##s(ALsizei count, const ALuint *names) {                                   \
        WITH_CONTEXT(objects_delete(context, &(kind), count, names));                              \
    }                                                                                              \
    ALboolean alIs##noun(ALuint name) {                                                            \
        return object_exists(&(kind), name);                                                       \
    }
