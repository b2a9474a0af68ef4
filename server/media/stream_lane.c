#include "media/stream_lane.h"

#include <stdlib.h>

#include "base/log.h"
#include "platform/clocks.h"

#define SLICE_NS MILLISECONDS(4)

struct streamed *streamed_create(struct untrusted_file *file, int64_t start, int64_t ahead) {
    const struct sound_format *format = &file->format;
    struct streamed *streamed = malloc(sizeof *streamed);
    struct streamed_file *group = malloc(sizeof *group);
    struct stream *stream = stream_create(format->channels, format->frames, ahead);
    if (!streamed || !group || !stream) {
        free(streamed);
        free(group);
        stream_free(stream);
        return NULL;
    }
    *streamed = (struct streamed){.group = group, .stream = stream, .reader.file = file};
    *group = (struct streamed_file){.file = untrusted_file_retain(file), .count = 1};
    list_init(&group->link);
    list_init(&group->streams);
    list_append(&group->streams, &streamed->link);
    stream_follow(stream, &(struct stream_course){.frame = start,
                                                  .loop_start = format->loop_start,
                                                  .loop_end = format->loop_end,
                                                  .seek = STREAM_NO_SEEK});
    return streamed;
}

static struct streamed *streamed_of(struct link *link) {
    return CONTAINER_OF(link, struct streamed, link);
}

static void discard(struct streamed *streamed) {
    list_remove(&streamed->link);
    streamed->group->count--;
    stream_free(streamed->stream);
    free(streamed);
}

void streamed_file_free(struct streamed_file *group) {
    LIST_EACH(link, &group->streams) discard(streamed_of(link));
    list_remove(&group->link);
    untrusted_file_release(group->file);
    free(group);
}

void stream_lane_add(struct stream_lane *lane, struct streamed_file *group) {
    list_remove(&group->link);
    LIST_EACH(link, &lane->files) {
        struct streamed_file *own = CONTAINER_OF(link, struct streamed_file, link);
        if (own->file != group->file) continue;
        LIST_EACH(member, &group->streams) {
            list_remove(member);
            list_append(own->streams.next, member); /* to the front: its voice is waiting */
            streamed_of(member)->group = own;
        }
        own->count += group->count;
        streamed_file_free(group);
        return;
    }
    group->lane = lane;
    list_append(&lane->files, &group->link);
}

static struct stream_lane *begin_request(struct streamed *streamed) {
    struct stream_lane *lane = streamed->group->lane;
    lane->current = streamed;
    lane->asked_at = os_now_ns();
    return lane;
}

void streamed_decode_page(struct streamed *streamed, int64_t page) {
    if (stream_is_abandoned(streamed->stream)) return;
    struct stream_lane *lane = begin_request(streamed);
    struct fault fault;
    if (untrusted_reader_read(&streamed->reader, &lane->session, page * STREAM_PAGE_FRAMES,
                              lane->page, STREAM_PAGE_FRAMES, &fault)) {
        stream_store_page(streamed->stream, page, lane->page);
        return;
    }
    if (fault.code != FAULT_STALE_HANDLE) log_line("a stream has ended early: %s", fault.message);
    stream_abandon(streamed->stream);
}

bool streamed_decode_wanted_page(struct streamed *streamed) {
    int64_t page = stream_wanted_page(streamed->stream);
    if (page >= 0) streamed_decode_page(streamed, page);
    return page >= 0;
}

static void close_stream(struct streamed *streamed) {
    untrusted_reader_close(&streamed->reader, &begin_request(streamed)->session);
    discard(streamed);
}

void streamed_free(struct streamed *streamed) {
    struct streamed_file *group = streamed->group;
    close_stream(streamed);
    if (group->count == 0) streamed_file_free(group);
}

static bool serve_file(struct streamed_file *group) {
    int64_t until = os_now_ns() + SLICE_NS;
    bool worked = false;
    for (int content = 0; content < group->count;) {
        struct streamed *streamed = streamed_of(group->streams.next);
        list_remove(&streamed->link);
        list_append(&group->streams, &streamed->link);
        if (streamed->closed) {
            close_stream(streamed);
        } else if (!streamed_decode_wanted_page(streamed)) {
            content++;
            continue;
        }
        worked = true;
        content = 0;
        if (os_now_ns() >= until) break;
    }
    return worked;
}

bool stream_lane_serve(struct stream_lane *lane) {
    bool worked = false;
    /* Not LIST_EACH: a slow request may send the other files away. */
    for (struct link *link = lane->files.next; link != &lane->files;) {
        struct streamed_file *group = CONTAINER_OF(link, struct streamed_file, link);
        worked |= serve_file(group);
        link = link->next;
        if (group->count == 0) streamed_file_free(group);
    }
    return worked;
}
