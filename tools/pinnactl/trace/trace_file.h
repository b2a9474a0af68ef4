/* The trace format: a recording of a scene's calls, for pinnactl replay.
 *
 * A trace is a sequence of MessagePack maps, so a truncated one is still valid.
 *
 *     {format: "pinna-trace", version: 1, rate, block, channels, limiter, time, profile}
 *     {time, method, params, handle}    a call; `handle` is what it made
 *     {time}                            time has passed
 *     {time, end: true}                 the last
 *
 * `time` is the traced daemon's, in frames. Files are carried inside the calls: a sound as `data`,
 * and a bank as `bank`, with the bytes of each sound in place of its path. */
#pragma once

#include "protocol/writer.h"

enum { TRACE_VERSION = 1 };

struct trace_header {
    int32_t rate, block, channels;
    bool has_limiter;
    int64_t time;
    const struct wire_value *profile;
};

struct trace_record {
    int64_t time;
    const char *method; /* NULL if it is no call */
    const struct wire_value *params;
    uint64_t handle;
    bool is_end;
};

void trace_put_header(struct wire_writer *out, const struct trace_header *header);
void trace_put_record(struct wire_writer *out, const struct trace_record *record);

/* Set `rest` to the file's bytes. What is read lives until the next read. */
struct trace_reader {
    struct wire_bytes rest;
    struct wire_arena *arena;
};

bool trace_read_header(struct trace_reader *reader, struct trace_header *header,
                       struct fault *fault);

/* False where the file ends, or is damaged. */
bool trace_read_record(struct trace_reader *reader, struct trace_record *record);
void trace_reader_free(struct trace_reader *reader);

/* Whether a method belongs in a trace: it shapes a scene's sound, and reaches nothing outside the
 * scene. So a stranger's trace can write no file and open no microphone. */
bool trace_keeps(struct wire_bytes method);
