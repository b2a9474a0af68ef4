#include "mix/control/pack_pool.h"

#include <stdlib.h>
#include <string.h>

#include "mix/acoustics.h"
#include "mix/control/memory.h"
#include "mix/hearing/binaural.h"

enum { ALL_LANES = (1 << SPATIAL_LANES) - 1, SPARE_PACKS = 4 };

static void open_arrival(struct message *message) {
    struct pack *pack = CONTAINER_OF(message, struct pack, arrival);
    list_append(&pack->scene->packs, &pack->link);
    mailbox_return(&pack->scene->mixer->mailbox, message);
}

static void open_departure(struct message *message) {
    struct pack *pack = CONTAINER_OF(message, struct pack, departure);
    list_remove(&pack->link);
    list_remove(&pack->in_awake);
    mailbox_return(&pack->scene->mixer->mailbox, message);
}

static bool provide_lanes(char **lanes, size_t size) {
    if (!*lanes) *lanes = mix_allocate(SPATIAL_LANES * size);
    return *lanes;
}

static bool provide_spatializer(struct pack *pack, enum spatializer_memory memory) {
    return (memory < SPATIALIZER_USUAL || provide_lanes(&pack->binaural, pack->binaural_size)) &&
           (memory < SPATIALIZER_WIDE || provide_lanes(&pack->older_history, pack->wide_size));
}

bool packs_provide_spatializer(struct mix_scene *scene, enum spatializer_memory memory) {
    if (memory <= scene->control.spatializer) return true;
    LIST_EACH(link, &scene->control.packs) {
        if (!provide_spatializer(CONTAINER_OF(link, struct pack, control.in_scene), memory))
            return false;
    }
    scene->control.spatializer = memory;
    return true;
}

static bool provide_stretches(struct pack *pack) {
    if (!pack->stretches) pack->stretches = mix_allocate(SPATIAL_LANES * sizeof *pack->stretches);
    for (int lane = 0; pack->stretches && lane < SPATIAL_LANES; lane++)
        pack->stretches[lane] = STRETCH_UNUSED;
    return pack->stretches;
}

bool packs_provide_stretches(struct mix_scene *scene) {
    if (scene->control.has_stretches) return true;
    LIST_EACH(link, &scene->control.packs) {
        if (!provide_stretches(CONTAINER_OF(link, struct pack, control.in_scene))) return false;
    }
    return scene->control.has_stretches = true;
}

static void close_departure(struct message *message) {
    struct pack *pack = CONTAINER_OF(message, struct pack, departure);
    struct mix_scene *scene = pack->scene;
    pack_destroy(pack);
    mix_scene_release(scene);
}

static void close_retirement(struct message *message) {
    mix_voice_release(CONTAINER_OF(message, struct mix_voice, retirement));
}

static const struct message_class arrival_class = {.open = open_arrival, .close = message_keep};
static const struct message_class departure_class = {.open = open_departure,
                                                     .close = close_departure};
static const struct message_class retirement_class = {.close = close_retirement};
static const struct message_class end_notice_class = {.close = NULL};

static bool add_pack(struct mix_scene *scene) {
    struct pack *pack = mix_allocate(sizeof *pack);
    if (!pack) return false;
    pack->scene = scene;
    list_init(&pack->in_awake);
    pack->binaural_size = binaural_least_voice_size(scene->binaural);
    pack->wide_size = binaural_wide_size(scene->mixer->options.rate);
    list_append(&scene->control.packs, &pack->control.in_scene);
    if (!provide_spatializer(pack, scene->control.spatializer) ||
        (scene->control.has_stretches && !provide_stretches(pack))) {
        pack_destroy(pack);
        return false;
    }
    pack->arrival.class = &arrival_class;
    pack->departure.class = &departure_class;
    pack->control.free = ALL_LANES;
    for (int lane = 0; lane < SPATIAL_LANES; lane++) {
        struct mix_voice *voice = &pack->voices[lane];
        voice->pack = pack;
        voice->lane = lane;
        voice->end_notice.class = &end_notice_class;
        voice->retirement.class = &retirement_class;
        lanes_configure(&pack->lanes, &pack->masks, lane, &voice_defaults, VOICE_ALL);
    }
    list_append(&scene->control.open_packs, &pack->control.link);
    scene->control.empty_packs++;
    mailbox_send(&scene->mixer->mailbox, &pack->arrival);
    return true;
}

struct mix_voice *mix_voice_reserve(struct mix_scene *scene) {
    if (list_is_empty(&scene->control.open_packs) && !add_pack(scene)) return NULL;
    struct pack *pack = CONTAINER_OF(scene->control.open_packs.next, struct pack, control.link);
    if (pack->control.free == ALL_LANES) scene->control.empty_packs--;
    struct mix_voice *voice = &pack->voices[__builtin_ctz(pack->control.free)];
    lane_mark(&pack->control.free, voice->lane, false);
    if (!pack->control.free) list_remove(&pack->control.link);
    if (pack->binaural) memset(mix_voice_binaural(voice), 0, pack->binaural_size);
    voice->control.references = 1;
    scene->control.references++;
    return voice;
}

/* Empty packs go to the back of the queue, so that voices crowd into the others. */
static void retire_or_keep_spare(struct pack *pack) {
    struct mix_scene *scene = pack->scene;
    list_remove(&pack->control.link);
    if (scene->control.empty_packs < SPARE_PACKS || scene->control.freed) {
        list_append(&scene->control.open_packs, &pack->control.link);
        scene->control.empty_packs++;
    } else {
        scene->control.references++;
        mailbox_send(&scene->mixer->mailbox, &pack->departure);
    }
}

void mix_voice_release(struct mix_voice *voice) {
    if (--voice->control.references) return;
    acoustics_voice_release(voice->acoustics);
    voice->acoustics = NULL;
    voice_extras_free(voice->control.extras);
    struct pack *pack = voice->pack;
    struct mix_scene *scene = pack->scene;
    if (!pack->control.free) list_append(scene->control.open_packs.next, &pack->control.link);
    lane_mark(&pack->control.free, voice->lane, true);
    if (pack->control.free == ALL_LANES) retire_or_keep_spare(pack);
    mix_scene_release(scene);
}
