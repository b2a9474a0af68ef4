#include "media/tags.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum { LONGEST_TAG = 96, MOST_COMMENTS = 4096, MOST_FLAC_BLOCKS = 256 };

static struct tag_position parse_position(const char *text) {
    const struct tag_position absent = {POSITION_ABSENT, 0};
    struct tag_position position = {strpbrk(text, ":.") ? POSITION_SECONDS : POSITION_FRAMES, 0};
    char *end;
    do {
        double field = strtod(text, &end);
        if (end == text || !isfinite(field) || field < 0) return absent;
        position.value = position.value * 60 + field;
        text = end + 1;
    } while (*end == ':');
    return end[strspn(end, " \t\r\n")] ? absent : position;
}

void tags_add(struct tags *tags, const char *name, const char *value) {
    if (strcasecmp(name, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK") == 0)
        tags->speakers = (uint32_t)strtoul(value, NULL, 16);
    if (strncasecmp(name, "LOOP", 4) != 0) return;
    name += name[4] == '_' || name[4] == '-' ? 5 : 4;
    if (strcasecmp(name, "START") == 0) tags->loop_start = parse_position(value);
    if (strcasecmp(name, "END") == 0) tags->loop_end = parse_position(value);
    if (strcasecmp(name, "LENGTH") == 0) tags->loop_length = parse_position(value);
}

/* Reads a 32-bit count and steps past it. Gives -1 at the block's end. */
static int64_t read_count(const struct input *block, int64_t *offset) {
    uint8_t bytes[4];
    if (input_read_at(block, *offset, bytes, sizeof bytes) < sizeof bytes) return -1;
    *offset += sizeof bytes;
    return little_endian_32(bytes);
}

void tags_add_comments(struct tags *tags, const struct input *block) {
    int64_t offset = 0, vendor_length = read_count(block, &offset);
    offset += vendor_length;
    int64_t count = read_count(block, &offset);
    for (int64_t i = 0; i < MIN(count, MOST_COMMENTS); i++) {
        int64_t length = read_count(block, &offset);
        if (length < 0) return;
        char text[LONGEST_TAG + 1] = {0};
        if (length <= LONGEST_TAG) input_read_at(block, offset, text, length);
        offset += length;
        char *equals = strchr(text, '=');
        if (!equals) continue;
        *equals = 0;
        tags_add(tags, text, equals + 1);
    }
}

void tags_add_flac(struct tags *tags, const struct input *file) {
    enum { LAST_BLOCK = 0x80, COMMENT_BLOCK = 4 };
    int64_t offset = 4;
    for (int i = 0; i < MOST_FLAC_BLOCKS; i++) {
        uint8_t header[4];
        if (input_read_at(file, offset, header, sizeof header) < sizeof header) return;
        int64_t start = offset + (int64_t)sizeof header;
        offset = start + (big_endian_32(header) & 0xffffff);
        struct input block = input_slice(file, start, offset);
        if ((header[0] & ~LAST_BLOCK) == COMMENT_BLOCK) tags_add_comments(tags, &block);
        if (header[0] & LAST_BLOCK) return;
    }
}

static double in_frames(const struct tags *tags, struct tag_position position, int rate) {
    return round(position.value * rate / (position.unit == POSITION_SECONDS ? 1 : tags->rate));
}

bool tags_loop(const struct tags *tags, int rate, int64_t frames, int64_t *start, int64_t *end) {
    double first = in_frames(tags, tags->loop_start, rate), last = (double)frames;
    /* Editors write 0 for "to the end". */
    if (tags->loop_length.value > 0)
        last = first + in_frames(tags, tags->loop_length, rate);
    else if (tags->loop_end.value > 0)
        last = in_frames(tags, tags->loop_end, rate);
    double clamped = fmin(last, (double)frames);
    *start = first < clamped ? (int64_t)first : 0;
    *end = first < clamped ? (int64_t)clamped : frames;
    return (double)*start == first && (double)*end == last;
}
