/* Reads any frames of one part, at the rate that is asked for and in the part's own channels. It
 * hides what a seek takes: the lead-in, the pre-roll, and codecs that cannot seek at all. */
#pragma once

#include <soxr.h>

#include "media/codec.h"

enum { PART_READER_FRAMES = 1024 };

struct part_reader {
    const struct part *part; /* NULL while closed */
    void *state;
    int64_t position; /* the codec's next frame */

    /* Only for a link of a chained Ogg whose rate is not the file's. */
    int rate;
    soxr_t converter;
    int64_t converted, unconverted; /* the resampler's next output and input frames */
    float scratch[PART_READER_FRAMES * PART_MAX_CHANNELS];
};

bool part_reader_open(struct part_reader *reader, const struct part *part, int rate,
                      struct fault *fault);
void part_reader_close(struct part_reader *reader);

/* At most PART_READER_FRAMES frames. Those that the file turns out to lack are silence. */
bool part_reader_read(struct part_reader *reader, int64_t first, float *out, int64_t frames,
                      struct fault *fault);

/* Unrolls a loop that does not run forward: lengthens the part, and moves the loop's points to
 * the frames that repeat. */
void part_add_turn(struct part *part, enum loop_direction direction, int64_t *loop_start,
                   int64_t *loop_end);
