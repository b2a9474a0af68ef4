/* The tags that change how a file plays: LOOPSTART with LOOPLENGTH or LOOPEND, and FLAC's channel
 * mask. Case and an underscore (LOOP_START) do not matter. A loop tag holds a count of frames, or a
 * time such as 12.5 or 1:02.5. */
#pragma once

#include "media/input.h"

struct tag_position {
    enum { POSITION_ABSENT, POSITION_FRAMES, POSITION_SECONDS } unit;
    double value;
};

enum loop_direction { LOOP_FORWARD, LOOP_TO_AND_FRO, LOOP_BACKWARD };

struct tags {
    struct tag_position loop_start, loop_end, loop_length;
    enum loop_direction loop_direction;
    int rate; /* at which the positions count frames */
    uint32_t speakers;
};

/* Takes note of one tag, if it is one of these. */
void tags_add(struct tags *tags, const char *name, const char *value);

/* Reads a Vorbis comment block, as FLAC, Vorbis and Opus have. */
void tags_add_comments(struct tags *tags, const struct input *block);

/* Finds the comment block of a FLAC file, and reads it. */
void tags_add_flac(struct tags *tags, const struct input *file);

/* The loop in frames, end excluded, or the whole sound when there is none. False when the tags
 * did not fit the sound, and were clamped or ignored. */
bool tags_loop(const struct tags *tags, int rate, int64_t frames, int64_t *start, int64_t *end);
