#include "media/riff.h"

#include <ctype.h>
#include <string.h>

#include "base/numbers.h"

enum { MOST_CHUNKS = 1024 };

/* How one container lays out its chunks. */
struct dialect {
    const char *signature, *audio_chunk;
    bool is_big_endian;
    int first_chunk, name_bytes, size_bytes, alignment;
    int counted_header; /* the bytes of a chunk's header that its size includes */
    int audio_prefix;   /* the bytes of the audio chunk that come before the samples */
};

static const struct dialect *dialect_of(const struct input *input) {
    static const struct dialect dialects[] = {
        {"RIFX", "data", true, 12, 4, 4, 2, 0, 0},    {"FORM", "SSND", true, 12, 4, 4, 2, 0, 8},
        {"riff", "data", false, 40, 16, 8, 8, 24, 0}, {"caff", "data", true, 8, 4, 8, 1, 0, 4},
        {"", "data", false, 12, 4, 4, 2, 0, 0}, /* RIFF and RF64 */
    };
    const struct dialect *dialect = dialects;
    while (!input_matches(input, 0, dialect->signature)) dialect++;
    return dialect;
}

struct chunk {
    int64_t body, size;
};

enum { RF64_SIZE = 20, RF64_DATA_SIZE = 28 }; /* offsets in the file */

/* A number in the file's byte order. One too large for any file is capped. */
static int64_t number_at(const struct input *input, int64_t offset, int size) {
    uint8_t bytes[8] = {0};
    input_read_at(input, offset, bytes, size);
    bool is_big_endian = dialect_of(input)->is_big_endian;
    uint64_t number = 0;
    for (int i = 0; i < size; i++) number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return (int64_t)MIN(number, (uint64_t)1 << 56);
}

static void patch_number(struct input *input, int64_t offset, int size, int64_t number) {
    bool is_big_endian = dialect_of(input)->is_big_endian;
    if (size == 4) number = MIN(number, UINT32_MAX);
    uint8_t bytes[8];
    for (int i = 0; i < size; i++)
        bytes[is_big_endian ? size - 1 - i : i] = (uint8_t)(number >> 8 * i);
    input_patch(input, offset, bytes, size);
}

static bool is_rf64(const struct input *input) {
    return input_matches(input, 0, "RF64");
}

/* False unless what stands at `offset` looks like a chunk's header. */
static bool read_chunk(const struct input *input, const struct dialect *dialect, int64_t offset,
                       struct chunk *chunk) {
    uint8_t name[4];
    chunk->body = offset + dialect->name_bytes + dialect->size_bytes;
    if (chunk->body > input->size || input_read_at(input, offset, name, 4) < 4) return false;
    for (int i = 0; i < 4; i++)
        if (!isalnum(name[i]) && name[i] != ' ' && name[i] != '_') return false;
    int64_t size = number_at(input, offset + dialect->name_bytes, dialect->size_bytes);
    if (size == UINT32_MAX && is_rf64(input)) size = number_at(input, RF64_DATA_SIZE, 8);
    chunk->size = MAX(0, size - dialect->counted_header);
    return true;
}

static int64_t chunk_end(const struct dialect *dialect, const struct chunk *chunk) {
    return chunk->body + chunk->size + (-chunk->size & (dialect->alignment - 1));
}

/* The first chunk of that name. With a `type`, the first whose body also begins with that. */
static bool find_typed_chunk(const struct input *input, const char *name, const char *type,
                             struct chunk *chunk) {
    const struct dialect *dialect = dialect_of(input);
    int64_t offset = dialect->first_chunk;
    for (int i = 0; i < MOST_CHUNKS && read_chunk(input, dialect, offset, chunk); i++) {
        if (input_matches(input, offset, name) &&
            (!type || input_matches(input, chunk->body, type)))
            return true;
        offset = chunk_end(dialect, chunk);
    }
    return false;
}

static bool find_chunk(const struct input *input, const char *name, struct chunk *chunk) {
    return find_typed_chunk(input, name, NULL, chunk);
}

static void resize_audio(struct input *input, const struct chunk *data, int64_t size) {
    const struct dialect *dialect = dialect_of(input);
    if (is_rf64(input))
        patch_number(input, RF64_DATA_SIZE, 8, size);
    else
        patch_number(input, data->body - dialect->size_bytes, dialect->size_bytes,
                     size + dialect->counted_header);
}

