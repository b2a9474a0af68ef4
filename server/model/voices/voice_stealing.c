#include "model/voices/voice_stealing.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/voices/voice.h"

struct rank {
    struct voice *voice;
    int32_t priority;
    float loudness;
    int64_t order;
};

static struct rank rank_voice(struct voice *voice, int64_t order, uint64_t now) {
    struct rank rank = {voice, voice->properties.priority, 0, order};
    for (struct voice *layer = voice; layer; layer = layer->next_layer)
        if (layer->mix) rank.loudness += voice_loudness(layer, now);
    return rank;
}

static int compare_ranks(const void *first, const void *second) {
    const struct rank *a = first, *b = second;
    if (a->priority != b->priority) return a->priority < b->priority ? -1 : 1;
    if (a->loudness != b->loudness) return a->loudness < b->loudness ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

bool voice_slots_find(struct voice_slots *slots, int32_t priority, uint64_t now,
                      struct voice **victim) {
    *victim = NULL;
    if (slots->taken < slots->limit) return true;

    struct rank least = {NULL, priority, INFINITY, 0};
    int64_t order = 0;
    LIST_EACH(link, &slots->voices) {
        struct voice *voice = CONTAINER_OF(link, struct voice, in_slots);
        if (voice->properties.priority > least.priority) continue;
        struct rank rank = rank_voice(voice, order++, now);
        if (compare_ranks(&rank, &least) < 0) least = rank;
    }
    *victim = least.voice;
    return least.voice != NULL;
}

void voice_slots_set_limit(struct voice_slots *slots, int64_t limit, uint64_t now) {
    slots->limit = limit;
    int64_t excess = slots->taken - limit;
    if (excess <= 0) return;

    /* Without the memory to rank them, the voices over the limit play to their ends. */
    struct rank *ranks = malloc((size_t)slots->taken * sizeof *ranks);
    if (!ranks) return;
    int64_t count = 0;
    LIST_EACH(link, &slots->voices) {
        ranks[count] = rank_voice(CONTAINER_OF(link, struct voice, in_slots), count, now);
        count++;
    }
    qsort(ranks, (size_t)count, sizeof *ranks, compare_ranks);
    for (int64_t i = 0; i < MIN(excess, count); i++) voice_drop(ranks[i].voice, END_STOLEN);
    free(ranks);
}
