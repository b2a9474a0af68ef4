#include "al/lifetimes.h"

enum { MOST_OBJECTS = 1 << 20 };

ALenum objects_generate(struct context *context, const struct kind *kind, ALsizei count,
                        ALuint *names) {
    if (count < 0 || (count && !names)) return AL_INVALID_VALUE;
    struct names *table = kind->names(context);
    if (count && table->count + count > (kind->most ? kind->most(context) : MOST_OBJECTS))
        return AL_OUT_OF_MEMORY;
    for (ALsizei i = 0; i < count; i++) {
        struct named *object = names_create(table, kind->size);
        if (!object) {
            objects_delete(context, kind, i, names);
            return AL_OUT_OF_MEMORY;
        }
        if (kind->init) kind->init(context, object);
        names[i] = object->name;
    }
    return AL_NO_ERROR;
}

ALenum names_check(const struct names *table, bool has_null, ALsizei count, const ALuint *names) {
    if (count < 0 || (count && !names)) return AL_INVALID_VALUE;
    for (ALsizei i = 0; i < count; i++)
        if ((names[i] || !has_null) && !names_find(table, names[i])) return AL_INVALID_NAME;
    return AL_NO_ERROR;
}

ALenum objects_delete(struct context *context, const struct kind *kind, ALsizei count,
                      const ALuint *names) {
    struct names *table = kind->names(context);
    ALenum error = names_check(table, kind->has_null, count, names);
    for (ALsizei i = 0; !error && kind->is_in_use && i < count; i++)
        if (names[i] && kind->is_in_use(names_find(table, names[i]))) error = AL_INVALID_OPERATION;
    for (ALsizei i = 0; !error && i < count; i++) {
        void *object = names_find(table, names[i]); /* a name may be there twice */
        if (object && kind->end) kind->end(context, object);
        if (object) names_delete(table, object);
    }
    return error;
}

ALboolean object_exists(const struct kind *kind, ALuint name) {
    registry_lock();
    struct context *context = registry_current();
    bool exists = context && (name ? names_find(kind->names(context), name) != 0 : kind->has_null);
    registry_unlock();
    return exists;
}
