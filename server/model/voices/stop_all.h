/* voice.stop_all. */
#pragma once

#include "model/voices/voice.h"

/* Each may be NULL. A voice matches if one of its layers matches all that are not. */
struct voice_filter {
    const struct bus *bus; /* or one under it */
    const struct emitter *emitter;
    const char *tag, *queue;
};

bool voices_stop_all(struct scene *scene, const struct voice_filter *filter, float fade,
                     uint64_t at, struct fault *fault);
