#include "common/document.h"

static struct document parse(const pinna_reply *reply, bool copies) {
    uint64_t size;
    const void *bytes = pinna_reply_msgpack(reply, &size);
    struct document document = {wire_arena_create(), NULL};
    if (document.arena && copies)
        bytes = wire_arena_text(document.arena, (struct wire_bytes){bytes, size});
    if (document.arena && bytes)
        document.root = wire_parse(document.arena, bytes, size, &(struct fault){0});
    return document;
}

struct document document_of(const pinna_reply *reply) {
    return parse(reply, false);
}

struct document document_copy(const pinna_reply *reply) {
    return parse(reply, true);
}

void document_free(struct document *document) {
    wire_arena_free(document->arena);
    *document = (struct document){0};
}

const char *document_text(const struct document *document, const struct wire_value *map,
                          const char *key) {
    const char *text =
        map ? wire_arena_text(document->arena, wire_data(wire_member(map, key))) : NULL;
    return text ? text : "";
}

pinna_params *params_from_writer(struct wire_writer *writer) {
    pinna_params *params =
        pinna_params_from_msgpack(writer->data, writer->failed ? 0 : writer->size);
    wire_writer_free(writer);
    return params;
}
