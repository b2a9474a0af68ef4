#include "protocol/writer.h"

#include <msgpack.h>
#include <stdlib.h>

#include "platform/minmax.h"
#include "protocol/escape.h"

enum { SMALLEST_CAPACITY = 256, MAP_16 = 0xde };

void wire_writer_free(struct wire_writer *writer) {
    free(writer->data);
    *writer = (struct wire_writer){0};
}

void wire_writer_rewind(struct wire_writer *writer, size_t size) {
    writer->size = size;
    writer->failed = false;
}

char *wire_writer_reserve(struct wire_writer *writer, size_t size) {
    if (writer->failed) return NULL;
    if (!writer->data || size > writer->capacity - writer->size) {
        size_t needed = writer->size + size + SMALLEST_CAPACITY;
        size_t capacity = MAX(needed, writer->capacity + writer->capacity / 2);
        char *data = size < SIZE_MAX / 4 ? realloc(writer->data, capacity) : NULL;
        writer->failed = !data;
        if (!data) return NULL;
        writer->data = data;
        writer->capacity = capacity;
    }
    return writer->data + writer->size;
}

void wire_put_raw(struct wire_writer *writer, const void *bytes, size_t size) {
    char *room = size ? wire_writer_reserve(writer, size) : NULL;
    if (!room) return;
    memcpy(room, bytes, size);
    writer->size += size;
}

static int append(void *writer, const char *bytes, size_t size) {
    wire_put_raw(writer, bytes, size);
    return 0;
}

#define PACKER(writer) (&(msgpack_packer){writer, append})

void wire_put_nil(struct wire_writer *writer) {
    msgpack_pack_nil(PACKER(writer));
}

void wire_put_bool(struct wire_writer *writer, bool value) {
    (value ? msgpack_pack_true : msgpack_pack_false)(PACKER(writer));
}

void wire_put_int(struct wire_writer *writer, int64_t value) {
    msgpack_pack_int64(PACKER(writer), value);
}

void wire_put_float(struct wire_writer *writer, float value) {
    msgpack_pack_float(PACKER(writer), value);
}

void wire_put_double(struct wire_writer *writer, double value) {
    msgpack_pack_double(PACKER(writer), value);
}

void wire_put_vector(struct wire_writer *writer, const float *values, size_t count) {
    wire_put_array(writer, count);
    for (size_t i = 0; i < count; i++) wire_put_float(writer, values[i]);
}

void wire_put_str(struct wire_writer *writer, const void *bytes, size_t size) {
    msgpack_pack_str(PACKER(writer), size);
    wire_put_raw(writer, bytes, size);
}

void wire_put_text(struct wire_writer *writer, const char *text) {
    if (text)
        wire_put_str(writer, text, strlen(text));
    else
        wire_put_nil(writer);
}

void wire_put_clean_text(struct wire_writer *writer, const char *text) {
    static const char replacement[] = "\xef\xbf\xbd";
    size_t size = strlen(text), clean_size = size;
    for (size_t at = 0; (at += utf8_valid_prefix(text + at, size - at)) < size; at++)
        clean_size += strlen(replacement) - 1;
    msgpack_pack_str(PACKER(writer), clean_size);
    for (size_t at = 0; at < size; at++) {
        size_t valid = utf8_valid_prefix(text + at, size - at);
        wire_put_raw(writer, text + at, valid);
        at += valid;
        if (at < size) wire_put_raw(writer, replacement, strlen(replacement));
    }
}

void wire_put_bin_header(struct wire_writer *writer, size_t size) {
    msgpack_pack_bin(PACKER(writer), size);
}

void wire_put_bin(struct wire_writer *writer, const void *bytes, size_t size) {
    wire_put_bin_header(writer, size);
    wire_put_raw(writer, bytes, size);
}

void wire_put_value(struct wire_writer *writer, const struct wire_value *value) {
    if (value)
        msgpack_pack_object(PACKER(writer), *(const msgpack_object *)value);
    else
        wire_put_nil(writer);
}

void wire_put_array(struct wire_writer *writer, size_t count) {
    msgpack_pack_array(PACKER(writer), count);
}

void wire_put_map(struct wire_writer *writer, size_t count) {
    msgpack_pack_map(PACKER(writer), count);
}

size_t wire_begin_map(struct wire_writer *writer) {
    size_t start = writer->size;
    wire_put_raw(writer, (const uint8_t[]){MAP_16, 0, 0}, 3);
    return start;
}

void wire_end_map(struct wire_writer *writer, size_t start, uint16_t count) {
    if (writer->failed) return;
    writer->data[start + 1] = (char)(count >> 8);
    writer->data[start + 2] = (char)count;
}

void wire_begin_request(struct wire_writer *writer, uint32_t id, const char *method) {
    wire_put_array(writer, 4);
    wire_put_int(writer, WIRE_REQUEST);
    wire_put_int(writer, id);
    wire_put_text(writer, method);
    wire_put_array(writer, 1);
}

void wire_begin_notification(struct wire_writer *writer, const char *method) {
    wire_put_array(writer, 3);
    wire_put_int(writer, WIRE_NOTIFICATION);
    wire_put_text(writer, method);
    wire_put_array(writer, 1);
}

const struct wire_value *wire_parse_written(struct wire_arena *arena,
                                            const struct wire_writer *writer, struct fault *fault) {
    struct wire_bytes written = {writer->data, writer->size};
    const char *copy = writer->failed ? NULL : wire_arena_text(arena, written);
    if (copy) return wire_parse(arena, copy, writer->size, fault);
    (void)fail_no_memory(fault);
    return NULL;
}
