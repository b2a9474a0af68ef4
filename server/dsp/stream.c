#include "dsp/stream.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/clean_sample.h"
#include "dsp/playlist.h"

enum {
    PAGE = STREAM_PAGE_FRAMES,
    HISTORY = STREAM_HISTORY_FRAMES,
    NONE = -1,
    MAX_SPANS = 4,
    /* Enough for every span of a plan to straddle pages, and for one page that is on no span. */
    FILE_SPARE_SLOTS = 12,
    FEED_SPARE_SLOTS = 3,
};

/* A feed's page p is always in slot p % slots, and the playhead guards it. A file's page may be in
 * any slot: the reader names the slot that it copies in `reading`, and the writer leaves it be. */
struct stream {
    int channels, slots;
    int64_t ahead, latency;
    bool is_feed;
    const struct playlist_view *playlist; /* in place of the pages */
    float *data;                          /* slots x channels x PAGE */
    void (*fetch)(void *context, int64_t page);
    void *context;
    int next_victim;

    _Atomic int64_t frames;
    _Atomic bool complete, abandoned, is_filling;
    _Atomic int64_t cleared, underruns;
    int64_t dry_at; /* the length at the last underrun */

    /* The writer may see parts of two courses: that only misleads it for a moment. */
    _Atomic int64_t frame, loop_start, loop_end, seek;
    _Atomic bool looping, is_virtual;
    _Atomic int reading;

    _Atomic int64_t page_in[];
};

struct span {
    int64_t first, end;
};

static int slots_for(int64_t ahead, int spare) {
    return (int)(ahead / PAGE) + spare;
}

size_t stream_bytes(int channels, int64_t ahead) {
    return (size_t)slots_for(ahead, FILE_SPARE_SLOTS) * channels * PAGE * sizeof(float);
}

static struct stream *create(int channels, int64_t ahead, int slots) {
    struct stream *stream = calloc(1, sizeof *stream + slots * sizeof *stream->page_in);
    float *data = malloc((size_t)slots * channels * PAGE * sizeof *data);
    if (!stream || !data) {
        free(stream);
        free(data);
        return NULL;
    }
    stream->channels = channels;
    stream->slots = slots;
    stream->ahead = ahead;
    stream->data = data;
    stream->seek = STREAM_NO_SEEK;
    stream->reading = NONE;
    for (int slot = 0; slot < slots; slot++) stream->page_in[slot] = NONE;
    return stream;
}

struct stream *stream_create(int channels, int64_t frames, int64_t ahead) {
    int whole_file = slots_for(frames, 1);
    struct stream *stream =
        create(channels, ahead, MIN(slots_for(ahead, FILE_SPARE_SLOTS), whole_file));
    if (!stream) return NULL;
    stream->frames = frames;
    stream->complete = true;
    return stream;
}

struct stream *stream_create_feed(int channels, int64_t ahead) {
    struct stream *stream = create(channels, ahead, slots_for(ahead, FEED_SPARE_SLOTS));
    if (stream) stream->is_feed = true;
    return stream;
}

struct stream *stream_create_playlist(const struct playlist_view *view, int channels,
                                      int64_t frame) {
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream) return NULL;
    stream->channels = channels;
    stream->playlist = view;
    stream->frame = frame;
    stream->complete = true;
    return stream;
}

void stream_free(struct stream *stream) {
    if (stream) free(stream->data);
    free(stream);
}

void stream_make_live(struct stream *stream, int64_t latency) {
    stream->latency = latency;
}

int64_t stream_underruns(const struct stream *stream) {
    return stream->underruns;
}

static float *plane(const struct stream *stream, int slot, int channel) {
    return stream->data + ((size_t)slot * stream->channels + channel) * PAGE;
}

static int slot_of(const struct stream *stream, int64_t page) {
    for (int slot = 0; slot < stream->slots; slot++)
        if (stream->page_in[slot] == page) return slot;
    return NONE;
}

/* The first frame of the span that is absent, or else its end. */
static int64_t present_until(const struct stream *stream, struct span span) {
    for (int64_t frame = span.first; frame < span.end; frame = (frame / PAGE + 1) * PAGE)
        if (slot_of(stream, frame / PAGE) == NONE) return frame;
    return span.end;
}

static struct span clip(const struct stream *stream, int64_t first, int64_t end) {
    int64_t frames = stream->frames;
    first = MAX(first, 0);
    return (struct span){first, MAX(first, MIN(end, frames))};
}

/* ---- The reader ---- */

int64_t stream_frames(const struct stream *stream) {
    return stream->playlist ? playlist_end(stream->playlist) : stream->frames;
}

