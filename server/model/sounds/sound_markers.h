/* A sound's markers: those that its load was given, and its file's. The client pays for them. */
#pragma once

#include "media/markers.h"
#include "model/sounds/sound.h"
#include "protocol/schema.h"

/* Never NULL. Until the sound is ready, they are only those that it was given. */
const struct markers *sound_markers(const struct sound *sound);

/* Fills one of `out` for each of those. With `given_only` it leaves out the file's. Returns how
 * many it filled. */
size_t sound_report_markers(const struct sound *sound, bool given_only, struct wire_marker *out);

/* For a sound that has just been made. A marker past the end is refused now if the sound is ready,
 * and otherwise fails its load. */
bool sound_give_markers(struct sound *sound, const struct marker *markers, size_t count,
                        struct fault *fault);

/* For a load that has learnt the sound's length. `of_file` may be NULL. */
bool sound_settle_markers(struct sound *sound, const struct markers *of_file, struct fault *fault);

/* For a ready sound whose loop has been unrolled: gives the second sound the same markers. */
bool sound_unroll_markers(struct sound *sound, struct fault *fault);

void sound_drop_markers(struct sound *sound);
