/* A queue: voices that play one after another, in the order in which they were played.
 *
 * A voice that waits for its turn is like one that waits for a leader, and may do both. */
#pragma once

#include "mix/voices/voice.h"

struct mix_queue {
    struct link members; /* of struct queue_member; the first never waits */
    uint64_t free_at;    /* the latest end of a member so far */
};

/* For a voice with extras that has just begun. The layers of one voice share a `turn`. */
void queue_join(struct mix_voice *voice, struct mix_queue *queue, uint64_t turn);

static inline bool queue_holds_back(const struct mix_voice *voice) {
    return voice->has_extras && mix_voice_extras(voice)->in_queue.waits;
}

/* The last voice whose turn comes before this one's, while there is one. Else NULL. */
struct mix_voice *queue_voice_ahead(const struct mix_voice *voice);

/* For any voice that ends. Hands those whose turn has come to the scene's `released`. */
void queue_leave(struct mix_voice *voice, uint64_t time);
