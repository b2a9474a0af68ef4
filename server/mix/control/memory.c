#include "mix/control/memory.h"

#include <stdlib.h>
#include <string.h>

#include "dsp/limiter.h"
#include "dsp/stream.h"
#include "mix/acoustics.h"
#include "mix/hearing/binaural.h"
#include "mix/voices/emitter.h"
#include "mix/voices/progress.h"
#include "mix/voices/sound_field.h"
#include "platform/memory.h"

void *mix_allocate(size_t size) {
    size = (size + SIMD_ALIGNMENT - 1) / SIMD_ALIGNMENT * SIMD_ALIGNMENT;
    void *memory = os_aligned_alloc(SIMD_ALIGNMENT, size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool voice_extras_provide(struct voice_extras **extras) {
    if (*extras) return true;
    *extras = calloc(1, sizeof **extras);
    if (!*extras) return false;
    list_init(&(*extras)->cohort.link);
    list_init(&(*extras)->sync.followers);
    list_init(&(*extras)->sync.following);
    (*extras)->quantized.next_seek = STREAM_NO_SEEK;
    return true;
}

void voice_extras_free(struct voice_extras *extras) {
    if (!extras) return;
    if (extras->allocated_progress) ring_destroy(&extras->allocated_progress->news);
    free(extras->allocated_progress);
    free(extras->allocated_sends);
    free(extras->wide_filters);
    sound_field_destroy(extras->field);
    free(extras);
}

void pack_destroy(struct pack *pack) {
    list_remove(&pack->control.in_scene);
    os_aligned_free(pack->binaural);
    os_aligned_free(pack->older_history);
    os_aligned_free(pack->stretches);
    os_aligned_free(pack);
}

void mix_scene_destroy(struct mix_scene *scene) {
    LIST_EACH(link, &scene->control.packs)
    pack_destroy(CONTAINER_OF(link, struct pack, control.in_scene));
    if (scene->root) mix_bus_destroy(scene->root);
    if (scene->binaural) binaural_destroy(scene->binaural);
    if (scene->limiter) limiter_destroy(scene->limiter);
    mix_acoustics_release(scene->acoustics);
    free((void *)scene->properties.zones.items);
    free(scene);
}

void mix_scene_release(struct mix_scene *scene) {
    if (!--scene->control.references) mix_scene_destroy(scene);
}

void mix_bus_destroy(struct mix_bus *bus) {
    bus->scene->control.wanted_returns -= bus->control.wants_return;
    effect_chain_destroy(&bus->control.effects);
    beat_clock_destroy(bus->control.clock);
    diffuser_destroy(bus->diffuser);
    list_remove(&bus->control.in_scene);
    os_aligned_free(bus);
}

void mix_bus_release(struct mix_bus *bus) {
    if (--bus->control.references) return;
    struct mix_scene *scene = bus->scene;
    mix_bus_destroy(bus);
    mix_scene_release(scene);
}

void mix_emitter_release(struct mix_emitter *emitter) {
    if (--emitter->control.references) return;
    struct mix_scene *scene = emitter->scene;
    free(emitter);
    mix_scene_release(scene);
}
