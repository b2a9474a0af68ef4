/* Splits an Ogg file into its links. Each is then decoded as a file of its own, so links may differ
 * in codec, rate and channels, and may share a serial number, as after `cat a.ogg a.ogg`. */
#pragma once

#include "media/input.h"
#include "media/tags.h"

enum ogg_content { OGG_OTHER, OGG_VORBIS, OGG_OPUS, OGG_FLAC };

/* Where the link that begins at `offset` ends. A page that is cut short is left out of it. */
int64_t ogg_link_end(const struct input *file, int64_t offset);

/* Says what the link holds, and reads its comments. */
enum ogg_content ogg_link_examine(const struct input *link, struct tags *tags);
