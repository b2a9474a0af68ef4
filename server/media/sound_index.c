#include "media/sound_index.h"

#include <stdlib.h>
#include <string.h>

/* Each part follows, with its landmarks after it. */
struct index_header {
    struct sound_format format;
    int part_count;
    /* Each process has the program at another address, and all codecs move with this one. */
    uintptr_t first_codec;
};

static size_t landmark_bytes(const struct part *part) {
    return part->landmark_count * sizeof *part->landmarks;
}

static void put(unsigned char **cursor, const void *bytes, size_t size) {
    if (size) memcpy(*cursor, bytes, size);
    *cursor += size;
}

static void get(const unsigned char **cursor, void *bytes, size_t size) {
    if (size) memcpy(bytes, *cursor, size);
    *cursor += size;
}

size_t sound_index_pack(const struct sound_file *file, unsigned char *index, size_t room) {
    struct index_header header = {file->format, file->part_count, (uintptr_t)&codec_sndfile};
    const struct part *end = file->parts + file->part_count;
    size_t size = sizeof header;
    for (const struct part *part = file->parts; part < end; part++)
        size += sizeof *part + landmark_bytes(part);
    if (size > room) return 0;
    put(&index, &header, sizeof header);
    for (const struct part *part = file->parts; part < end; part++) {
        put(&index, part, sizeof *part);
        put(&index, part->landmarks, landmark_bytes(part));
    }
    return size;
}

bool sound_index_unpack(struct sound_file *file, const unsigned char *index) {
    struct index_header header;
    get(&index, &header, sizeof header);
    file->format = header.format;
    if (!(file->parts = calloc(header.part_count, sizeof *file->parts))) return false;
    uintptr_t shift = (uintptr_t)&codec_sndfile - header.first_codec;
    while (file->part_count < header.part_count) {
        struct part *part = &file->parts[file->part_count++];
        get(&index, part, sizeof *part);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (part->codec) part->codec = (const struct codec *)((uintptr_t)part->codec + shift);
        part->input.descriptor = file->input.descriptor;
        part->landmarks = part->landmark_count ? malloc(landmark_bytes(part)) : NULL;
        if (part->landmark_count && !part->landmarks) return false;
        get(&index, part->landmarks, landmark_bytes(part));
    }
    return true;
}
