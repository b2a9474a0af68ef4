#include "trace/trace_file.h"

#include <inttypes.h>

#include "protocol/scan.h"
#include "protocol/table.h"

#define FORMAT "pinna-trace"
#define LATEST_TIME (INT64_C(1) << 52)

static void put_integer(struct wire_writer *out, const char *key, int64_t value) {
    wire_put_text(out, key);
    wire_put_int(out, value);
}

void trace_put_header(struct wire_writer *out, const struct trace_header *header) {
    wire_put_map(out, 8);
    wire_put_text(out, "format");
    wire_put_text(out, FORMAT);
    put_integer(out, "version", TRACE_VERSION);
    put_integer(out, "rate", header->rate);
    put_integer(out, "block", header->block);
    put_integer(out, "channels", header->channels);
    put_integer(out, "time", header->time);
    wire_put_text(out, "limiter");
    wire_put_bool(out, header->has_limiter);
    wire_put_text(out, "profile");
    wire_put_value(out, header->profile);
}

void trace_put_record(struct wire_writer *out, const struct trace_record *record) {
    wire_put_map(out, 1 + (record->method ? 2 : 0) + (record->handle != 0) + record->is_end);
    put_integer(out, "time", record->time);
    if (record->method) {
        wire_put_text(out, "method");
        wire_put_text(out, record->method);
        wire_put_text(out, "params");
        wire_put_value(out, record->params);
    }
    if (record->handle) put_integer(out, "handle", (int64_t)record->handle);
    if (!record->is_end) return;
    wire_put_text(out, "end");
    wire_put_bool(out, true);
}

static const struct wire_value *read_map(struct trace_reader *reader) {
    const struct wire_scan_limits limits = {SIZE_MAX, 1 << 28, WIRE_SCAN_DEEPEST, NULL};
    struct wire_scan scan = {0};
    struct fault fault;
    struct wire_bytes rest = reader->rest;
    wire_arena_free(reader->arena);
    reader->arena = wire_arena_create();
    if (!reader->arena || wire_scan(&scan, &limits, rest.data, rest.size, &fault) != WIRE_SCAN_DONE)
        return NULL;
    reader->rest = (struct wire_bytes){(const char *)rest.data + scan.size, rest.size - scan.size};
    const struct wire_value *map = wire_parse(reader->arena, rest.data, scan.size, &fault);
    return wire_kind(map) == WIRE_MAP ? map : NULL;
}

/* -1 unless it is there and in range. */
static int64_t integer_within(const struct wire_value *map, const char *key, int64_t low,
                              int64_t high) {
    const struct wire_value *value = wire_member(map, key);
    int64_t integer = wire_integer(value);
    return wire_kind(value) == WIRE_INT && integer >= low && integer <= high ? integer : -1;
}

bool trace_read_header(struct trace_reader *reader, struct trace_header *header,
                       struct fault *fault) {
    const struct wire_value *map = read_map(reader);
    if (!wire_bytes_equal(wire_data(wire_member(map, "format")), FORMAT))
        return fail(fault, FAULT_BAD_FILE, "this is not a trace");
    int64_t version = wire_integer(wire_member(map, "version"));
    if (version != TRACE_VERSION)
        return fail(fault, FAULT_UNSUPPORTED,
                    "this trace is version %" PRId64 ", and this pinnactl reads version %d",
                    version, TRACE_VERSION);
    *header =
        (struct trace_header){.rate = (int32_t)integer_within(map, "rate", 1, INT32_MAX),
                              .block = (int32_t)integer_within(map, "block", 1, INT32_MAX),
                              .channels = (int32_t)integer_within(map, "channels", 1, INT32_MAX),
                              .has_limiter = wire_bool(wire_member(map, "limiter")),
                              .time = integer_within(map, "time", 0, LATEST_TIME),
                              .profile = wire_member(map, "profile")};
    return (header->rate > 0 && header->block > 0 && header->channels > 0 && header->time >= 0) ||
           fail(fault, FAULT_BAD_FILE, "the trace's header is damaged");
}

bool trace_read_record(struct trace_reader *reader, struct trace_record *record) {
    const struct wire_value *map = read_map(reader);
    struct wire_bytes method = wire_data(wire_member(map, "method"));
    *record = (struct trace_record){.time = integer_within(map, "time", 0, LATEST_TIME),
                                    .params = wire_member(map, "params"),
                                    .handle = (uint64_t)wire_integer(wire_member(map, "handle")),
                                    .is_end = wire_bool(wire_member(map, "end"))};
    if (trace_keeps(method)) record->method = wire_find_method(method, NULL)->name;
    return record->time >= 0;
}

void trace_reader_free(struct trace_reader *reader) {
    wire_arena_free(reader->arena);
    reader->arena = NULL;
}

bool trace_keeps(struct wire_bytes method) {
    static const char *const left_out[] = {
        "hello",           "sync", "render", "stats",    "describe",  "handles.lease", "scene.free",
        "acoustics.probe", ".get", ".list",  ".explain", ".playheads"};
    const struct wire_method *found = wire_find_method(method, NULL);
    if (!found || found->unix_only) return false;
    const char *verb = strrchr(found->name, '.');
    for (size_t i = 0; i < sizeof left_out / sizeof *left_out; i++)
        if (strcmp(found->name, left_out[i]) == 0 || (verb && strcmp(verb, left_out[i]) == 0))
            return false;
    return true;
}
