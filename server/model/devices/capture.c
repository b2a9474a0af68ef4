#include "model/devices/capture.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"
#include "device/microphone.h"
#include "dsp/stream.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/core/registry.h"
#include "model/scenes/games.h"
#include "model/sounds/feed_sound.h"
#include "platform/clocks.h"

#define LEVEL_SPAN_NS MILLISECONDS(100)
#define FEED_SPARE_SECONDS 0.25 /* what a voice's feed can hold beyond twice the latency */
/* So that an input faster than this thread loses frames, and holds nobody up. */
#define LONGEST_PUMP_NS MILLISECONDS(5)

static void drop_feed(struct capture_feed *feed) {
    stream_end(feed->stream);
    sound_release(feed->sound);
    *feed = (struct capture_feed){0};
}

static bool open_feed(struct capture *capture, struct capture_feed *feed) {
    struct format format = capture->format;
    struct fault ignored;
    int64_t latency = llround(capture->latency * format.rate);
    feed->stream = stream_create_feed(format.channels,
                                      2 * latency + llround(FEED_SPARE_SECONDS * format.rate));
    if (!feed->stream) return false;
    stream_make_live(feed->stream, latency);
    feed->sound = sound_from_feed(capture->captures->core, feed->stream, format.rate,
                                  format.channels, &ignored);
    return feed->sound;
}

/* Each voice gets a feed of its own, which starts now and lasts while something holds it. */
static struct sound *sound_of(struct object *object) {
    struct capture *capture = CONTAINER_OF(object, struct capture, object);
    if (capture->format.channels > LAYOUT_MAX_CHANNELS) return NULL;
    for (int index = 0; index < CAPTURE_MAX_VOICES; index++) {
        struct capture_feed *feed = &capture->feeds[index];
        if (feed->sound && !sound_is_shared(feed->sound)) drop_feed(feed);
        if (!feed->sound) return open_feed(capture, feed) ? feed->sound : NULL;
    }
    return NULL;
}

static void keep_for_reader(struct capture *capture, const float *pcm, size_t frames) {
    size_t too_many = frames - MIN(frames, capture->unread.capacity);
    size_t kept = frames - too_many, space = ring_writable(&capture->unread);
    if (kept > space) capture->dropped += (int64_t)ring_read(&capture->unread, NULL, kept - space);
    capture->dropped += (int64_t)too_many;
    ring_write(&capture->unread, pcm + too_many * capture->format.channels, kept);
}

static void distribute(struct capture *capture, const float *pcm, int frames) {
    for (int index = 0; index < frames * capture->format.channels; index++)
        capture->peak = MAX(capture->peak, fabsf(pcm[index]));
    keep_for_reader(capture, pcm, frames);
    LIST_EACH(link, &capture->sinks) {
        struct capture_sink *sink = CONTAINER_OF(link, struct capture_sink, link);
        sink->receive(sink, pcm, frames);
    }
    for (int index = 0; index < CAPTURE_MAX_VOICES; index++) {
        struct capture_feed *feed = &capture->feeds[index];
        if (feed->sound && !sound_is_shared(feed->sound)) drop_feed(feed);
        if (feed->sound) stream_append(feed->stream, pcm, frames);
    }
}

static void cut_off_sinks(struct capture *capture, bool whole) {
    LIST_EACH(link, &capture->sinks) {
        struct capture_sink *sink = CONTAINER_OF(link, struct capture_sink, link);
        list_remove(link);
        sink->cut_off(sink, whole);
    }
}

void capture_pump(struct capture *capture) {
    if (!capture->input) return;
    int64_t now = os_now_ns(), lost = microphone_take_lost(capture->input);
    if (now - capture->span_began_ns > LEVEL_SPAN_NS) {
        capture->last_peak = capture->peak;
        capture->peak = 0;
        capture->span_began_ns = now;
    }
    capture->dropped += lost;
    if (lost) cut_off_sinks(capture, false);
    do {
        int frames;
        const float *pcm = microphone_read(capture->input, &frames);
        if (!pcm) break;
        distribute(capture, pcm, frames);
    } while (os_now_ns() - now < LONGEST_PUMP_NS);
}

