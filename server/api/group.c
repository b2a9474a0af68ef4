/* group.free. */
#include "model/scenes/group.h"

#include "api/call.h"
#include "model/scenes/scene.h"
#include "model/voices/emitter.h"
#include "model/voices/voice.h"

/* A voice stays a member while it fades, so that a second call can hurry it. */
static void end_member(struct object *object, float fade) {
    if (object->class == &voice_class)
        voice_stop(CONTAINER_OF(object, struct voice, object), END_STOPPED, fade, AT_ONCE);
    else if (object->class == &emitter_class)
        emitter_free(CONTAINER_OF(object, struct emitter, object), fade);
    else
        object_abandon(object);
}

/* Ending one member may end others, and the group with the last. So the group is looked up anew
 * each time, and each member goes to the back in its turn. */
static void end_members(const struct scene *scene, const struct client *owner,
                        const struct wire_group_free *params) {
    struct group *group = group_find(scene, owner, params->name);
    for (size_t left = group ? list_length(&group->members) : 0; left && group; left--) {
        struct link *link = group->members.next;
        list_remove(link);
        list_append(&group->members, link);
        end_member(CONTAINER_OF(link, struct group_member, in_group)->object, params->fade);
        group = group_find(scene, owner, params->name);
    }
}

void api_group_free(struct call *call, const struct wire_group_free *params) {
    struct fault fault;
    bool allowed = scene_may_schedule(call->scene, AT_ONCE, 0, &fault);
    if (allowed) {
        end_members(call->scene, call->client, params);
        end_members(call->scene, NULL, params);
    }
    call_answer(call, allowed, NULL, &fault);
}
