/* A source's state, its queue and its offset. */
#pragma once

#include "state/objects.h"

/* AL_BUFFER. */
ALenum playback_set_buffer(struct context *context, struct source *source, ALuint name);
ALuint playback_buffer(struct context *context, const struct source *source);

/* `unit` is AL_SEC_OFFSET, AL_SAMPLE_OFFSET or AL_BYTE_OFFSET. */
ALenum playback_set_offset(struct context *context, struct source *source, ALenum unit,
                           double offset);
double playback_offset(struct context *context, const struct source *source, ALenum unit);

/* AL_BUFFERS_PROCESSED. */
uint32_t playback_processed(struct context *context, const struct source *source);
