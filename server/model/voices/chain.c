#include "model/voices/chain.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/scenes/scene.h"

enum { REMEMBERED = 256 };

/* A ring. */
struct chain_links {
    size_t count;
    struct chain_link {
        uint64_t handle, after;
    } items[REMEMBERED];
};

void chain_remember(struct scene *scene, uint64_t handle, uint64_t after) {
    if (!handle || !after) return;
    if (!scene->chain_links) scene->chain_links = calloc(1, sizeof *scene->chain_links);
    struct chain_links *links = scene->chain_links;
    if (links) links->items[links->count++ % REMEMBERED] = (struct chain_link){handle, after};
}

struct voice *chain_find_ahead(const struct scene *scene, uint64_t handle) {
    const struct chain_links *links = scene->chain_links;
    /* A link names an older voice, so one pass from the newest follows the whole chain. */
    for (size_t age = 1; links && age <= MIN(links->count, REMEMBERED); age++) {
        const struct chain_link *link = &links->items[(links->count - age) % REMEMBERED];
        if (link->handle != handle) continue;
        handle = link->after;
        struct voice *voice = voice_find(scene, handle, &(struct fault){0});
        if (voice && !list_is_empty(&voice->in_slots)) return voice;
    }
    return NULL;
}