void riff_repair(struct input *input) {
    const struct dialect *dialect = dialect_of(input);
    struct chunk data, next;
    if (!find_chunk(input, dialect->audio_chunk, &data)) return;
    bool has_next = read_chunk(input, dialect, data.body + dialect->audio_prefix, &next) &&
                    next.body + next.size <= input->size;
    bool never_filled_in = data.size <= dialect->audio_prefix && !has_next;
    if (never_filled_in || data.body + data.size > input->size)
        resize_audio(input, &data, input->size - data.body);
    if (is_rf64(input))
        patch_number(input, RF64_SIZE, 8, input->size - 8);
    else if (!input_matches(input, 0, "caff"))
        patch_number(input, dialect->name_bytes, dialect->size_bytes,
                     input->size - dialect->name_bytes - dialect->size_bytes +
                         dialect->counted_header);
}

int riff_encoding(const struct input *input) {
    struct chunk format;
    return find_chunk(input, "fmt ", &format) ? (int)number_at(input, format.body, 2) : 0;
}

/* The frames in the first `bytes` of an ADPCM block. Each channel begins with a header. */
static int64_t adpcm_frames(int encoding, int64_t bytes, int64_t channels) {
    if (encoding == RIFF_MS_ADPCM)
        return bytes < 7 * channels ? 0 : (bytes - 7 * channels) * 2 / channels + 2;
    if (channels == 1) return bytes < 4 ? 0 : (bytes - 4) * 2 + 1;
    return bytes < 4 * channels ? 0 : (bytes / (4 * channels) - 1) * 8 + 1;
}

int64_t riff_complete_last_block(struct input *input, int64_t *frames) {
    int encoding = riff_encoding(input);
    struct chunk format, data;
    if ((encoding != RIFF_MS_ADPCM && encoding != RIFF_IMA_ADPCM) ||
        !find_chunk(input, "fmt ", &format) || !find_chunk(input, "data", &data))
        return 0;
    int64_t channels = number_at(input, format.body + 2, 2);
    int64_t block = number_at(input, format.body + 12, 2);
    if (channels == 0 || block == 0) return 0;
    int64_t rest = data.size % block;
    *frames = data.size / block * adpcm_frames(encoding, block, channels) +
              adpcm_frames(encoding, rest, channels);
    if (rest == 0) return 0;
    resize_audio(input, &data, data.size + block - rest);
    return MAX(0, data.body + data.size + block - rest - input->size);
}

int64_t riff_stated_frames(const struct input *input, int64_t decodable) {
    enum { PCM = 1, FLOAT = 3, A_LAW = 6, MU_LAW = 7, EXTENSIBLE = 0xfffe };
    int encoding = riff_encoding(input);
    struct chunk format, fact;
    if (encoding == PCM || encoding == FLOAT || encoding == A_LAW || encoding == MU_LAW ||
        encoding == EXTENSIBLE || !find_chunk(input, "fmt ", &format) ||
        !find_chunk(input, "fact", &fact))
        return decodable;
    /* Some writers get the count wrong, so it may take away no more than padding can explain. */
    int64_t stated = number_at(input, fact.body, 4);
    int64_t most_padding = 2 * MAX(number_at(input, format.body + 12, 2), 320);
    return stated > 0 && stated < decodable && decodable - stated <= most_padding ? stated
                                                                                  : decodable;
}

/* The frame that an AIFF marker stands before, or -1. */
static int64_t marker_position(const struct input *input, int64_t id) {
    struct chunk markers;
    if (!find_chunk(input, "MARK", &markers)) return -1;
    int64_t offset = markers.body + 2;
    for (int64_t left = number_at(input, markers.body, 2); left > 0; left--) {
        if (number_at(input, offset, 2) == id) return number_at(input, offset + 2, 4);
        offset += 6 + (number_at(input, offset + 6, 1) + 2) / 2 * 2; /* a name, padded to be even */
    }
    return -1;
}

static void set_loop(struct tags *tags, int64_t start, int64_t end, enum loop_direction direction) {
    if (start < 0 || end <= 1) return; /* an editor's empty entry: from frame 0 to frame 0 */
    tags->loop_start = (struct tag_position){POSITION_FRAMES, (double)start};
    tags->loop_end = (struct tag_position){POSITION_FRAMES, (double)end};
    tags->loop_direction = direction;
}

