/* MP3, through libmpg123: libsndfile cuts VBR files that have no Xing tag, and lets mpg123 print.
 *
 * The encoder's delay and padding are trimmed here, not by mpg123, whose trimming depends on
 * whether the handle has scanned the file. So a stream and a load see the same frames. */
#include <mpg123.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "media/codec.h"

enum {
    DECODER_DELAY = 529,
    USUAL_ENCODER_DELAY = 576, /* LAME's, taken when there is no tag to say */
    /* A frame's bits may begin in earlier frames: at the lowest bit rate, 9 of them in MPEG-1, and
     * in MPEG-2, where a frame can have just 3 bytes of its own, 85. */
    MPEG1_PREROLL = 12 * 1152,
    MPEG2_PREROLL = 96 * 576,
    INDEX_SIZE = 1024, /* left to itself, mpg123's index grows with the track */
    BUFFER_SIZE = 16384,
};

struct mp3 {
    struct input input;
    mpg123_handle *handle;
    long rate;
    int channels;
    bool has_index;
    int64_t buffered_start, buffered_end;
    uint8_t buffer[BUFFER_SIZE];
};

/* mpg123 asks for a few bytes at a time, which is too few for a system call each. */
static ssize_t on_read(void *context, void *out, size_t size) {
    struct mp3 *mp3 = context;
    int64_t position = mp3->input.position;
    if (position < mp3->buffered_start || position + (int64_t)size > mp3->buffered_end) {
        mp3->buffered_start = position;
        mp3->buffered_end =
            position + (int64_t)input_read_at(&mp3->input, position, mp3->buffer, BUFFER_SIZE);
    }
    size = MIN(size, (size_t)(mp3->buffered_end - position));
    memcpy(out, mp3->buffer + (position - mp3->buffered_start), size);
    mp3->input.position += (int64_t)size;
    return (ssize_t)size;
}

static off_t on_seek(void *mp3, off_t offset, int whence) {
    return input_seek(&((struct mp3 *)mp3)->input, offset, whence);
}

static void close_mp3(void *state) {
    mpg123_delete(((struct mp3 *)state)->handle);
    free(state);
}

static bool start(struct mp3 *mp3, long more_flags) {
    mpg123_handle *handle = mp3->handle = mpg123_new(NULL, NULL);
    int encoding;
    return handle &&
           !mpg123_param(handle, MPG123_FLAGS,
                         MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_AUTO_RESAMPLE | more_flags,
                         0) &&
           !mpg123_param(handle, MPG123_RESYNC_LIMIT, -1, 0) &&
           !mpg123_param(handle, MPG123_INDEX_SIZE, INDEX_SIZE, 0) &&
           !mpg123_replace_reader_handle(handle, on_read, on_seek, NULL) &&
           !mpg123_open_handle(handle, mp3) &&
           !mpg123_getformat(handle, &mp3->rate, &mp3->channels, &encoding) &&
           encoding == MPG123_ENC_FLOAT_32 &&
           /* Files that were joined may change format midway: mpg123 then converts. */
           !mpg123_format_none(handle) &&
           !mpg123_format(handle, mp3->rate, mp3->channels, encoding);
}

static void *open_mp3(const struct input *input, struct fault *fault) {
    struct mp3 *mp3 = calloc(1, sizeof *mp3);
    if (!mp3) return (void)fail_no_memory(fault), NULL;
    mp3->input = *input;
    if (start(mp3, MPG123_SKIP_ID3V2)) return mp3;
    fault_format(fault, FAULT_BAD_FILE, "it has no whole MP3 frame");
    close_mp3(mp3);
    return NULL;
}

void codec_mp3_tags(const struct input *file, struct tags *tags) {
    struct mp3 mp3 = {.input = *file};
    mpg123_id3v2 *id3 = NULL;
    if (start(&mp3, 0)) mpg123_id3(mp3.handle, NULL, &id3);
    for (size_t i = 0; id3 && i < id3->extras; i++)
        if (id3->extra[i].description.fill && id3->extra[i].text.fill)
            tags_add(tags, id3->extra[i].description.p, id3->extra[i].text.p);
    mpg123_delete(mp3.handle);
}

