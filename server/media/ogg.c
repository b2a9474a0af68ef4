#include "media/ogg.h"

#include <string.h>

#include "media/ogg_reader.h"
#include "platform/text.h"

enum {
    PAGE_HEADER = 27,
    FLAGS_OFFSET = 5,
    BEGINS_STREAM = 2,
    READ_SIZE = 4096,
    OPUS_COUNTING_RATE = 48000, /* whatever the rate of the original */
};

struct page {
    int64_t end;
    bool begins_stream;
};

static bool read_page(const struct input *input, int64_t offset, struct page *page) {
    uint8_t header[PAGE_HEADER + UINT8_MAX];
    size_t size = input_read_at(input, offset, header, sizeof header);
    if (size < PAGE_HEADER || memcmp(header, "OggS", 4) != 0) return false;
    size_t segments = header[PAGE_HEADER - 1];
    if (size < PAGE_HEADER + segments) return false;
    page->begins_stream = header[FLAGS_OFFSET] & BEGINS_STREAM;
    page->end = offset + PAGE_HEADER + (int64_t)segments;
    for (size_t i = 0; i < segments; i++) page->end += header[PAGE_HEADER + i];
    return page->end <= input->size;
}

/* The next place after `offset` where a page may begin, or the end. */
static int64_t find_page(const struct input *input, int64_t offset) {
    uint8_t bytes[READ_SIZE];
    for (offset++;; offset += READ_SIZE - 3) {
        size_t size = input_read_at(input, offset, bytes, sizeof bytes);
        const uint8_t *found = os_memmem(bytes, size, "OggS", 4);
        if (found) return offset + (found - bytes);
        if (size < sizeof bytes) return input->size;
    }
}

int64_t ogg_link_end(const struct input *file, int64_t offset) {
    int64_t end = offset;
    bool has_content = false;
    while (offset < file->size) {
        struct page page;
        if (!read_page(file, offset, &page)) { /* damage, or a tag between links */
            offset = find_page(file, offset);
            continue;
        }
        if (page.begins_stream && has_content) return offset;
        has_content |= !page.begins_stream;
        end = offset = page.end;
    }
    return end;
}

enum ogg_content ogg_link_examine(const struct input *link, struct tags *tags) {
    struct ogg_reader reader;
    ogg_packet packet;
    enum ogg_content content = OGG_OTHER;
    bool has_head = ogg_reader_open(&reader, link) && ogg_reader_next_packet(&reader, &packet);
    if (has_head && packet.packet[0] == 0x7f) content = OGG_FLAC;
    if (has_head && ogg_reader_next_packet(&reader, &packet)) {
        struct input comments = {.memory = packet.packet, .size = packet.bytes};
        if (input_matches(&comments, 0, "\3vorbis")) content = OGG_VORBIS;
        if (input_matches(&comments, 0, "OpusTags")) content = OGG_OPUS;
        if (content == OGG_OPUS) tags->rate = OPUS_COUNTING_RATE;
        static const int prefixes[] = {[OGG_VORBIS] = 7, [OGG_OPUS] = 8, [OGG_FLAC] = 4};
        comments = input_slice(&comments, prefixes[content], comments.size);
        tags_add_comments(tags, &comments);
    }
    ogg_reader_close(&reader);
    return content;
}