int64_t stream_first(const struct stream *stream) {
    return stream->playlist ? stream->playlist->start : 0;
}

int64_t stream_oldest(const struct stream *stream) {
    return stream->playlist ? stream->playlist->items->start : 0;
}

bool stream_is_complete(const struct stream *stream) {
    return stream->complete;
}

bool stream_is_feed(const struct stream *stream) {
    return stream->is_feed;
}

int64_t stream_latency(const struct stream *stream) {
    return stream->latency;
}

void stream_show_filling(struct stream *stream, bool is_filling) {
    atomic_store_explicit(&stream->is_filling, is_filling, memory_order_relaxed);
}

bool stream_is_filling(const struct stream *stream) {
    return stream->is_filling;
}

int64_t stream_cleared(const struct stream *stream) {
    return stream->cleared;
}

void stream_skip_cleared(struct stream *stream) {
    int64_t cleared = stream->cleared;
    if (stream->frame < cleared) stream->frame = cleared;
}

void stream_note_underrun(struct stream *stream, int64_t frames) {
    if (frames == stream->dry_at || frames == stream->cleared) return;
    stream->dry_at = frames;
    stream->underruns++;
}

bool stream_is_fetched_on_demand(const struct stream *stream) {
    return stream->fetch != NULL;
}

int64_t stream_playhead(const struct stream *stream) {
    return stream->frame;
}

void stream_follow(struct stream *stream, const struct stream_course *course) {
    int64_t frame = course->frame;
    if (stream->is_feed) { /* the voice that is furthest on consumes the feed */
        int64_t written = stream->frames, furthest = stream->frame;
        frame = MAX(furthest, MIN(frame, written));
    }
    atomic_store_explicit(&stream->loop_start, course->loop_start, memory_order_relaxed);
    atomic_store_explicit(&stream->loop_end, course->loop_end, memory_order_relaxed);
    atomic_store_explicit(&stream->looping, course->looping, memory_order_relaxed);
    atomic_store_explicit(&stream->seek, course->seek, memory_order_relaxed);
    atomic_store_explicit(&stream->frame, frame, memory_order_release);
    atomic_store_explicit(&stream->is_virtual, course->is_virtual, memory_order_release);
}

bool stream_has(const struct stream *stream, int64_t first, int64_t count) {
    if (stream->is_feed || stream->playlist || stream->fetch || stream->abandoned) return true;
    /* Waiting for more frames than the writer keeps ahead would never end. */
    struct span span = clip(stream, first, first + MIN(count, stream->ahead / 2));
    return present_until(stream, span) == span.end;
}

/* The slot that holds `frame`, safe from the writer until `reading` changes, or NONE. */
static int hold(struct stream *stream, int64_t frame) {
    int64_t page = frame / PAGE;
    if (stream->is_feed) return (int)(page % stream->slots);
    if (stream->fetch && slot_of(stream, page) == NONE) stream->fetch(stream->context, page);
    int slot = slot_of(stream, page);
    stream->reading = slot;
    return slot != NONE && stream->page_in[slot] == page ? slot : NONE;
}

void stream_read(struct stream *stream, int64_t first, int64_t count, float *const out[],
                 size_t offset) {
    for (int channel = 0; channel < stream->channels; channel++)
        memset(out[channel] + offset, 0, count * sizeof(float));
    if (stream->playlist) {
        playlist_copy(stream->playlist, first, count, out, offset);
        return;
    }
    int64_t oldest = stream->is_feed ? stream->frame - HISTORY : 0;
    struct span span = clip(stream, MAX(first, oldest), first + count);
    for (int64_t frame = span.first, length; frame < span.end; frame += length) {
        length = MIN(span.end - frame, PAGE - frame % PAGE);
        int slot = hold(stream, frame);
        for (int channel = 0; slot != NONE && channel < stream->channels; channel++)
            memcpy(out[channel] + offset + (frame - first),
                   plane(stream, slot, channel) + frame % PAGE, length * sizeof(float));
        stream->reading = NONE;
    }
}

/* ---- A feed's writer ---- */

int64_t stream_room(const struct stream *stream) {
    return stream->complete ? 0 : stream->ahead - (stream->frames - stream->frame);
}

void stream_clear(struct stream *stream) {
    stream->cleared = stream->frames;
}

int64_t stream_append(struct stream *stream, const void *pcm, int64_t frames) {
    int64_t first = stream->frames, room = stream_room(stream);
    frames = MIN(frames, room);
    const char *bytes = pcm;
    for (int64_t frame = first; frame < first + frames; frame++) {
        int slot = (int)(frame / PAGE % stream->slots);
        for (int channel = 0; channel < stream->channels; channel++, bytes += sizeof(float)) {
            float sample;
            memcpy(&sample, bytes, sizeof sample);
            plane(stream, slot, channel)[frame % PAGE] = clean_sample(sample);
        }
    }
    stream->frames = first + frames;
    return frames;
}

