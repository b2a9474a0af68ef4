/* Telling the control thread that a voice has started, has looped or has passed markers.
 *
 * The news goes into a ring. One message, which is sent again only once it has been taken, says
 * that there is some. It comes before the voice's end notice. */
#pragma once

#include "base/ring.h"
#include "mix/voices/voice.h"

struct progress {
    struct message notice; /* commands_collect knows it by its class */
    _Atomic bool is_noticed;
    struct mix_voice *voice;
    struct ring news; /* of struct voice_progress */
    size_t marker_count;
    int64_t markers[]; /* frames, in order */
};

extern const struct message_class progress_notice_class;

/* NULL unless the voice reports its progress. */
static inline struct progress *mix_voice_progress(const struct mix_voice *voice) {
    return voice->has_extras ? voice->control.extras->progress : NULL;
}

void progress_start(struct progress *progress, uint64_t time);

/* For `frames` of output from `time`, in which the voice's playhead came from `from`. */
void progress_follow(struct progress *progress, struct playhead from, uint64_t time, int frames,
                     bool finished);
