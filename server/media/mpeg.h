/* Recognises MPEG audio, such as MP3. The format has no signature, so the sign is a run of valid
 * frames. */
#pragma once

#include "media/input.h"

/* The size of the ID3v2 tags and padding that stand in front of the audio, in any format. */
int64_t mpeg_id3_size(const struct input *input);

/* True for a file with no audio, whose only frame is a Xing tag. Then sets the rate and
 * channels. */
bool mpeg_is_bare_tag(const struct input *input, int *rate, int *channels);

/* The offset, at most `furthest`, at which a run of frames begins, or -1. */
int64_t mpeg_find_frames(const struct input *input, int64_t furthest);

/* Where the audio ends: before any ID3, APE and Lyrics3 tags at the end of the file. */
int64_t mpeg_audio_end(const struct input *input);
