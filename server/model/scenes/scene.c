#include "model/scenes/scene.h"

#include <inttypes.h>

#include "model/core/client.h"
#include "model/core/core.h"

struct scene *scene_find(struct core *core, const char *name) {
    struct table_entry *entry = table_find(&core->scenes_by_name, name, strlen(name));
    return entry ? CONTAINER_OF(entry, struct scene, by_name) : NULL;
}

bool scene_may_schedule(struct scene *scene, uint64_t at, size_t parts, struct fault *fault) {
    const struct core *core = scene->core;
    at = core_at(core, at);
    if (at == AT_ONCE) return true;
    uint64_t now = core_time(core);
    if (at <= now) return true;

    expiring_count_advance(&scene->scheduled_parts, now);
    size_t waiting = commands_outstanding_in(scene->mix) + scene->scheduled_parts.count;
    int64_t most = core->settings->limits.scheduled;
    if ((int64_t)(waiting + parts) >= most)
        return fail(fault, FAULT_LIMIT,
                    "at most %" PRId64 " changes of a scene may wait for their time (scheduled)",
                    most);
    if (parts) expiring_count_add(&scene->scheduled_parts, parts, at + 1);
    return true;
}

void scene_copy_event(struct scene *scene, const struct outbox *already_sent,
                      const struct wire_type *type, const void *event) {
    LIST_EACH(link, &scene->monitors) {
        struct outbox *outbox = CONTAINER_OF(link, struct monitor, link)->outbox;
        if (outbox != already_sent) outbox_event(outbox, type, event);
    }
}

void scene_send_event(struct scene *scene, struct client *client, const struct wire_type *type,
                      const void *event) {
    struct outbox *outbox = client && client->outbox.wants_events ? &client->outbox : NULL;
    if (outbox) outbox_event(outbox, type, event);
    scene_copy_event(scene, outbox, type, event);
}

void scene_broadcast_event(struct scene *scene, const struct wire_type *type, const void *event) {
    LIST_EACH(link, &scene->clients) {
        outbox_event(&CONTAINER_OF(link, struct client, in_scene)->outbox, type, event);
    }
    LIST_EACH(link, &scene->monitors) {
        struct outbox *outbox = CONTAINER_OF(link, struct monitor, link)->outbox;
        if (CONTAINER_OF(outbox, struct client, outbox)->scene != scene)
            outbox_event(outbox, type, event);
    }
}