void riff_read_loop(const struct input *input, struct tags *tags) {
    enum { LOOP_COUNT = 28, LOOP_TYPE = 40, LOOP_FIRST = 44, LOOP_LAST = 48, SMPL_SIZE = 52 };
    enum { SUSTAIN_LOOP = 8, RELEASE_LOOP = 14, AIFF_TO_AND_FRO = 2 };
    struct chunk chunk;
    if (find_chunk(input, "smpl", &chunk) && chunk.size >= SMPL_SIZE &&
        number_at(input, chunk.body + LOOP_COUNT, 4) > 0) {
        int64_t type = number_at(input, chunk.body + LOOP_TYPE, 4);
        set_loop(tags, number_at(input, chunk.body + LOOP_FIRST, 4),
                 number_at(input, chunk.body + LOOP_LAST, 4) + 1,
                 type == 1   ? LOOP_TO_AND_FRO
                 : type == 2 ? LOOP_BACKWARD
                             : LOOP_FORWARD);
    } else if (input_matches(input, 0, "FORM") && find_chunk(input, "INST", &chunk)) {
        int64_t loop = chunk.body + SUSTAIN_LOOP;
        if (number_at(input, loop, 2) == 0) loop = chunk.body + RELEASE_LOOP;
        int64_t mode = number_at(input, loop, 2);
        if (mode == 0) return;
        set_loop(tags, marker_position(input, number_at(input, loop + 2, 2)),
                 marker_position(input, number_at(input, loop + 4, 2)),
                 mode == AIFF_TO_AND_FRO ? LOOP_TO_AND_FRO : LOOP_FORWARD);
    }
}

/* `numbers` are those of the cue points, by which the labels name them. */
static void read_labels(const struct input *input, const int64_t *numbers, size_t count,
                        struct file_marker *markers) {
    enum { MOST_ENTRIES = 4 * MARKERS_OF_A_FILE }; /* notes and lengths stand among the labels */
    const struct dialect *dialect = dialect_of(input);
    struct chunk list, entry;
    if (!find_typed_chunk(input, "LIST", "adtl", &list)) return;
    int64_t offset = list.body + 4, end = list.body + list.size;
    for (int i = 0; i < MOST_ENTRIES && offset < end && read_chunk(input, dialect, offset, &entry);
         i++, offset = chunk_end(dialect, &entry)) {
        if (!input_matches(input, offset, "labl") || entry.size <= 4) continue;
        char name[MARKER_NAME_SIZE] = "";
        input_read_at(input, entry.body + 4, name, MIN(entry.size - 4, MARKER_NAME_SIZE - 1));
        int64_t number = number_at(input, entry.body, 4);
        size_t point = 0;
        while (point < count && numbers[point] != number) point++;
        if (point < count && *name) memcpy(markers[point].name, name, sizeof name);
    }
}

size_t riff_read_markers(const struct input *input, struct file_marker markers[MARKERS_OF_A_FILE]) {
    enum { POINT_SIZE = 24, SAMPLE_OFFSET = 20 };
    struct chunk cues;
    if (!input_matches(input, 8, "WAVE") || !find_chunk(input, "cue ", &cues)) return 0;
    int64_t held = MAX(MIN(cues.size, input->size - cues.body) - 4, 0) / POINT_SIZE;
    int64_t stated = number_at(input, cues.body, 4), numbers[MARKERS_OF_A_FILE];
    size_t count = (size_t)MIN(MIN(stated, held), MARKERS_OF_A_FILE);
    for (size_t i = 0; i < count; i++) {
        int64_t point = cues.body + 4 + (int64_t)i * POINT_SIZE;
        numbers[i] = number_at(input, point, 4);
        markers[i].frame = number_at(input, point + SAMPLE_OFFSET, 4);
        snprintf(markers[i].name, sizeof markers[i].name, "%lld", (long long)numbers[i]);
    }
    read_labels(input, numbers, count, markers);
    return count;
}

uint32_t riff_aiff_layout(const struct input *input) {
    struct chunk layout;
    uint8_t tag[4] = {0};
    if (input_matches(input, 0, "FORM") && find_chunk(input, "CHAN", &layout))
        input_read_at(input, layout.body, tag, sizeof tag);
    return big_endian_32(tag);
}

bool riff_wraps_mp3(const struct input *input, struct input *frames) {
    struct chunk data;
    if (riff_encoding(input) != RIFF_MP3 || !find_chunk(input, "data", &data)) return false;
    *frames = input_slice(input, data.body, data.size ? data.body + data.size : input->size);
    return true;
}
