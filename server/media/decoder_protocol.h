/* What the daemon and a decoder process say to each other, in the memory that they share
 * (platform/sandbox.h). Both are the same program, so plain structs will do.
 *
 * A decoder process trusts the daemon. The daemon trusts nothing that it reads here. */
#pragma once

#include <stdatomic.h>

#include "media/markers.h"
#include "media/sound_file.h"
#include "platform/files.h"

enum {
    DECODER_DATA_BYTES = 128 << 20, /* holds the index of the longest Opus file */
    DECODER_SHORT_SAMPLES = 1 << 17,
};

enum decoder_task {
    /* Takes a file. Gives its format and markers, and as data its index (sound_index.h); or, with
     * `decodes_short`, its interleaved samples if there are at most DECODER_SHORT_SAMPLES. */
    DECODER_EXAMINE,
    /* Takes a file, and its index as data. Gives a `decoder` for the next two tasks. */
    DECODER_OPEN,
    DECODER_READ, /* gives interleaved samples as data */
    DECODER_CLOSE,
    /* Takes a SOFA file. Gives as data the leads and then the filters of a struct hrtf. */
    DECODER_PREPARE_HRTF,
};

struct decoder_request {
    enum decoder_task task;
    int64_t offset, size; /* the bytes of the file that count */
    int64_t most_samples; /* these three as in struct examination */
    bool unrolls_loop;
    enum ambisonic ambisonic;
    bool decodes_short;
    uintptr_t file_id; /* decoders that are opened with the same one share the file */
    uintptr_t decoder;
    int64_t first, frames;
    int rate;
};

struct decoder_answer {
    struct fault fault; /* FAULT_NONE on success */
    char warning[512];  /* for the log, or empty */
    struct sound_format format;
    uintptr_t decoder;
    size_t data_bytes, marker_count;
};

struct decoder_memory {
    struct decoder_request request;
    _Atomic int has_begun; /* until the process sets this, its death is not the file's doing */
    struct decoder_answer answer;
    char name[OS_PATH_SIZE]; /* the file's, for messages */
    _Alignas(64) unsigned char data[DECODER_DATA_BYTES];
    struct file_marker markers[MARKERS_OF_A_FILE];
};

static inline bool decoder_is_short(const struct sound_format *format) {
    return format->frames <= DECODER_SHORT_SAMPLES / format->channels;
}
