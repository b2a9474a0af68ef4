#include "model/sounds/feed_sound.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "model/core/client.h"
#include "model/sounds/sound_store.h"

static void make_ready(struct sound *sound, struct stream *stream, int rate, int channels) {
    sound->stream = stream;
    sound->info.rate = rate;
    sound->info.channels = channels;
    sound->state = SOUND_READY;
}

struct sound *sound_from_feed(struct core *core, struct stream *stream, int rate, int channels,
                              struct fault *fault) {
    struct sound *sound = sound_create(core, NULL, SOUND_FEED, fault);
    if (sound)
        make_ready(sound, stream, rate, channels);
    else
        stream_free(stream);
    return sound;
}

static bool add_buffer(struct sound *sound, int rate, int channels, int64_t capacity,
                       double latency, struct fault *fault) {
    if (!sound_charge(sound, (int64_t)stream_bytes(channels, capacity), fault)) return false;
    make_ready(sound, stream_create_feed(channels, capacity), rate, channels);
    struct feed *feed = sound->stream ? malloc(sizeof *feed) : NULL;
    if (!feed) return fail_no_memory(fault);
    *feed = (struct feed){
        .sound = sound, .stream = sound->stream, .capacity = capacity, .latency = latency};
    stream_make_live(feed->stream, llround(latency * rate));
    list_init(&feed->in_sounds);
    sound->feed = feed;
    return true;
}

struct sound *feed_open(struct client *client, int rate, int channels, int64_t capacity,
                        double latency, struct fault *fault) {
    struct sound *sound = sound_create(client->core, client, SOUND_FEED, fault);
    if (sound && add_buffer(sound, rate, channels, capacity, latency, fault)) return sound;
    sound_release(sound);
    return NULL;
}

struct feed *feed_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct sound *sound = sound_find(scene, handle, fault);
    if (sound && !sound->feed)
        fault_format(fault, FAULT_INVALID, "handle %" PRIu64 " is of kind sound, not feed", handle);
    return sound ? sound->feed : NULL;
}
