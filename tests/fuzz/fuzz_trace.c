/* Takes the input as a trace and as a script, and does with each all that needs no daemon. */
#include <stdlib.h>

#include "script/script.h"
#include "trace/retarget.h"
#include "trace/trace_file.h"

static void check_is_map(struct wire_writer *params) {
    struct wire_arena *arena = wire_arena_create();
    struct fault fault = {0};
    if (arena && wire_kind(wire_parse_written(arena, params, &fault)) != WIRE_MAP &&
        fault.code != FAULT_LIMIT)
        abort();
    wire_arena_free(arena);
    wire_writer_free(params);
}

static void read_as_trace(struct wire_bytes bytes) {
    struct trace_reader reader = {.rest = bytes};
    struct retarget retarget = {.frames_per_traced_frame = 1};
    struct trace_header header;
    struct trace_record record;
    struct fault fault;
    if (!trace_read_header(&reader, &header, &fault)) reader.rest = bytes;
    while (trace_read_record(&reader, &record)) {
        if (!record.method) continue;
        struct wire_writer params = {0};
        retarget_params(&retarget, &params, record.method, record.params);
        check_is_map(&params);
        if (retarget_needs_result(record.method))
            retarget_learn(&retarget, record.params, record.handle, record.params);
    }
    retarget_free(&retarget);
    trace_reader_free(&reader);
}

static void check_fault(void *context, const struct fault *fault) {
    (void)context;
    if (!*fault->message) abort();
}

static void read_as_script(struct wire_bytes bytes) {
    struct script script = {.context = {.folder = "/", .reads_no_files = true}};
    script_read(&script, bytes.data, bytes.size, check_fault, NULL);
    for (const struct step *step = script.steps; step; step = step->next) {
        if (step->kind != STEP_CALL) continue;
        struct wire_writer params = {0};
        struct fault fault;
        if (script_write_params(&script, step, &params, &fault)) check_is_map(&params);
        wire_writer_free(&params);
    }
    script_free(&script);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as_trace((struct wire_bytes){data, size});
    read_as_script((struct wire_bytes){data, size});
    return 0;
}
