/* Takes the input as a sound file: examines it, loads it, and seeks in it as a stream would.
 * media_seeds.py writes files to start from. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "media/decoder.h"

enum { MOST_SAMPLES = 1 << 19, READ_FRAMES = 300 };

static void seek_about(struct sound_file *file) {
    static const int percents[] = {70, 20, 99, 0};
    struct decoder *decoder = decoder_create(file);
    float pcm[READ_FRAMES * LAYOUT_MAX_CHANNELS];
    struct fault fault;
    for (size_t i = 0; decoder && i < sizeof percents / sizeof *percents; i++) {
        int64_t first = file->format.frames * percents[i] / 100;
        if (!decoder_read(decoder, first, pcm, READ_FRAMES, &fault)) break;
        for (int sample = 0; sample < READ_FRAMES * file->format.channels; sample++)
            if (!isfinite(pcm[sample])) abort();
    }
    decoder_free(decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size + 1);
    if (!copy) return 0;
    memcpy(copy, data, size);
    struct sound_file *file = sound_file_from_memory(copy, (int64_t)size, "input");
    const _Atomic bool never = false;
    struct fault fault;
    enum ambisonic asked = size % 2 ? AMBISONIC_NONE : AMBISONIC_FUMA_IF_IT_FITS;
    if (file && sound_file_examine(file, &(struct examination){MOST_SAMPLES, &never, true, asked},
                                   &fault)) {
        const struct sound_format *format = &file->format;
        if (format->loop_start < 0 || format->loop_start > format->loop_end ||
            format->loop_end > format->frames)
            abort();
        if (format->frames * format->channels <= MOST_SAMPLES) {
            samples_free(decoder_load(file, &never, &fault));
            seek_about(file);
        }
    }
    sound_file_release(file);
    return 0;
}
