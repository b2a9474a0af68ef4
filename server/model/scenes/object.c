#include "model/scenes/object.h"

#include <inttypes.h>

#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/group.h"
#include "model/scenes/scene.h"

static uint64_t redeem_lease(const struct object_terms *terms, struct fault *fault) {
    struct handle_slot *slot = handles_slot(&terms->scene->core->handles, terms->lease);
    if (terms->client && slot_is_leased_to(slot, terms->client)) {
        client_redeem_lease(terms->client, terms->lease);
        return terms->lease;
    }
    if (slot && !slot->is_leased && slot->object)
        fault_format(fault, FAULT_INVALID, "handle %" PRIu64 " is already in use", terms->lease);
    else if (slot && slot->is_leased)
        fault_format(fault, FAULT_DENIED, "handle %" PRIu64 " is leased to another connection",
                     terms->lease);
    else
        fault_format(fault, FAULT_STALE_HANDLE,
                     "handle %" PRIu64 " is spent, or did not come from handles.lease",
                     terms->lease);
    return 0;
}

static uint64_t claim_handle(const struct object_terms *terms, struct fault *fault) {
    if (terms->lease) return redeem_lease(terms, fault);
    struct handles *handles = &terms->scene->core->handles;
    if (terms->client && !client_may_own(terms->client, 1, fault)) return 0;
    return handles_reserve(handles, 1, fault) ? handles_take(handles) : 0;
}

static void disown(struct object *object) {
    if (object->owner)
        object->owner->object_count--;
    else
        object->scene->ownerless_count--;
    list_remove(&object->in_owner);
    object->owner = NULL;
    if (object->is_in_group) group_leave(object->scene, object);
    object->is_in_group = false;
}

bool object_add(struct object *object, const struct object_class *class,
                const struct object_terms *terms, struct fault *fault) {
    struct scene *scene = terms->scene;
    bool owned = terms->client && (scene->private || !terms->detach);
    int64_t most = scene->core->settings->limits.client_handles;
    if (!owned && scene->ownerless_count >= most)
        return fail(fault, FAULT_LIMIT,
                    "a scene holds at most %" PRId64 " detached objects (client_handles)", most);
    const char *group = scene->core->group;
    if (group && !group_join(scene, owned ? terms->client : NULL, group, object))
        return fail_no_memory(fault);
    uint64_t handle = claim_handle(terms, fault);
    if (!handle && group) group_leave(scene, object);
    if (!handle) return false;

    *object = (struct object){
        .class = class, .scene = scene, .handle = handle, .is_in_group = group != NULL};
    handles_slot(&scene->core->handles, handle)->object = object;
    list_append(&scene->objects, &object->in_scene);
    list_init(&object->in_owner);
    if (owned) {
        object->owner = terms->client;
        list_append(&terms->client->objects, &object->in_owner);
        terms->client->object_count++;
    } else {
        scene->ownerless_count++;
    }
    return true;
}

void object_remove(struct object *object) {
    if (!object->handle) return;
    handles_retire(&object->scene->core->handles, object->handle);
    list_remove(&object->in_scene);
    disown(object);
    object->handle = 0;
}

struct object *object_find(const struct scene *scene, uint64_t handle,
                           const struct object_class *class, struct fault *fault) {
    struct object *object = handles_find(&scene->core->handles, handle);
    if (!object || (object->scene != scene && object->scene->ended))
        fault_format(fault, FAULT_STALE_HANDLE, "handle %" PRIu64 " is stale", handle);
    else if (object->scene != scene)
        fault_format(fault, FAULT_DENIED, "handle %" PRIu64 " belongs to another scene", handle);
    else if (class && object->class != class)
        fault_format(fault, FAULT_INVALID, "handle %" PRIu64 " is of kind %s, not %s", handle,
                     object->class->name, class->name);
    else
        return object;
    return NULL;
}

const char *object_group_name(const struct object *object) {
    return object->is_in_group ? group_of(object->scene, object)->key.name : NULL;
}

void object_abandon(struct object *object) {
    if (object->abandoned) return;
    disown(object);
    object->scene->ownerless_count++;
    object->abandoned = true;
    object->class->abandon(object);
}

void objects_abandon_owned(struct client *client) {
    while (!list_is_empty(&client->objects))
        object_abandon(CONTAINER_OF(client->objects.next, struct object, in_owner));
}

void objects_abandon_in(struct scene *scene) {
    /* Abandoning one object may remove others, so no link is kept: each goes to the back in
     * turn. */
    for (size_t left = list_length(&scene->objects); left && !list_is_empty(&scene->objects);
         left--) {
        struct link *link = scene->objects.next;
        list_remove(link);
        list_append(&scene->objects, link);
        object_abandon(CONTAINER_OF(link, struct object, in_scene));
    }
}
