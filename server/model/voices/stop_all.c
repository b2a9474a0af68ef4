#include "model/voices/stop_all.h"

#include "model/core/core.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/voices/emitter.h"
#include "model/voices/voice_queue.h"

struct stop {
    const struct voice_filter *filter;
    const struct voice_queue *queue;
    float fade;
    uint64_t at;
};

static bool matches(const struct voice *layer, const struct stop *stop) {
    const struct voice_filter *filter = stop->filter;
    const char *tag = voice_names(layer->first_layer).tag;
    return layer->mix && (!filter->bus || bus_is_under(layer->bus, filter->bus)) &&
           (!filter->emitter || layer->emitter == filter->emitter) &&
           (!filter->queue || voice_queue_of(layer) == stop->queue) &&
           (!filter->tag || (tag && strcmp(tag, filter->tag) == 0));
}

/* A voice of several layers is stopped once, for the first that matches. */
static void consider(const struct voice *layer, const struct stop *stop) {
    const struct voice *first = layer->first_layer;
    while (first && !matches(first, stop)) first = first->next_layer;
    if (first == layer) voice_stop(layer->first_layer, END_STOPPED, stop->fade, stop->at);
}

static void consider_under(const struct bus *bus, const struct stop *stop) {
    LIST_EACH(link, &bus->voices) consider(CONTAINER_OF(link, struct voice, in_bus), stop);
    LIST_EACH(link, &bus->children) consider_under(CONTAINER_OF(link, struct bus, in_parent), stop);
}

bool voices_stop_all(struct scene *scene, const struct voice_filter *filter, float fade,
                     uint64_t at, struct fault *fault) {
    if (!scene_may_schedule(scene, at, 0, fault)) return false;
    const struct stop stop = {filter, voice_queue_find(scene, filter->queue), fade, at};
    if (filter->queue && !stop.queue) return true;
    if (stop.queue) {
        LIST_EACH(link, &stop.queue->layers) {
            consider(CONTAINER_OF(link, struct voice_wait, in_queue)->layer, &stop);
        }
    } else if (filter->emitter) {
        LIST_EACH(link, &filter->emitter->voices) {
            consider(CONTAINER_OF(link, struct voice, in_emitter), &stop);
        }
    } else if (filter->bus) {
        consider_under(filter->bus, &stop);
    } else {
        LIST_EACH(link, &scene->voices) consider(CONTAINER_OF(link, struct voice, in_scene), &stop);
    }
    /* An echo is shared, so it goes only with all of its voices. */
    if (!filter->emitter && !filter->tag && !filter->queue)
        command_drop_held(scene->mix, filter->bus ? filter->bus->mix : NULL,
                          core_at(scene->core, at));
    return true;
}
