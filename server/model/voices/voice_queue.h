/* Named queues of voices, as for lines of speech. The mixer keeps their order (mix/voices/queue.h).
 * A queue exists while it has a voice. */
#pragma once

#include "base/table.h"
#include "model/voices/voice.h"

struct voice_queue {
    char name[WIRE_KEY_SIZE];
    struct table_entry by_name;
    struct link layers; /* of struct voice_wait, by in_queue; oldest first */
    struct mix_queue *mix;
    uint64_t turns; /* the voices that have joined */
};

/* NULL if it has no voice, and for a NULL `name`. */
struct voice_queue *voice_queue_find(const struct scene *scene, const char *name);

/* For each layer of a new voice in turn; each has its `wait`. False when out of memory. */
bool voice_queue_join(struct voice *layer, const char *name);

/* Harmless for a layer that is in none. */
void voice_queue_leave(struct voice *layer);

/* Whether voice_queue_interrupt() with no time would free a voice slot. */
bool voice_queue_holds_slot(const struct voice_queue *queue);

/* Stops the voices of its queue that came before this one. */
void voice_queue_interrupt(struct voice *voice, uint64_t at);

static inline struct voice_queue *voice_queue_of(const struct voice *layer) {
    return layer && layer->wait ? layer->wait->queue : NULL;
}

/* The last voice that must end before the layer's turn comes, or NULL. */
static inline struct voice *voice_queue_ahead(const struct voice *layer) {
    const struct voice_queue *queue = voice_queue_of(layer);
    if (!queue || !layer->wait) return NULL;
    for (struct link *link = layer->wait->in_queue.previous; link != &queue->layers;
         link = link->previous) {
        struct voice *other = CONTAINER_OF(link, struct voice_wait, in_queue)->layer->first_layer;
        if (other != layer->first_layer) return other;
    }
    return NULL;
}