float capture_level(const struct capture *capture) {
    return fmaxf(capture->peak, capture->last_peak);
}

static void free_capture(struct capture *capture) {
    ring_destroy(&capture->unread);
    free(capture);
}

void capture_close(struct capture *capture) {
    capture_pump(capture);
    cut_off_sinks(capture, capture->input);
    for (int index = 0; index < CAPTURE_MAX_VOICES; index++)
        if (capture->feeds[index].sound) drop_feed(&capture->feeds[index]);
    if (capture->input) {
        log_line("the microphone \"%s\" is closed", capture->device);
        driver_release_microphone(clock_driver(capture->captures->core->clock), capture->input);
    }
    object_remove(&capture->object);
    list_remove(&capture->in_captures);
    if (!capture->opened) free_capture(capture); /* else its device request still points to it */
}

static void abandon(struct object *object) {
    capture_close(CONTAINER_OF(object, struct capture, object));
}

static const struct object_class capture_class = {
    .name = "capture", .abandon = abandon, .sound = sound_of};

struct capture *capture_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &capture_class, fault);
    return object ? CONTAINER_OF(object, struct capture, object) : NULL;
}

static void finish_opening(void *context, struct request *request, const struct fault *fault) {
    static const struct fault closed = {FAULT_STALE_HANDLE, "it was closed before it had opened"};
    struct capture *capture = context;
    if (request && capture->object.handle) {
        capture->input = request->input;
        request->input = NULL;
        memcpy(capture->device, request->device, sizeof capture->device);
        log_line("client \"%s\" opened the microphone \"%s\"", capture->object.owner->name,
                 capture->device);
        capture->opened(capture->context, capture, NULL);
        capture->opened = NULL;
        return;
    }
    capture->opened(capture->context, NULL, request ? &closed : fault);
    if (capture->object.handle) capture_close(capture);
    free_capture(capture);
}

static bool pump_all(struct module *module) {
    struct link *all = &registry_from(module)->all;
    LIST_EACH(link, all) capture_pump(CONTAINER_OF(link, struct capture, in_captures));
    return !list_is_empty(all);
}

static const struct module_class captures_class = {.poll = pump_all, .destroy = registry_free};

bool capture_open(const struct object_terms *terms, const char *device, struct format format,
                  double buffer_seconds, double latency,
                  void (*opened)(void *context, struct capture *, const struct fault *),
                  void *context, struct fault *fault) {
    const struct wire_limits *limits = &terms->client->core->settings->limits;
    struct registry *captures = registry_of(terms->client->core, &captures_class);
    size_t frames = (size_t)ceil(buffer_seconds * format.rate);
    size_t frame_bytes = sizeof(float) * format.channels;
    if (!captures) return fail_no_memory(fault);
    struct holdings held = {0};
    LIST_EACH(link, &captures->all) {
        holdings_count(&held, CONTAINER_OF(link, struct capture, in_captures)->object.owner,
                       terms->client);
    }
    if (!share_has_one_more(limits->captures, held))
        return fail(fault, FAULT_LIMIT,
                    "%d are open, which is all that the limit `captures` leaves this client",
                    (int)held.all);
    if (frames * frame_bytes > (size_t)limits->capture_bytes)
        return fail(fault, FAULT_LIMIT, "buffer takes %zu bytes, past the limit `capture_bytes`",
                    frames * frame_bytes);

    struct capture *capture = malloc(sizeof *capture);
    if (!capture) return fail_no_memory(fault);
    *capture = (struct capture){.captures = captures,
                                .format = format,
                                .latency = latency,
                                .opened = opened,
                                .context = context};
    list_init(&capture->sinks);
    if (!(ring_init(&capture->unread, frame_bytes, frames) || fail_no_memory(fault)) ||
        !object_add(&capture->object, &capture_class, terms, fault) ||
        !devices_ask(terms->client, REQUEST_CAPTURE, device, &format, finish_opening, capture,
                     fault)) {
        object_remove(&capture->object);
        free_capture(capture);
        return false;
    }
    list_append(&captures->all, &capture->in_captures);
    return true;
}