/* What the Xing tag says, or -1 without one. */
static long tagged(const struct mp3 *mp3, enum mpg123_state key) {
    long value = -1;
    mpg123_getstate(mp3->handle, key, &value, NULL);
    return value;
}

static void describe_mp3(void *state, struct part *part, struct tags *tags) {
    (void)tags;
    struct mp3 *mp3 = state;
    struct mpg123_frameinfo frame = {0};
    mpg123_info(mp3->handle, &frame);
    long delay = tagged(mp3, MPG123_ENC_DELAY);
    part->rate = (int)mp3->rate;
    part->channels = mp3->channels;
    part->map = channel_map_from_mask(0, mp3->channels);
    part->preroll = frame.version == MPG123_1_0 ? MPEG1_PREROLL : MPEG2_PREROLL;
    if (frame.layer == 3) part->lead_in = DECODER_DELAY + (delay < 0 ? USUAL_ENCODER_DELAY : delay);
    part->frames = FRAMES_UNKNOWN; /* with no tag, mpg123's length is a guess from one frame */
    part->keeps_padding = delay < 0;
    if (delay >= 0)
        part->frames = MAX(0, mpg123_length(mp3->handle) - delay - tagged(mp3, MPG123_ENC_PADDING));
}

/* The scan's index is handed on to each voice, whose seeks then need no scan of their own. Its
 * landmarks count MPEG frames. */
static void keep_index(const struct mp3 *mp3, struct part *part) {
    off_t *offsets, step;
    size_t count;
    if (mpg123_index(mp3->handle, &offsets, &step, &count) != MPG123_OK || count < 2) return;
    count = MIN(count, INDEX_SIZE);
    if (!(part->landmarks = malloc(count * sizeof *part->landmarks))) return;
    part->landmark_count = count;
    for (size_t i = 0; i < count; i++)
        part->landmarks[i] = (struct landmark){(int64_t)i * step, offsets[i]};
}

static void take_index(struct mp3 *mp3, const struct part *part) {
    if (mp3->has_index || part->landmark_count == 0) return;
    off_t offsets[INDEX_SIZE];
    for (size_t i = 0; i < part->landmark_count; i++) offsets[i] = part->landmarks[i].offset;
    mpg123_set_index(mp3->handle, offsets, part->landmarks[1].frame, part->landmark_count);
    mp3->has_index = true;
}

static void measure_mp3(void *state, struct part *part) {
    struct mp3 *mp3 = state;
    int64_t claimed = mpg123_length(mp3->handle);
    int64_t found = mpg123_scan(mp3->handle) == MPG123_OK ? mpg123_length(mp3->handle) : 0;
    int64_t available = MAX(0, found - part->lead_in);
    bool tag_is_right = part->frames != FRAMES_UNKNOWN && found == claimed;
    part->frames = tag_is_right ? MIN(part->frames, available) : available;
    keep_index(mp3, part);
}

static int64_t seek_mp3(void *state, const struct part *part, int64_t frame) {
    take_index(state, part);
    return mpg123_seek(((struct mp3 *)state)->handle, frame, SEEK_SET) == frame ? frame : -1;
}

static int64_t read_mp3(void *state, float *out, int64_t frames) {
    struct mp3 *mp3 = state;
    size_t frame_size = mp3->channels * sizeof *out, done = 0;
    int status;
    do status = mpg123_read(mp3->handle, out, frames * frame_size, &done);
    while (status == MPG123_NEW_FORMAT && done == 0);
    return (int64_t)(done / frame_size);
}

const struct codec codec_mp3 = {.open = open_mp3,
                                .close = close_mp3,
                                .describe = describe_mp3,
                                .measure = measure_mp3,
                                .seek = seek_mp3,
                                .read = read_mp3};
