/* feed.*. */
#include "model/sounds/feed_sound.h"

#include <math.h>

#include "api/call.h"
#include "api/pcm.h"
#include "base/numbers.h"
#include "dsp/stream.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/scenes/object.h"

void api_feed_open(struct call *call, const struct wire_feed_open *params) {
    struct fault fault;
    struct object_terms terms = {call->client, call->scene, params->handle, params->detach};
    int rate = params->has.rate ? (int)params->rate : call->core->rate;
    int64_t capacity = llround(params->buffer * rate);
    struct sound *sound = feed_open(call->client, rate, (int)params->channels, capacity, &fault);
    if (sound && sound_give_handle(sound, &terms, &fault)) {
        call_reply(call, &(struct wire_feed_open_result){.handle = sound_handle(sound),
                                                         .capacity = capacity});
        return;
    }
    call_fail(call, &fault);
}

/* NULL once it has failed the call. */
static struct feed *find(struct call *call, uint64_t handle) {
    struct fault fault;
    struct feed *feed = feed_find(call->scene, handle, &fault);
    if (!feed) call_fail(call, &fault);
    return feed;
}

/* The samples as floats, and no more of them than the feed can hold. NULL once it has failed the
 * call. */
static const void *widen(struct call *call, const struct feed *feed, const void *pcm,
                         int64_t *frames) {
    *frames = MIN(*frames, feed->capacity);
    size_t count = (size_t)*frames * sound_info(feed->sound)->channels;
    float *wide = call_allocate(call, (count + 1) * sizeof *wide);
    for (size_t i = 0; wide && i < count; i++) wide[i] = int16_read(pcm, i);
    return wide;
}

void api_feed_write(struct call *call, const struct wire_feed_write *params) {
    struct fault fault;
    int64_t frames;
    struct feed *feed = find(call, params->handle);
    if (!feed) return;
    if (!pcm_count_frames(params->pcm.size, params->format, sound_info(feed->sound)->channels,
                          &frames, &fault)) {
        call_fail(call, &fault);
    } else if (stream_is_complete(feed->stream)) {
        call_refuse(call, FAULT_INVALID, "the feed has been ended");
    } else {
        const void *pcm = params->pcm.data;
        if (params->format == WIRE_PCM_FORMAT_INT16 && !(pcm = widen(call, feed, pcm, &frames)))
            return;
        int64_t accepted = feed_write(feed, call->client, pcm, frames);
        call_reply(call, &(struct wire_feed_write_result){
                             .accepted = accepted, .buffered = stream_buffered(feed->stream)});
    }
}

void api_feed_end(struct call *call, const struct wire_feed_end *params) {
    struct feed *feed = find(call, params->handle);
    if (!feed) return;
    feed_end(feed);
    call_reply(call, NULL);
}

void api_feed_get(struct call *call, const struct wire_feed_get *params) {
    const struct feed *feed = find(call, params->handle);
    if (!feed) return;
    const struct sound_info *info = sound_info(feed->sound);
    call_reply(call, &(struct wire_feed_get_result){.handle = params->handle,
                                                    .rate = info->rate,
                                                    .channels = info->channels,
                                                    .buffer = (double)feed->capacity / info->rate,
                                                    .capacity = feed->capacity,
                                                    .buffered = stream_buffered(feed->stream),
                                                    .written = stream_frames(feed->stream),
                                                    .ended = stream_is_complete(feed->stream)});
}
