#include "model/sounds/feed.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "mix/command.h"
#include "model/core/client.h"
#include "model/sounds/sound_store.h"

void feed_free(struct feed *feed) {
    if (feed) list_remove(&feed->in_sounds);
    free(feed);
}

/* Only the feeds that owe a feed.low are listed, so that the others cost nothing. */
static void set_writer(struct feed *feed, struct client *writer) {
    feed->writer = writer;
    list_remove(&feed->in_sounds);
    if (writer) list_append(&feed->sound->sounds->feeds, &feed->in_sounds);
}

int64_t feed_write(struct feed *feed, struct client *writer, const void *pcm, int64_t frames) {
    set_writer(feed, writer);
    feed->playhead_at_write = stream_playhead(feed->stream);
    return stream_append(feed->stream, pcm, frames);
}

int64_t feed_too_old(const struct feed *feed, int64_t frames) {
    return feed->latency ? MAX(frames - stream_room(feed->stream), 0) : 0;
}

static void release(void *sound) {
    ((struct sound *)sound)->sounds->feeds_read_at = UINT64_MAX; /* its playhead has moved */
    sound_release(sound);
}

bool feed_clear(struct feed *feed) {
    if (!stream_buffered(feed->stream)) return true;
    if (!command_skip_cleared(feed->sound->sounds->core->mixer, feed->stream, release, feed->sound))
        return false;
    sound_retain(feed->sound);
    stream_clear(feed->stream);
    return true;
}

bool feed_make_room(struct feed *feed, int64_t frames) {
    if (frames <= stream_room(feed->stream)) return true;
    if (feed->latency && frames > feed->capacity - stream_buffered(feed->stream)) feed_clear(feed);
    return stream_playhead(feed->stream) >= stream_cleared(feed->stream);
}

void feed_end(struct feed *feed) {
    stream_end(feed->stream);
    set_writer(feed, NULL);
}

void feeds_report_low(struct sounds *sounds) {
    uint64_t now = mixer_time(sounds->core->mixer);
    if (sounds->feeds_read_at == now) return;
    sounds->feeds_read_at = now;
    LIST_EACH(link, &sounds->feeds) {
        struct feed *feed = CONTAINER_OF(link, struct feed, in_sounds);
        if (stream_playhead(feed->stream) == feed->playhead_at_write) continue;
        struct wire_feed_low_event event = {.handle = feed->sound->object.handle,
                                            .buffered = stream_buffered(feed->stream)};
        if (2 * event.buffered >= feed->capacity) continue;
        outbox_event(&feed->writer->outbox, &wire_feed_low_event_type, &event);
        set_writer(feed, NULL);
    }
}

void feeds_forget_writer(struct sounds *sounds, const struct client *client) {
    LIST_EACH(link, &sounds->feeds) {
        struct feed *feed = CONTAINER_OF(link, struct feed, in_sounds);
        if (feed->writer == client) set_writer(feed, NULL);
    }
}
