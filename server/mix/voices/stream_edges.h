/* Smoothing the edges where a stream's samples give out: a feed that runs dry, resumes or ends, and
 * a file that can no longer be read.
 *
 * An edge cannot be seen coming, since more may be written at the last moment. So no sample before
 * it is changed: the last one is held and fades to nothing, and what comes later fades in. */
#pragma once

#include "mix/voices/voice.h"

/* For a piece of `frames` from `offset`, of which the first `count` have been read. The others
 * must be silent. NULL `rows` is a voice that is not heard. */
void stream_edges_smooth(struct mix_voice *voice, float *const *rows, int offset, int count,
                         int frames);

/* For a playhead that jumps: makes an edge as if the stream had run dry. */
void stream_edges_cut(struct mix_voice *voice);
