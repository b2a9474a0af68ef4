/* A lane: the streams that one decoder process serves, and the order of their turns.
 *
 * Files take turns, each for a slice of time, so a crowd of voices of one file cannot starve
 * another file. Within a file's slice, its voices get one page each in turn. One thread at a time
 * may use a lane. */
#pragma once

#include "dsp/stream.h"
#include "media/untrusted_file.h"

/* One voice's pages and decoder. */
struct streamed {
    struct link link;
    struct streamed_file *group;
    struct stream *stream;
    struct untrusted_reader reader;
    bool has_been_mixed, has_begun; /* for the manual clock */
    _Atomic bool closed; /* any thread may set this, and the lane then frees the stream */
};

/* The voices of one file. */
struct streamed_file {
    struct link link;
    struct stream_lane *lane;
    struct untrusted_file *file;
    struct link streams;
    int count;
};

struct stream_lane {
    struct decoder_session session;
    struct link files;
    struct streamed *current; /* whose request is under way, since the time below */
    int64_t asked_at;
    float page[STREAM_PAGE_FRAMES * LAYOUT_MAX_CHANNELS];
};

/* A stream that is alone in a group, and in no lane. NULL when out of memory. */
struct streamed *streamed_create(struct untrusted_file *file, int64_t start, int64_t ahead);

/* Frees a group and its streams, without a word to the process that holds their decoders. */
void streamed_file_free(struct streamed_file *group);

/* Takes the group out of its list. It is merged with the lane's own group for that file. */
void stream_lane_add(struct stream_lane *lane, struct streamed_file *group);

/* Gives each file its slice. False when no stream lacked anything. */
bool stream_lane_serve(struct stream_lane *lane);

/* For the manual clock: the lane's steps, one at a time. */
void streamed_decode_page(struct streamed *streamed, int64_t page);
bool streamed_decode_wanted_page(struct streamed *streamed); /* false when it lacks nothing */
void streamed_free(struct streamed *streamed);
