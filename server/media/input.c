#include "media/input.h"

#include <string.h>

#include "base/numbers.h"
#include "platform/files.h"

struct input input_slice(const struct input *input, int64_t offset, int64_t end) {
    end = MIN(end, input->size);
    offset = MIN(offset, end);
    return (struct input){.descriptor = input->descriptor,
                          .memory = input->memory,
                          .start = input->start + offset,
                          .size = end - offset};
}

void input_patch(struct input *input, int64_t offset, const uint8_t *bytes, size_t size) {
    if (input->patch_count == INPUT_MAX_PATCHES) return;
    struct input_patch *patch = &input->patches[input->patch_count++];
    *patch = (struct input_patch){.offset = offset, .size = size};
    memcpy(patch->bytes, bytes, size);
}

size_t input_read_at(const struct input *input, int64_t offset, void *out, size_t size) {
    if (offset < 0 || offset >= input->size || size == 0) return 0;
    size = MIN(size, (size_t)(input->size - offset));
    if (input->memory)
        memcpy(out, input->memory + input->start + offset, size);
    else
        size = os_read_at(input->descriptor, input->start + offset, out, size);
    for (int i = 0; i < input->patch_count; i++) {
        const struct input_patch *patch = &input->patches[i];
        int64_t first = MAX(offset, patch->offset);
        int64_t end = MIN(offset + (int64_t)size, patch->offset + (int64_t)patch->size);
        if (first < end)
            memcpy((uint8_t *)out + (first - offset), patch->bytes + (first - patch->offset),
                   end - first);
    }
    return size;
}

bool input_matches(const struct input *input, int64_t offset, const char *text) {
    char found[32];
    size_t length = strnlen(text, sizeof found);
    return input_read_at(input, offset, found, length) == length &&
           memcmp(found, text, length) == 0;
}

size_t input_read(struct input *input, void *out, size_t size) {
    size = input_read_at(input, input->position, out, size);
    input->position += (int64_t)size;
    return size;
}

int64_t input_seek(struct input *input, int64_t offset, int whence) {
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? input->position : input->size;
    int64_t position;
    if (__builtin_add_overflow(from, offset, &position) || position < 0) return -1;
    return input->position = position;
}