void stream_end(struct stream *stream) {
    stream->complete = true;
}

/* ---- A file's writer ---- */

/* The next `ahead` frames that will be played: up to the loop's seam, and after it. */
static void course_ahead(const struct stream *stream, int64_t ahead, struct span spans[2]) {
    int64_t frame = stream->frame, start = stream->loop_start, end = stream->loop_end;
    bool wraps = stream->looping && frame < end && frame + ahead > end;
    spans[0] = clip(stream, frame, wraps ? end : frame + ahead);
    spans[1] = clip(stream, start, wraps ? MIN(end, start + ahead - (end - frame)) : start);
}

/* What should be present, the most urgent first. Spans that are not needed are empty. */
static void plan(const struct stream *stream, struct span spans[MAX_SPANS]) {
    int64_t seek = stream->seek, start = stream->loop_start, end = stream->loop_end;
    bool seeking = seek != STREAM_NO_SEEK;
    int64_t ahead = seeking ? stream->ahead / 2 : stream->ahead;
    course_ahead(stream, ahead, spans);
    int64_t frame = spans[0].first;
    spans[0] = clip(stream, frame - HISTORY, spans[0].end);
    spans[3] = (struct span){0, 0};
    if (seeking) {
        spans[2] = clip(stream, seek - HISTORY, seek + ahead);
        return;
    }
    /* Looping may be turned on or off at the last moment, and the resampler reads both sides. */
    spans[2] = clip(stream, start, start + PAGE);
    bool near_seam = frame + ahead > end || (frame >= start && frame < start + HISTORY);
    if (stream->looping && near_seam) spans[3] = clip(stream, end - HISTORY, end + PAGE);
}

int64_t stream_wanted_page(const struct stream *stream) {
    if (stream->abandoned || stream->is_virtual) return NONE;
    struct span spans[MAX_SPANS];
    plan(stream, spans);
    for (int i = 0; i < MAX_SPANS; i++) {
        int64_t absent = present_until(stream, spans[i]);
        if (absent < spans[i].end) return absent / PAGE;
    }
    return NONE;
}

static bool is_planned(const struct span spans[MAX_SPANS], int64_t page) {
    for (int i = 0; i < MAX_SPANS; i++)
        if (MAX(spans[i].first, page * PAGE) < MIN(spans[i].end, (page + 1) * PAGE)) return true;
    return false;
}

/* Empties a slot that the reader neither needs nor is copying. */
static int take_slot(struct stream *stream) {
    int empty = slot_of(stream, NONE);
    if (empty != NONE) return empty;
    struct span spans[MAX_SPANS];
    plan(stream, spans);
    for (int tried = 0; tried < stream->slots; tried++) {
        int slot = stream->next_victim;
        stream->next_victim = (slot + 1) % stream->slots;
        int64_t page = stream->page_in[slot];
        if (is_planned(spans, page)) continue;
        stream->page_in[slot] = NONE;
        if (stream->reading != slot) return slot;
        stream->page_in[slot] = page;
    }
    return NONE;
}

void stream_store_page(struct stream *stream, int64_t page, const float *pcm) {
    int slot = take_slot(stream);
    if (slot == NONE) return;
    for (int channel = 0; channel < stream->channels; channel++) {
        float *out = plane(stream, slot, channel);
        for (int i = 0; i < PAGE; i++) out[i] = pcm[i * stream->channels + channel];
    }
    stream->page_in[slot] = page;
}

void stream_fetch_on_demand(struct stream *stream, void (*fetch)(void *context, int64_t page),
                            void *context) {
    stream->fetch = fetch;
    stream->context = context;
}

void stream_abandon(struct stream *stream) {
    stream->abandoned = true;
    stream->frames = 0;
}

bool stream_is_abandoned(const struct stream *stream) {
    return stream->abandoned;
}

int64_t stream_buffered(const struct stream *stream) {
    if (stream->playlist) return 0;
    if (stream->is_feed) {
        int64_t frame = stream->frame, cleared = stream->cleared;
        return stream->frames - MAX(frame, cleared);
    }
    struct span spans[2];
    course_ahead(stream, stream->ahead, spans);
    int64_t until = present_until(stream, spans[0]), buffered = until - spans[0].first;
    if (until < spans[0].end) return buffered;
    return buffered + present_until(stream, spans[1]) - spans[1].first;
}
