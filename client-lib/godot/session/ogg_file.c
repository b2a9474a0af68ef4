#include "session/ogg_file.h"

#include <ogg/ogg.h>
#include <stdlib.h>
#include <string.h>

struct file {
    char *bytes;
    size_t size, capacity;
};

static void append(struct file *file, const void *bytes, size_t size) {
    if (!file->bytes || file->size + size > file->capacity)
        file->bytes = reallocate(file->bytes, file->capacity = 2 * (file->size + size));
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* Godot keeps each page's packets together, with the position at the page's end. */
static void add_page(struct file *file, ogg_stream_state *stream, variant *packets,
                     int64_t position, bool is_last) {
    for (int64_t i = 0, count = size_of(packets); i < count; i++) {
        variant *packet = item(packets, i);
        ogg_stream_packetin(stream, &(ogg_packet){.packet = (unsigned char *)as_bytes(packet),
                                                  .bytes = (long)size_of(packet),
                                                  .e_o_s = is_last && i == count - 1,
                                                  .granulepos = i == count - 1 ? position : -1});
    }
    enum { LARGEST_PAGE = 255 * 255 };
    for (ogg_page page; ogg_stream_flush_fill(stream, &page, LARGEST_PAGE);) {
        append(file, page.header, (size_t)page.header_len);
        append(file, page.body, (size_t)page.body_len);
    }
}

const void *ogg_file_of(variant *sequence, size_t *size) {
    variant *pages = get(sequence, "packet_data"), *positions = get(sequence, "granule_positions");
    struct file file = {0};
    ogg_stream_state stream;
    ogg_stream_init(&stream, 1);
    for (int64_t i = 0, count = size_of(pages); i < count; i++) {
        SCOPE;
        add_page(&file, &stream, item(pages, i), as_int(item(positions, i)), i == count - 1);
    }
    ogg_stream_clear(&stream);
    void *bytes = temporary_memory(*size = file.size);
    if (file.bytes) memcpy(bytes, file.bytes, file.size);
    free(file.bytes);
    return bytes;
}
