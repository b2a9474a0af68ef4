#include "players/live_stream.h"

#include <math.h>

/* How far ahead Godot mixes: the stream's latency, and the longest frame that leaves no gap. */
#define AHEAD_SECONDS 0.15
#define FEED_SECONDS 2.0

static struct live_stream *asking;

static double mix_rate(void) {
    return as_real(CALL(singleton("AudioServer"), "get_mix_rate"));
}

void live_stream_start(struct live_stream *live, variant *stream, double seconds) {
    variant_keep(&live->playback, CALL(stream, "instantiate_playback"));
    CALL(&live->playback, "start", of_real(seconds));
    live->has_ended = false;
}

static void stop_asking(struct live_stream *live) {
    if (live->question) HASH_DEL(asking, live);
    live->question = 0;
}

static void pour(struct live_stream *live) {
    double rate = mix_rate();
    int64_t frames = (int64_t)(fmin(live->owed, FEED_SECONDS / 2) * rate);
    if (frames <= 0 || live->has_ended) return;
    live->owed = 0;
    variant *mixed = CALL(&live->playback, "mix_audio", of_real(1), of_int(frames));
    pinna_feed feed = {live->feed.handle};
    if (size_of(mixed))
        pinna_feed_write(connection(), feed,
                         godot.packed_vector2_array_operator_index_const(native_of(mixed), 0),
                         (uint32_t)size_of(mixed), 2);
    live->has_ended = !as_bool(CALL(&live->playback, "is_playing"));
    if (live->has_ended) pinna_feed_end(connection(), feed);
}

uint64_t live_stream_open(struct live_stream *live, GDObjectInstanceID node) {
    live_stream_close(live);
    live->feed.node = node;
    owner_set_handle(&live->feed,
                     pinna_feed_open(connection(), (int32_t)mix_rate(), 2, FEED_SECONDS).id);
    live->owed = AHEAD_SECONDS;
    if (live->has_ended) pinna_feed_end(connection(), (pinna_feed){live->feed.handle});
    pour(live);
    return live->feed.handle;
}

/* The game's clock and the sound card's drift apart, so the feed is asked how much it holds. What
 * is played between the question and the answer is owed as usual, but paid only with the answer. */
void live_stream_advance(struct live_stream *live, double seconds) {
    live->owed += seconds;
    if (live->question) return;
    pour(live);
    if (!live->feed.handle || live->has_ended) return;
    pinna_params *params = pinna_params_new();
    pinna_params_integer(params, "handle", (int64_t)live->feed.handle);
    live->question = pinna_request(connection(), "feed.get", params);
    pinna_params_free(params);
    if (live->question) HASH_ADD(hh, asking, question, sizeof live->question, live);
}

bool live_stream_take_answer(const pinna_event *event, const pinna_reply *details) {
    if (event->type != PINNA_EVENT_REPLY) return false;
    uint32_t question = (uint32_t)event->count;
    struct live_stream *live;
    HASH_FIND(hh, asking, &question, sizeof question, live);
    if (!live) return true;
    stop_asking(live);
    if (!event->code)
        live->owed += AHEAD_SECONDS - pinna_reply_number(details, "buffered", 0) / mix_rate();
    return true;
}

void live_stream_close(struct live_stream *live) {
    stop_asking(live);
    connection_notify_about(&live->feed, "sound.free", NULL);
    owner_set_handle(&live->feed, 0);
}

void live_stream_free(struct live_stream *live) {
    live_stream_close(live);
    CALL(&live->playback, "stop");
    variant_keep(&live->playback, of_null());
}
