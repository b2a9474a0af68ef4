/* Ogg Vorbis, through libvorbisfile: libsndfile's forward seeks land on the wrong audio. */
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <stdlib.h>
#include <vorbis/vorbisfile.h>

#include "base/numbers.h"
#include "media/codec.h"
#include "media/ogg_reader.h"

struct vorbis {
    struct input input; /* the link; its position does not count the gap */
    int64_t gap_start, gap_size;
    OggVorbis_File file;
    int channels;
};

/* libvorbisfile drops a short sound whose audio does not directly follow its headers. So the pages
 * of other tracks that lie between the two are a gap, which the library is not shown. */
static void find_gap(struct vorbis *vorbis) {
    enum { HEADERS = 3 };
    struct ogg_reader reader;
    ogg_packet packet;
    ogg_page page;
    bool is_whole = ogg_reader_open(&reader, &vorbis->input);
    for (int i = 0; i < HEADERS; i++)
        is_whole = is_whole && ogg_reader_next_packet(&reader, &packet);
    vorbis->gap_start = reader.page_end;
    if (is_whole && ogg_reader_next_page(&reader, &page))
        vorbis->gap_size = reader.page_start - vorbis->gap_start;
    ogg_reader_close(&reader);
}

static size_t on_read(void *out, size_t size, size_t count, void *context) {
    struct vorbis *vorbis = context;
    int64_t position = vorbis->input.position, before_gap = vorbis->gap_start - position;
    size_t done =
        before_gap > 0
            ? input_read_at(&vorbis->input, position, out, MIN(size * count, (size_t)before_gap))
            : input_read_at(&vorbis->input, position + vorbis->gap_size, out, size * count);
    vorbis->input.position += (int64_t)done;
    return done / size;
}

static int on_seek(void *context, ogg_int64_t offset, int whence) {
    struct vorbis *vorbis = context;
    if (whence == SEEK_END) offset -= vorbis->gap_size;
    return input_seek(&vorbis->input, offset, whence) < 0 ? -1 : 0;
}

static long on_tell(void *vorbis) {
    return ((struct vorbis *)vorbis)->input.position;
}

static void *open_vorbis(const struct input *input, struct fault *fault) {
    struct vorbis *vorbis = calloc(1, sizeof *vorbis);
    if (!vorbis) return (void)fail_no_memory(fault), NULL;
    vorbis->input = *input;
    find_gap(vorbis);
    ov_callbacks callbacks = {on_read, on_seek, NULL, on_tell};
    if (ov_open_callbacks(vorbis, &vorbis->file, NULL, 0, callbacks) != 0) {
        fault_format(fault, FAULT_BAD_FILE, "its Vorbis headers are damaged or cut short");
        free(vorbis);
        return NULL;
    }
    vorbis->channels = ov_info(&vorbis->file, 0)->channels;
    vorbis_comment_clear(ov_comment(&vorbis->file, 0)); /* cover art would stay with each voice */
    return vorbis;
}

static void close_vorbis(void *state) {
    ov_clear(&((struct vorbis *)state)->file);
    free(state);
}

static void describe_vorbis(void *state, struct part *part, struct tags *tags) {
    (void)tags;
    struct vorbis *vorbis = state;
    int64_t frames = ov_pcm_total(&vorbis->file, 0);
    part->rate = (int)ov_info(&vorbis->file, 0)->rate;
    part->channels = vorbis->channels;
    part->frames = frames < 0 ? FRAMES_UNKNOWN : frames;
    if (part_fits_speakers(part)) part->map = channel_map_of_vorbis(part->channels);
}

static int64_t seek_vorbis(void *state, const struct part *part, int64_t frame) {
    (void)part;
    return ov_pcm_seek(&((struct vorbis *)state)->file, frame) == 0 ? frame : -1;
}

static int64_t read_vorbis(void *state, float *out, int64_t frames) {
    struct vorbis *vorbis = state;
    float **planes;
    int link = 0;
    long count;
    do count = ov_read_float(&vorbis->file, &planes, (int)frames, &link);
    while (count == OV_HOLE);
    if (count <= 0 || link != 0) return 0;
    for (long i = 0; i < count; i++)
        for (int channel = 0; channel < vorbis->channels; channel++) *out++ = planes[channel][i];
    return count;
}

const struct codec codec_vorbis = {.open = open_vorbis,
                                   .close = close_vorbis,
                                   .describe = describe_vorbis,
                                   .seek = seek_vorbis,
                                   .read = read_vorbis};
