/* An object is anything with a handle: a sound, a voice, an emitter, a mesh. It has a kind and a
 * scene, and usually an owner, the client that it ends with.
 *
 * A kind of object embeds `struct object`, and gets back from it with CONTAINER_OF. */
#pragma once

#include <stdint.h>

#include "base/list.h"
#include "protocol/fault.h"

struct client;
struct core;
struct object;
struct scene;
struct sound;

struct object_class {
    const char *name; /* for messages: "voice", "sound" */
    /* Called once, when the object's owner has left or its scene is ending; `owner` is already
     * NULL. The object must call object_remove(), now or when it has faded out. The scene lasts
     * until then. */
    void (*abandon)(struct object *object);
    /* What voices play. NULL for a kind that is not playable. */
    struct sound *(*sound)(struct object *object);
};

struct object {
    const struct object_class *class;
    struct scene *scene;
    uint64_t handle;      /* 0 once removed */
    struct client *owner; /* NULL when detached or abandoned */
    struct link in_owner, in_scene;
    bool abandoned, is_in_group;
};

/* Who asks for a new object, and on what terms. */
struct object_terms {
    struct client *client;
    struct scene *scene;
    uint64_t lease; /* a handle that `client` has leased, or 0 for a new one */
    bool detach;    /* outlive the client; ignored in a private scene */
};

/* Gives the object its handle, and puts it in the group that the running call names. On failure
 * nothing has changed. */
bool object_add(struct object *object, const struct object_class *class,
                const struct object_terms *terms, struct fault *fault);

/* Makes the handle stale. Harmless for an object that is zeroed or already removed. */
void object_remove(struct object *object);

/* The object that a call in `scene` means by `handle`. Otherwise NULL, and the fault is
 * stale_handle, denied (another scene's) or invalid (not of `class`; NULL takes any kind). */
struct object *object_find(const struct scene *scene, uint64_t handle,
                           const struct object_class *class, struct fault *fault);

/* The name of its group, or NULL. */
const char *object_group_name(const struct object *object);

/* Ends the object as if its owner had left. */
void object_abandon(struct object *object);

/* Abandons each object in the list of a client, or of a scene. */
void objects_abandon_owned(struct client *client);
void objects_abandon_in(struct scene *scene);
