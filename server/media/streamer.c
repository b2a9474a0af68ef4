#include "media/streamer.h"

#include <stdlib.h>

#include "base/list.h"
#include "base/log.h"
#include "media/decoder.h"
#include "platform/alarm.h"
#include "platform/mutex.h"

enum { SECONDS_AHEAD = 2 };
#define POLL_NS MILLISECONDS(4)

struct streamed {
    struct link link;
    struct streamer *streamer;
    struct stream *stream;
    struct decoder *decoder;
    bool has_begun;
    _Atomic bool closed;
};

struct streamer {
    bool is_manual, has_thread;
    uv_thread_t thread;
    struct link active; /* used only by the streamer's thread */
    float page[STREAM_PAGE_FRAMES * LAYOUT_MAX_CHANNELS];

    struct os_alarm alarm;
    _Atomic bool stopping;
    struct os_mutex lock; /* guards `arrived` */
    struct link arrived;
};

static void free_streamed(struct streamed *streamed) {
    list_remove(&streamed->link);
    decoder_free(streamed->decoder);
    stream_free(streamed->stream);
    free(streamed);
}

static void decode_page(void *context, int64_t page) {
    struct streamed *streamed = context;
    float *pcm = streamed->streamer->page;
    struct fault fault;
    if (stream_is_abandoned(streamed->stream)) return;
    if (decoder_read(streamed->decoder, page * STREAM_PAGE_FRAMES, pcm, STREAM_PAGE_FRAMES,
                     &fault)) {
        stream_store_page(streamed->stream, page, pcm);
    } else {
        log_line("a stream has ended early: %s", fault.message);
        stream_abandon(streamed->stream);
    }
}

/* False when the stream lacks nothing. */
static bool decode_wanted_page(struct streamed *streamed) {
    int64_t page = stream_wanted_page(streamed->stream);
    if (page >= 0) decode_page(streamed, page);
    return page >= 0;
}

/* One page for each stream in turn, so that none waits for another's two seconds. */
static bool serve_all(struct streamer *streamer) {
    bool worked = false;
    LIST_EACH(link, &streamer->active) {
        struct streamed *streamed = CONTAINER_OF(link, struct streamed, link);
        if (streamed->closed)
            free_streamed(streamed);
        else
            worked |= decode_wanted_page(streamed);
    }
    return worked;
}

static void adopt_arrivals(struct streamer *streamer) {
    os_mutex_lock(&streamer->lock);
    LIST_EACH(link, &streamer->arrived) {
        list_remove(link);
        list_append(&streamer->active, link);
    }
    os_mutex_unlock(&streamer->lock);
}

static void run(void *context) {
    struct streamer *streamer = context;
    while (!streamer->stopping) {
        adopt_arrivals(streamer);
        if (serve_all(streamer)) continue;
        os_alarm_wait(&streamer->alarm,
                      list_is_empty(&streamer->active) ? OS_ALARM_NEVER : os_now_ns() + POLL_NS);
    }
}

struct streamer *streamer_create(bool is_manual) {
    struct streamer *streamer = calloc(1, sizeof *streamer);
    if (!streamer) return NULL;
    streamer->is_manual = is_manual;
    list_init(&streamer->active);
    list_init(&streamer->arrived);
    if (os_alarm_init(&streamer->alarm)) return streamer;
    free(streamer);
    return NULL;
}

void streamer_free(struct streamer *streamer) {
    if (!streamer) return;
    streamer->stopping = true;
    os_alarm_ring(&streamer->alarm);
    if (streamer->has_thread) uv_thread_join(&streamer->thread);
    LIST_EACH(link, &streamer->active) free_streamed(CONTAINER_OF(link, struct streamed, link));
    LIST_EACH(link, &streamer->arrived) free_streamed(CONTAINER_OF(link, struct streamed, link));
    os_alarm_destroy(&streamer->alarm);
    free(streamer);
}

size_t streamer_bytes(const struct sound_format *format) {
    return stream_bytes(format->channels, SECONDS_AHEAD * format->rate);
}

static bool enlist(struct streamer *streamer, struct streamed *streamed) {
    if (streamer->is_manual) {
        stream_fetch_on_demand(streamed->stream, decode_page, streamed);
        list_append(&streamer->active, &streamed->link);
        return true;
    }
    if (!streamer->has_thread && uv_thread_create(&streamer->thread, run, streamer) != 0)
        return false;
    streamer->has_thread = true;
    os_mutex_lock(&streamer->lock);
    list_append(&streamer->arrived, &streamed->link);
    os_mutex_unlock(&streamer->lock);
    os_alarm_ring(&streamer->alarm);
    return true;
}

struct streamed *streamer_open(struct streamer *streamer, struct sound_file *file, int64_t start,
                               struct fault *fault) {
    const struct sound_format *format = &file->format;
    struct streamed *streamed = calloc(1, sizeof *streamed);
    if (!streamed) return (void)fail_no_memory(fault), NULL;
    list_init(&streamed->link);
    streamed->streamer = streamer;
    streamed->decoder = decoder_create(file);
    streamed->stream =
        stream_create(format->channels, format->frames, SECONDS_AHEAD * format->rate);
    if (streamed->decoder && streamed->stream) {
        stream_follow(streamed->stream, &(struct stream_course){.frame = start,
                                                                .loop_start = format->loop_start,
                                                                .loop_end = format->loop_end,
                                                                .seek = STREAM_NO_SEEK});
        if (enlist(streamer, streamed)) return streamed;
    }
    free_streamed(streamed);
    return (void)fail_no_memory(fault), NULL;
}

struct stream *streamed_stream(const struct streamed *streamed) {
    return streamed->stream;
}

void streamer_close(struct streamer *streamer, struct streamed *streamed) {
    if (streamer->is_manual)
        free_streamed(streamed);
    else
        streamed->closed = true;
}

void streamer_step(struct streamer *streamer) {
    LIST_EACH(link, &streamer->active) {
        struct streamed *streamed = CONTAINER_OF(link, struct streamed, link);
        bool lacks_more;
        do lacks_more = decode_wanted_page(streamed);
        while (lacks_more && !streamed->has_begun);
        streamed->has_begun = true;
    }
}
