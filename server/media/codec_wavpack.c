/* WavPack, through libwavpack. A hybrid file plays without its correction file. */
#include <stdlib.h>
#include <string.h>
#include <wavpack/wavpack.h>

#include "base/numbers.h"
#include "media/codec.h"

enum { PIECE_SAMPLES = 4096, LONGEST_TEXT = 96, MOST_TAGS = 256 };

struct wavpack {
    struct input input;
    WavpackContext *context;
};

static int32_t on_read(void *input, void *out, int32_t size) {
    return size > 0 ? (int32_t)input_read(input, out, size) : 0;
}

static int64_t on_tell(void *input) {
    return ((struct input *)input)->position;
}

static int on_seek(void *input, int64_t offset, int whence) {
    return input_seek(input, offset, whence) < 0 ? -1 : 0;
}

static int on_seek_from_start(void *input, int64_t offset) {
    return on_seek(input, offset, SEEK_SET);
}

static int on_push_back(void *input, int byte) {
    return on_seek(input, -1, SEEK_CUR) ? EOF : byte;
}

static int64_t on_size(void *input) {
    return ((struct input *)input)->size;
}

static int on_can_seek(void *input) {
    (void)input;
    return true;
}

static void *open_wavpack(const struct input *input, struct fault *fault) {
    static WavpackStreamReader64 callbacks = {.read_bytes = on_read,
                                              .get_pos = on_tell,
                                              .set_pos_abs = on_seek_from_start,
                                              .set_pos_rel = on_seek,
                                              .push_back_byte = on_push_back,
                                              .get_length = on_size,
                                              .can_seek = on_can_seek};
    struct wavpack *wavpack = calloc(1, sizeof *wavpack);
    if (!wavpack) return (void)fail_no_memory(fault), NULL;
    wavpack->input = *input;
    char reason[LONGEST_TEXT] = "";
    wavpack->context = WavpackOpenFileInputEx64(&callbacks, &wavpack->input, NULL, reason,
                                                OPEN_TAGS | OPEN_NORMALIZE | OPEN_DSD_AS_PCM, 0);
    if (wavpack->context) return wavpack;
    fault_format(fault, FAULT_BAD_FILE, "its WavPack header is damaged, cut short or too old: %s",
                 reason);
    free(wavpack);
    return NULL;
}

static void close_wavpack(void *state) {
    WavpackCloseFile(((struct wavpack *)state)->context);
    free(state);
}

static void describe_wavpack(void *state, struct part *part, struct tags *tags) {
    WavpackContext *context = ((struct wavpack *)state)->context;
    part->rate = (int)WavpackGetSampleRate(context);
    part->channels = WavpackGetNumChannels(context);
    part->frames = MAX(FRAMES_UNKNOWN, WavpackGetNumSamples64(context));
    if (part_fits_speakers(part))
        part->map = channel_map_from_mask(WavpackGetChannelMask(context), part->channels);
    char name[LONGEST_TEXT], value[LONGEST_TEXT];
    for (int i = 0; i < MOST_TAGS && WavpackGetTagItemIndexed(context, i, name, sizeof name); i++)
        if (WavpackGetTagItem(context, name, value, sizeof value)) tags_add(tags, name, value);
}

static int64_t seek_wavpack(void *state, const struct part *part, int64_t frame) {
    (void)part;
    return WavpackSeekSample64(((struct wavpack *)state)->context, frame) ? frame : -1;
}

static int64_t read_wavpack(void *state, float *out, int64_t frames) {
    WavpackContext *context = ((struct wavpack *)state)->context;
    int32_t samples[PIECE_SAMPLES];
    int channels = WavpackGetNumChannels(context);
    int64_t count =
        WavpackUnpackSamples(context, samples, (uint32_t)MIN(frames, PIECE_SAMPLES / channels));
    if (WavpackGetMode(context) & MODE_FLOAT) {
        memcpy(out, samples, sizeof *out * count * channels);
    } else {
        float scale = ldexpf(1, 1 - 8 * WavpackGetBytesPerSample(context));
        for (int64_t i = 0; i < count * channels; i++) out[i] = (float)samples[i] * scale;
    }
    return count;
}

const struct codec codec_wavpack = {.open = open_wavpack,
                                    .close = close_wavpack,
                                    .describe = describe_wavpack,
                                    .seek = seek_wavpack,
                                    .read = read_wavpack};
