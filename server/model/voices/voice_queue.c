#include "model/voices/voice_queue.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/core/core.h"
#include "model/scenes/scene.h"

static struct voice_wait *wait_at(struct link *link) {
    return CONTAINER_OF(link, struct voice_wait, in_queue);
}

struct voice_queue *voice_queue_find(const struct scene *scene, const char *name) {
    struct table_entry *entry =
        name && *name ? table_find(&scene->queues, name, strlen(name)) : NULL;
    return entry ? CONTAINER_OF(entry, struct voice_queue, by_name) : NULL;
}

static struct voice_queue *create(struct scene *scene, const char *name) {
    struct voice_queue *queue = calloc(1, sizeof *queue);
    struct mix_queue *mix = mix_queue_create();
    if (!queue || !mix || !table_reserve(&scene->queues)) {
        mix_queue_free(mix);
        free(queue);
        return NULL;
    }
    snprintf(queue->name, sizeof queue->name, "%s", name);
    queue->mix = mix;
    list_init(&queue->layers);
    table_add(&scene->queues, &queue->by_name, queue->name, strlen(queue->name));
    return queue;
}

bool voice_queue_join(struct voice *layer, const char *name) {
    struct scene *scene = layer->object.scene;
    struct voice_queue *queue = voice_queue_find(scene, name);
    if (!queue && !(queue = create(scene, name))) return false;
    queue->turns += layer == layer->first_layer;
    layer->wait->queue = queue;
    layer->wait->interrupted_at = UINT64_MAX;
    list_append(&queue->layers, &layer->wait->in_queue);
    return true;
}

void voice_queue_leave(struct voice *layer) {
    struct voice_queue *queue = voice_queue_of(layer);
    if (!queue) return;
    list_remove(&layer->wait->in_queue);
    layer->wait->queue = NULL;
    if (!list_is_empty(&queue->layers)) return;
    struct table *queues = &layer->object.scene->queues;
    table_remove(queues, &queue->by_name);
    if (!table_count(queues)) table_clear(queues);
    mix_queue_free(queue->mix);
    free(queue);
}

bool voice_queue_holds_slot(const struct voice_queue *queue) {
    for (struct link *link = queue->layers.previous; link != &queue->layers; link = link->previous)
        if (!list_is_empty(&wait_at(link)->layer->first_layer->in_slots)) return true;
    return false;
}

void voice_queue_interrupt(struct voice *voice, uint64_t at) {
    const struct voice_queue *queue = voice_queue_of(voice);
    at = core_at(voice->object.scene->core, at);
    for (struct link *link = voice->wait->in_queue.previous; link != &queue->layers;
         link = link->previous) {
        struct voice_wait *earlier = wait_at(link);
        if (earlier->interrupted_at <= at) return; /* and so were all before it */
        earlier->interrupted_at = at;
        if (earlier->layer == voice_sounding_layer(earlier->layer->first_layer))
            voice_stop(earlier->layer->first_layer, END_STOPPED, 0, at);
    }
}
