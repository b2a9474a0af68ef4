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
    double buffer = params->has.buffer ? params->buffer : fmax(params->buffer, 4 * params->latency);
    if (buffer < 2 * params->latency) {
        call_refuse(call, FAULT_INVALID, "buffer (%g s) must be at least twice the latency (%g s)",
                    buffer, params->latency);
        return;
    }
    int64_t capacity = llround(buffer * rate);
    struct sound *sound =
        feed_open(call->client, rate, (int)params->channels, capacity, params->latency, &fault);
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
    } else if (!feed_make_room(feed, frames) && !call->batch) {
        call_retry_later(call);
    } else {
        int64_t too_old = feed_too_old(feed, frames);
        const void *pcm = params->pcm.data;
        if (too_old) pcm = (const char *)pcm + params->pcm.size / (size_t)frames * (size_t)too_old;
        frames -= too_old;
        if (params->format == WIRE_PCM_FORMAT_INT16 && !(pcm = widen(call, feed, pcm, &frames)))
            return;
        int64_t accepted = too_old + feed_write(feed, call->client, pcm, frames);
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

void api_feed_clear(struct call *call, const struct wire_feed_clear *params) {
    struct fault fault;
    struct feed *feed = find(call, params->handle);
    if (feed) call_answer(call, feed_clear(feed) || fail_no_memory(&fault), NULL, &fault);
}

void api_feed_get(struct call *call, const struct wire_feed_get *params) {
    const struct feed *feed = find(call, params->handle);
    if (!feed) return;
    const struct sound_info *info = sound_info(feed->sound);
    call_reply(call, &(struct wire_feed_get_result){.handle = params->handle,
                                                    .rate = info->rate,
                                                    .channels = info->channels,
                                                    .buffer = (double)feed->capacity / info->rate,
                                                    .latency = feed->latency,
                                                    .has.latency = feed->latency > 0,
                                                    .capacity = feed->capacity,
                                                    .underruns = stream_underruns(feed->stream),
                                                    .buffered = stream_buffered(feed->stream),
                                                    .written = stream_frames(feed->stream),
                                                    .ended = stream_is_complete(feed->stream)});
}
