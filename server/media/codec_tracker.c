/* Tracker modules, through libopenmpt, rendered in stereo. */
#include <libopenmpt/libopenmpt.h>

#include "base/numbers.h"
#include "media/codec.h"

enum {
    RATE = 48000,
    LARGEST_MODULE = 256 << 20,
    /* libopenmpt restores sounding notes only roughly after a seek. So decoding starts this much
     * early, and most notes have been struck again by the target. This is also more than a stream
     * reads ahead, so a loop to the start is exact. */
    PREROLL = RATE * 5 / 2,
};

static size_t on_read(void *input, void *out, size_t size) {
    return input_read(input, out, size);
}

static int on_seek(void *input, int64_t offset, int whence) {
    return input_seek(input, offset, whence) < 0 ? -1 : 0;
}

static int64_t on_tell(void *input) {
    return ((struct input *)input)->position;
}

static const openmpt_stream_callbacks callbacks = {on_read, on_seek, on_tell};

bool codec_tracker_recognises(const struct input *input) {
    struct input copy = *input;
    return openmpt_probe_file_header_from_stream(OPENMPT_PROBE_FILE_HEADER_FLAGS_DEFAULT, callbacks,
                                                 &copy, openmpt_log_func_silent, NULL,
                                                 openmpt_error_func_ignore, NULL, NULL,
                                                 NULL) == OPENMPT_PROBE_FILE_HEADER_RESULT_SUCCESS;
}

static void *open_tracker(const struct input *input, struct fault *fault) {
    static const openmpt_module_initial_ctl settings[] = {
        {"seek.sync_samples", "1"}, {"play.at_end", "stop"}, {NULL, NULL}};
    if (input->size > LARGEST_MODULE) {
        fault_format(fault, FAULT_BAD_FILE, "a tracker module may be %d MiB at most",
                     LARGEST_MODULE >> 20);
        return NULL;
    }
    struct input copy = *input; /* the module is read whole, here and now */
    openmpt_module *module =
        openmpt_module_create2(callbacks, &copy, openmpt_log_func_silent, NULL,
                               openmpt_error_func_ignore, NULL, NULL, NULL, settings);
    if (!module) fault_format(fault, FAULT_BAD_FILE, "it is a damaged tracker module");
    return module;
}

static void close_tracker(void *module) {
    openmpt_module_destroy(module);
}

static void describe_tracker(void *module, struct part *part, struct tags *tags) {
    (void)tags;
    part->rate = RATE;
    part->channels = 2;
    part->map = channel_map_from_mask(0, 2);
    part->preroll = PREROLL;
    part->frames = llround(fmin(openmpt_module_get_duration_seconds(module), INT32_MAX) * RATE);
}

/* The length comes from playing through the patterns, so it needs no check. The row at which the
 * song goes on, by its restart position or by a jump, is found by playing past the end. */
static void measure_tracker(void *module, struct part *part) {
    enum { PIECE = 1024, LOWEST_RATE = 8000, MOST_PIECES = 600 * LOWEST_RATE / PIECE };
    float scratch[PIECE];
    openmpt_module_ctl_set_text(module, "play.at_end", "continue");
    openmpt_module_ctl_set_boolean(module, "seek.sync_samples", false);
    openmpt_module_set_position_seconds(module, fmax(0, (double)part->frames / RATE - 2));
    for (int i = 0; openmpt_module_read_float_mono(module, LOWEST_RATE, PIECE, scratch) > 0; i++)
        if (i == MOST_PIECES) return;
    if (openmpt_module_read_float_mono(module, RATE, 1, scratch) == 0) return;
    double seconds = openmpt_module_set_position_order_row(
        module, openmpt_module_get_current_order(module), openmpt_module_get_current_row(module));
    if (seconds * RATE < (double)part->frames) part->restart = llround(seconds * RATE);
}

static int64_t seek_tracker(void *module, const struct part *part, int64_t frame) {
    (void)part;
    /* libopenmpt seeks to a pattern row, which may be past the target. */
    for (int64_t early = 0;; early = 2 * early + RATE / 4) {
        double seconds = (double)MAX(0, frame - early) / RATE;
        int64_t landed = llround(openmpt_module_set_position_seconds(module, seconds) * RATE);
        if (landed <= frame) return landed;
        if (early > frame) return -1;
    }
}

static int64_t read_tracker(void *module, float *out, int64_t frames) {
    return (int64_t)openmpt_module_read_interleaved_float_stereo(module, RATE, frames, out);
}

const struct codec codec_tracker = {.open = open_tracker,
                                    .close = close_tracker,
                                    .describe = describe_tracker,
                                    .measure = measure_tracker,
                                    .seek = seek_tracker,
                                    .read = read_tracker};
