/* Looks into the chunks of WAV, AIFF, RF64, Wave64 and CAF files, for what libsndfile gets wrong.
 * Chiefly it repairs the sizes that a writer could not go back to fill in, because it wrote to a
 * pipe or was killed. */
#pragma once

#include "media/markers.h"
#include "media/tags.h"

enum { RIFF_MS_ADPCM = 2, RIFF_IMA_ADPCM = 0x11, RIFF_MP3 = 0x55 };

/* Patches the sizes, where they are wrong, so that they cover what the file has. */
void riff_repair(struct input *input);

/* True for a WAV that only wraps MP3 frames, which are then in `frames`. */
bool riff_wraps_mp3(const struct input *input, struct input *frames);

/* The Core Audio layout tag of an AIFF file, or 0. */
uint32_t riff_aiff_layout(const struct input *input);

/* The format tag of a WAV file, or 0. */
int riff_encoding(const struct input *input);

/* libsndfile drops an ADPCM file's short last block, or makes noise of what the block lacks. This
 * patches the block to be whole, and sets `frames` to those that are real. Gives the bytes by which
 * the file must seem longer. Does nothing to other encodings. */
int64_t riff_complete_last_block(struct input *input, int64_t *frames);

/* A compressed WAV's length without the padding of its last block, by its `fact` chunk. */
int64_t riff_stated_frames(const struct input *input, int64_t decodable);

/* Reads the first loop of a `smpl` chunk, or an AIFF instrument's loop. */
void riff_read_loop(const struct input *input, struct tags *tags);

/* Reads a WAV file's cue points with their labels, and gives their count. 0 for any other file. */
size_t riff_read_markers(const struct input *input, struct file_marker markers[MARKERS_OF_A_FILE]);
