#include "media/mpeg.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "platform/text.h"

enum { MOST_TAGS = 16, MOST_PADDING = 1 << 20, FRAMES_IN_A_RUN = 4 };

static int64_t tag_size(const struct input *input, int64_t offset) {
    enum { HEADER_SIZE = 10, HAS_FOOTER = 0x10 };
    uint8_t header[HEADER_SIZE];
    if (!input_matches(input, offset, "ID3") ||
        input_read_at(input, offset, header, sizeof header) < sizeof header || header[3] > 4)
        return 0;
    int64_t size = 0;
    for (int i = 6; i < HEADER_SIZE; i++) size = size << 7 | (header[i] & 0x7f);
    return size + (header[5] & HAS_FOOTER ? 2 * HEADER_SIZE : HEADER_SIZE);
}

static int64_t skip_zeros(const struct input *input, int64_t offset) {
    uint8_t bytes[1024];
    for (int64_t end = offset + MOST_PADDING; offset < end;) {
        size_t count = input_read_at(input, offset, bytes, sizeof bytes), zeros = 0;
        while (zeros < count && bytes[zeros] == 0) zeros++;
        offset += (int64_t)zeros;
        if (zeros < sizeof bytes) break;
    }
    return offset;
}

int64_t mpeg_id3_size(const struct input *input) {
    int64_t offset = 0;
    for (int i = 0; i < MOST_TAGS; i++) {
        int64_t size = tag_size(input, offset);
        if (size == 0) break;
        offset = skip_zeros(input, offset + size);
    }
    return offset;
}

/* The size of the tag that ends at `end`, or 0. */
static int64_t trailing_tag_size(const struct input *input, int64_t end) {
    enum {
        ID3V1 = 128,
        ID3V1_EXTENSION = 227,
        ID3V2_FOOTER = 10,
        APE_FOOTER = 32,
        LYRICS_FOOTER = 15
    };
    uint8_t footer[APE_FOOTER] = {0};
    if (input_matches(input, end - APE_FOOTER, "APETAGEX")) {
        input_read_at(input, end - APE_FOOTER, footer, APE_FOOTER);
        int64_t size = little_endian_32(footer + 12);
        return size + (input_matches(input, end - size - APE_FOOTER, "APETAGEX") ? APE_FOOTER : 0);
    }
    if (input_matches(input, end - 9, "LYRICS200")) {
        input_read_at(input, end - LYRICS_FOOTER, footer, 6);
        return strtol((char *)footer, NULL, 10) + LYRICS_FOOTER;
    }
    if (input_matches(input, end - ID3V2_FOOTER, "3DI\4")) {
        input_read_at(input, end - 4, footer, 4);
        return 2 * ID3V2_FOOTER + (footer[0] << 21 | footer[1] << 14 | footer[2] << 7 | footer[3]);
    }
    if (!input_matches(input, end - ID3V1, "TAG")) return 0;
    return ID3V1 +
           (input_matches(input, end - ID3V1 - ID3V1_EXTENSION, "TAG+") ? ID3V1_EXTENSION : 0);
}

int64_t mpeg_audio_end(const struct input *input) {
    int64_t end = input->size;
    for (int i = 0; i < MOST_TAGS; i++) {
        int64_t size = trailing_tag_size(input, end);
        if (size <= 0 || size >= end) break;
        end -= size;
    }
    return end;
}

static int frame_rate(uint32_t header) {
    static const int rates[4][4] = {
        {11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    return rates[header >> 19 & 3][header >> 10 & 3];
}

/* The size of the frame that has this header, or 0 when it is none. */
static int frame_size(uint32_t header) {
    static const short kilobits[5][16] = {
        {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448}, /* MPEG-1 */
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256}, /* MPEG-2, layer I */
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},      /* II and III */
    };
    int version = header >> 19 & 3, layer = 4 - (header >> 17 & 3), padding = header >> 9 & 1;
    int rate = frame_rate(header);
    if (header >> 21 != 0x7ff || layer == 4 || rate == 0) return 0;
    bool is_mpeg1 = version == 3;
    int bits = 1000 * kilobits[is_mpeg1 ? layer - 1 : layer == 1 ? 3 : 4][header >> 12 & 15];
    if (bits == 0) return 0;
    if (layer == 1) return (12 * bits / rate + padding) * 4;
    return (layer == 3 && !is_mpeg1 ? 72 : 144) * bits / rate + padding;
}

bool mpeg_is_bare_tag(const struct input *input, int *rate, int *channels) {
    enum { MONO = 3, FURTHEST_TAG = 40 };
    uint8_t bytes[FURTHEST_TAG];
    if (input_read_at(input, 0, bytes, sizeof bytes) < sizeof bytes) return false;
    uint32_t header = big_endian_32(bytes);
    *rate = frame_rate(header);
    *channels = (header >> 6 & 3) == MONO ? 1 : 2;
    return frame_size(header) == input->size &&
           (os_memmem(bytes, sizeof bytes, "Xing", 4) || os_memmem(bytes, sizeof bytes, "Info", 4));
}

static bool begins_run(const struct input *input, int64_t start) {
    const uint32_t version_layer_and_rate = 0x1e0c00;
    uint32_t first = 0;
    int64_t offset = start;
    for (int i = 0; i < FRAMES_IN_A_RUN; i++) {
        uint8_t bytes[4];
        bool ended = input_read_at(input, offset, bytes, sizeof bytes) < sizeof bytes;
        if (ended || input_matches(input, offset, "TAG"))
            return start == 0 && (i > 1 || offset == input->size);
        uint32_t header = big_endian_32(bytes);
        if (i == 0) first = header;
        int size = frame_size(header);
        if (size == 0 || (header ^ first) & version_layer_and_rate) return false;
        offset += size;
    }
    return true;
}

int64_t mpeg_find_frames(const struct input *input, int64_t furthest) {
    uint8_t bytes[4096];
    for (int64_t base = 0; base <= furthest; base += sizeof bytes) {
        int64_t count = (int64_t)input_read_at(input, base, bytes, sizeof bytes);
        for (int64_t i = 0; i < MIN(count, furthest - base + 1); i++)
            if (bytes[i] == 0xff && begins_run(input, base + i)) return base + i;
    }
    return -1;
}
