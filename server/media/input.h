/* A window on a file's bytes, which lie behind a descriptor or in memory.
 *
 * A decoding library sees only the window, so a tag in front of the audio or another stream behind
 * it cannot mislead it, and a wrong size in a header can be patched without touching the file.
 * It is a plain value: each copy has its own position, and none owns the bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h> /* SEEK_SET */

enum { INPUT_MAX_PATCHES = 3, INPUT_PATCH_BYTES = 8 };

struct input {
    int descriptor; /* used when `memory` is NULL */
    const uint8_t *memory;
    int64_t start, size, position;
    int patch_count;
    struct input_patch {
        int64_t offset;
        size_t size;
        uint8_t bytes[INPUT_PATCH_BYTES];
    } patches[INPUT_MAX_PATCHES];
};

/* Bytes `offset` to `end` of a window that has no patches. */
struct input input_slice(const struct input *input, int64_t offset, int64_t end);

/* Shows other bytes at `offset`. */
void input_patch(struct input *input, int64_t offset, const uint8_t *bytes, size_t size);

/* Gives the number of bytes read: fewer at the end, and on an error. */
size_t input_read_at(const struct input *input, int64_t offset, void *out, size_t size);

/* Whether `text` stands at `offset`. */
bool input_matches(const struct input *input, int64_t offset, const char *text);

/* Like fread() and lseek(), for the libraries' callbacks. */
size_t input_read(struct input *input, void *out, size_t size);
int64_t input_seek(struct input *input, int64_t offset, int whence);

static inline uint32_t little_endian_32(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint32_t big_endian_32(const uint8_t *bytes) {
    return bytes[3] | bytes[2] << 8 | bytes[1] << 16 | (uint32_t)bytes[0] << 24;
}
