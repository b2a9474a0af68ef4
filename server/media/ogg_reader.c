#include "media/ogg_reader.h"

enum {
    READ_SIZE = 8192,
    LARGEST_PACKET = 32 << 20, /* comments hold cover art */
};

static bool read_any_page(struct ogg_reader *reader, ogg_page *page) {
    for (;;) {
        long size = ogg_sync_pageseek(&reader->sync, page);
        reader->page_start = reader->page_end;
        reader->page_end += size < 0 ? -size : size;
        if (size > 0) return true;
        if (size < 0) continue;
        char *buffer = ogg_sync_buffer(&reader->sync, READ_SIZE);
        size_t count = buffer ? input_read(&reader->input, buffer, READ_SIZE) : 0;
        if (count == 0) return false;
        ogg_sync_wrote(&reader->sync, (long)count);
    }
}

bool ogg_reader_open(struct ogg_reader *reader, const struct input *link) {
    *reader = (struct ogg_reader){.input = *link};
    ogg_sync_init(&reader->sync);
    ogg_page page;
    while (read_any_page(reader, &page) && ogg_page_bos(&page)) {
        struct input body = {.memory = page.body, .size = page.body_len};
        if (!input_matches(&body, 0, "\1vorbis") && !input_matches(&body, 0, "OpusHead") &&
            !input_matches(&body, 0, "\177FLAC"))
            continue;
        reader->serial = ogg_page_serialno(&page);
        return !ogg_stream_init(&reader->stream, reader->serial) &&
               !ogg_stream_pagein(&reader->stream, &page);
    }
    return false;
}

void ogg_reader_close(struct ogg_reader *reader) {
    ogg_stream_clear(&reader->stream);
    ogg_sync_clear(&reader->sync);
}

void ogg_reader_seek(struct ogg_reader *reader, int64_t offset) {
    ogg_reader_close(reader); /* a reset would keep the buffers at the size of the cover art */
    ogg_sync_init(&reader->sync);
    ogg_stream_init(&reader->stream, reader->serial);
    ogg_stream_reset(&reader->stream); /* any page number may come first */
    reader->input.position = reader->page_end = offset;
}

bool ogg_reader_next_page(struct ogg_reader *reader, ogg_page *page) {
    while (reader->stream.body_fill < LARGEST_PACKET && read_any_page(reader, page))
        if (ogg_stream_pagein(&reader->stream, page) == 0) return true;
    return false;
}

bool ogg_reader_next_packet(struct ogg_reader *reader, ogg_packet *packet) {
    ogg_page page;
    for (;;) {
        int status = ogg_stream_packetout(&reader->stream, packet);
        if (status > 0) return true;
        if (status == 0 && !ogg_reader_next_page(reader, &page)) return false;
    }
}
