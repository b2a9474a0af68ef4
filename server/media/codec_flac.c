/* FLAC, bare or inside Ogg, through libFLAC: libsndfile reads only some depths, and no Ogg FLAC. */
#include <FLAC/stream_decoder.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "media/codec.h"
#include "media/ogg_reader.h"

struct flac {
    struct input input;
    FLAC__StreamDecoder *decoder;
    FLAC__StreamMetadata_StreamInfo info;
    int64_t origin; /* the number of the first frame, which is not 0 in a cut from a longer file */
    float *pcm;     /* one block, interleaved */
    int64_t room, decoded, taken;
};

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte *out,
                                             size_t *size, void *flac) {
    (void)decoder;
    *size = input_read(&((struct flac *)flac)->input, out, *size);
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                 : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderSeekStatus on_seek(const FLAC__StreamDecoder *decoder,
                                             FLAC__uint64 offset, void *flac) {
    (void)decoder;
    return input_seek(&((struct flac *)flac)->input, (int64_t)offset, SEEK_SET) < 0
               ? FLAC__STREAM_DECODER_SEEK_STATUS_ERROR
               : FLAC__STREAM_DECODER_SEEK_STATUS_OK;
}

static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder *decoder,
                                             FLAC__uint64 *offset, void *flac) {
    (void)decoder;
    *offset = ((struct flac *)flac)->input.position;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static FLAC__StreamDecoderLengthStatus on_length(const FLAC__StreamDecoder *decoder,
                                                 FLAC__uint64 *length, void *flac) {
    (void)decoder;
    *length = ((struct flac *)flac)->input.size;
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
}

/* The end shows as an empty read. Inside Ogg, a true here would drop pages that are buffered. */
static FLAC__bool on_eof(const FLAC__StreamDecoder *decoder, void *flac) {
    (void)decoder, (void)flac;
    return false;
}

static FLAC__StreamDecoderWriteStatus on_block(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *block,
                                               const FLAC__int32 *const *planes, void *context) {
    (void)decoder;
    struct flac *flac = context;
    const FLAC__FrameHeader *header = &block->header;
    if (header->channels != flac->info.channels) return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    if (header->blocksize > flac->room) {
        float *pcm = realloc(flac->pcm, sizeof *pcm * header->blocksize * header->channels);
        if (!pcm) return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
        if (!flac->room) flac->origin = (int64_t)header->number.sample_number;
        flac->pcm = pcm;
        flac->room = header->blocksize;
    }
    float scale = ldexpf(1, 1 - (int)header->bits_per_sample), *out = flac->pcm;
    for (uint32_t i = 0; i < header->blocksize; i++)
        for (uint32_t channel = 0; channel < header->channels; channel++)
            *out++ = (float)planes[channel][i] * scale;
    flac->decoded = header->blocksize;
    flac->taken = 0;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_metadata(const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *metadata,
                        void *context) {
    (void)decoder;
    struct flac *flac = context;
    if (metadata->type == FLAC__METADATA_TYPE_STREAMINFO && !flac->info.channels)
        flac->info = metadata->data.stream_info;
}

/* libFLAC finds the next sound block by itself. */
static void on_damage(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                      void *flac) {
    (void)decoder, (void)status, (void)flac;
}

static void close_flac(void *state) {
    struct flac *flac = state;
    if (flac->decoder) FLAC__stream_decoder_delete(flac->decoder);
    free(flac->pcm);
    free(flac);
}

/* False at the end. */
static bool fill(struct flac *flac) {
    while (flac->taken == flac->decoded)
        if (FLAC__stream_decoder_get_state(flac->decoder) >= FLAC__STREAM_DECODER_END_OF_STREAM ||
            !FLAC__stream_decoder_process_single(flac->decoder))
            return false;
    return true;
}

static bool start(struct flac *flac) {
    bool is_ogg = input_matches(&flac->input, 0, "OggS");
    if (is_ogg) {
        struct ogg_reader reader;
        if (ogg_reader_open(&reader, &flac->input))
            FLAC__stream_decoder_set_ogg_serial_number(flac->decoder, reader.serial);
        ogg_reader_close(&reader);
    }
    FLAC__StreamDecoderInitStatus status =
        (is_ogg ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream)(
            flac->decoder, on_read, on_seek, on_tell, on_length, on_eof, on_block, on_metadata,
            on_damage, flac);
    if (status != FLAC__STREAM_DECODER_INIT_STATUS_OK) return false;
    fill(flac);
    return flac->info.channels > 0;
}

static void *open_flac(const struct input *input, struct fault *fault) {
    struct flac *flac = calloc(1, sizeof *flac);
    if (!flac) return (void)fail_no_memory(fault), NULL;
    flac->input = *input;
    flac->decoder = FLAC__stream_decoder_new();
    if (flac->decoder && start(flac) && (flac->decoded || !flac->info.total_samples)) return flac;
    fault_format(fault, FAULT_BAD_FILE,
                 "its FLAC header or all of its audio is damaged or cut short");
    close_flac(flac);
    return NULL;
}

static void describe_flac(void *state, struct part *part, struct tags *tags) {
    const FLAC__StreamMetadata_StreamInfo *info = &((struct flac *)state)->info;
    part->rate = (int)info->sample_rate;
    part->channels = (int)info->channels;
    part->frames = info->total_samples ? (int64_t)info->total_samples : FRAMES_UNKNOWN;
    if (part_fits_speakers(part)) part->map = channel_map_from_mask(tags->speakers, part->channels);
}

static int64_t seek_flac(void *state, const struct part *part, int64_t frame) {
    (void)part;
    struct flac *flac = state;
    flac->decoded = flac->taken = 0;
    return FLAC__stream_decoder_seek_absolute(flac->decoder, flac->origin + frame) ? frame : -1;
}

static int64_t read_flac(void *state, float *out, int64_t frames) {
    struct flac *flac = state;
    if (!fill(flac)) return 0;
    int64_t count = MIN(frames, flac->decoded - flac->taken), channels = flac->info.channels;
    memcpy(out, flac->pcm + flac->taken * channels, sizeof *out * count * channels);
    flac->taken += count;
    return count;
}

const struct codec codec_flac = {.open = open_flac,
                                 .close = close_flac,
                                 .describe = describe_flac,
                                 .seek = seek_flac,
                                 .read = read_flac};
