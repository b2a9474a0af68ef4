/* WAV, AIFF and their relatives, through libsndfile. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "media/codec.h"
#include "media/riff.h"
#include "media/sndfile_open.h"

struct sndfile {
    struct input input;
    struct input padded; /* what libsndfile sees: the input, then `padding` zeros */
    int64_t padding;
    int64_t position, length; /* in frames; the length leaves out the last block's padding */
    SNDFILE *file;
    SF_INFO info;
};

static sf_count_t on_size(void *context) {
    const struct sndfile *sndfile = context;
    return sndfile->padded.size + sndfile->padding;
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *context) {
    struct sndfile *sndfile = context;
    return input_seek(&sndfile->padded, offset + (whence == SEEK_END ? sndfile->padding : 0),
                      whence);
}

static sf_count_t on_read(void *out, sf_count_t size, void *context) {
    struct input *input = &((struct sndfile *)context)->padded;
    size = MIN(size, on_size(context) - input->position);
    if (size <= 0) return 0;
    sf_count_t done = (sf_count_t)input_read(input, out, size);
    if (input->position < input->size) return done;
    memset((char *)out + done, 0, size - done);
    input->position += size - done;
    return size;
}

static sf_count_t on_tell(void *sndfile) {
    return ((struct sndfile *)sndfile)->padded.position;
}

static void close_sndfile(void *state) {
    struct sndfile *sndfile = state;
    if (sndfile->file) sf_close(sndfile->file);
    free(sndfile);
}

static void *open_sndfile(const struct input *input, struct fault *fault) {
    struct sndfile *sndfile = calloc(1, sizeof *sndfile);
    if (!sndfile) return (void)fail_no_memory(fault), NULL;
    sndfile->input = sndfile->padded = *input;
    sndfile->length = INT64_MAX;
    sndfile->padding = riff_complete_last_block(&sndfile->padded, &sndfile->length);
    SF_VIRTUAL_IO callbacks = {on_size, on_seek, on_read, NULL, on_tell};
    sndfile->file =
        sndfile_open(callbacks, sndfile, SFM_READ, &sndfile->info, FAULT_BAD_FILE, fault);
    if (sndfile->file) {
        sndfile->length =
            riff_stated_frames(input, MIN(sndfile->length, MAX(0, sndfile->info.frames)));
        return sndfile;
    }
    fault_prefix(fault, "its header is damaged, cut short or of an unknown kind");
    int encoding = riff_encoding(input);
    if (encoding > 1) fault_prefix(fault, "WAV encoding 0x%04x", encoding);
    close_sndfile(sndfile);
    return NULL;
}

/* False for WAV order. libsndfile reads past its own map of an AIFF or CAF file whose layout comes
 * early or is too short, as ffmpeg's does, so it is not asked about those. */
static bool read_positions(struct sndfile *sndfile, int positions[LAYOUT_MAX_CHANNELS]) {
    enum {
        L = SF_CHANNEL_MAP_LEFT,
        R = SF_CHANNEL_MAP_RIGHT,
        C = SF_CHANNEL_MAP_CENTER,
        LFE = SF_CHANNEL_MAP_LFE,
        BL = SF_CHANNEL_MAP_REAR_LEFT,
        BR = SF_CHANNEL_MAP_REAR_RIGHT,
        MPEG_5_1_B = 122, /* C and D follow */
    };
    static const int orders[][6] = {
        {L, R, BL, BR, C, LFE}, {L, C, R, BL, BR, LFE}, {C, L, R, BL, BR, LFE}};
    int container = sndfile->info.format & SF_FORMAT_TYPEMASK, channels = sndfile->info.channels;
    if (container != SF_FORMAT_AIFF && container != SF_FORMAT_CAF)
        return sf_command(sndfile->file, SFC_GET_CHANNEL_MAP_INFO, positions,
                          channels * (int)sizeof *positions);
    uint32_t order = (riff_aiff_layout(&sndfile->input) >> 16) - MPEG_5_1_B;
    if (channels != COUNT_OF(*orders) || order >= COUNT_OF(orders)) return false;
    memcpy(positions, orders[order], sizeof *orders);
    return true;
}

static void describe_sndfile(void *state, struct part *part, struct tags *tags) {
    struct sndfile *sndfile = state;
    const SF_INFO *info = &sndfile->info;
    part->rate = info->samplerate;
    part->channels = info->channels;
    part->frames = sndfile->length == SF_COUNT_MAX ? FRAMES_UNKNOWN : sndfile->length;
    riff_read_loop(&sndfile->input, tags);
    if (sf_command(sndfile->file, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT)
        part->ambisonic = AMBISONIC_FUMA;
    if (!part_fits_speakers(part)) return;
    int positions[LAYOUT_MAX_CHANNELS];
    if (read_positions(sndfile, positions)) {
        part->map = channel_map_from_sndfile(positions, part->channels);
    } else {
        part->map = channel_map_from_mask(tags->speakers, part->channels);
    }
}

static int64_t seek_sndfile(void *state, const struct part *part, int64_t frame) {
    (void)part;
    struct sndfile *sndfile = state;
    if (sf_seek(sndfile->file, frame, SEEK_SET) != frame) return -1;
    return sndfile->position = frame;
}

static int64_t read_sndfile(void *state, float *out, int64_t frames) {
    struct sndfile *sndfile = state;
    int64_t count =
        sf_readf_float(sndfile->file, out, MIN(frames, sndfile->length - sndfile->position));
    sndfile->position += count;
    return count;
}

const struct codec codec_sndfile = {.open = open_sndfile,
                                    .close = close_sndfile,
                                    .describe = describe_sndfile,
                                    .seek = seek_sndfile,
                                    .read = read_sndfile};
