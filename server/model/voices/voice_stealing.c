#include "model/voices/voice_stealing.h"

#include "base/numbers.h"
#include "model/voices/voice.h"

enum { REVIEWS_A_PLAY = 16, ROUNDS_A_SECOND = 20 };

/* From here on, the plays that fill the scene are enough to review all of its voices. */
static bool is_nearly_full(const struct voice_slots *slots) {
    return (slots->limit - slots->taken) * REVIEWS_A_PLAY < slots->taken;
}

static void review(struct voice_slots *slots, int64_t count, uint64_t now) {
    slots->unreviewed = MAX(slots->unreviewed - count, 0);
    for (count = MIN(count, slots->taken); count > 0; count--) {
        struct link *link = slots->next_to_review;
        if (link == &slots->voices) link = link->next;
        slots->next_to_review = link->next;
        voice_rerank(CONTAINER_OF(link, struct voice, in_slots), now);
    }
}

/* Each review is a miss in the cache in a big scene, so none is made that the polls have made. */
static void review_for_play(struct voice_slots *slots, uint64_t now) {
    if (slots->taken <= REVIEWS_A_PLAY || slots->unreviewed || now >= slots->stale_at)
        review(slots, REVIEWS_A_PLAY, now);
}

static struct voice *least_important(const struct voice_slots *slots) {
    return CONTAINER_OF(slots->ranking.entries[0].node, struct voice, in_ranking);
}

struct voice *voice_slots_least(struct voice_slots *slots, uint64_t now) {
    review_for_play(slots, now);
    /* The top of the heap may have grown louder since its review. */
    for (int tries = 0; tries < REVIEWS_A_PLAY; tries++)
        if (!voice_rerank(least_important(slots), now)) break;
    return least_important(slots);
}

bool voice_may_replace(const struct voice *newcomer, const struct voice *voice, uint64_t now) {
    if (newcomer->properties.priority > voice->properties.priority) return true;
    float loudness = voice_total_loudness(newcomer, now);
    return loudness_is_audible(loudness) || voice_total_loudness(voice, now) <= loudness;
}

bool voice_slots_find(struct voice_slots *slots, const struct voice *newcomer, uint64_t now,
                      struct voice **victim) {
    *victim = NULL;
    if (!heap_reserve(&slots->ranking, 1)) return false;
    if (slots->taken < slots->limit) {
        if (is_nearly_full(slots))
            review_for_play(slots, now);
        else
            slots->unreviewed = slots->taken;
        return true;
    }
    struct voice *least = voice_slots_least(slots, now);
    if (least->properties.priority <= newcomer->properties.priority &&
        voice_may_replace(newcomer, least, now))
        *victim = least;
    return *victim != NULL;
}

void voice_slots_poll(struct voice_slots *slots, uint64_t now, int rate) {
    int64_t frames = (int64_t)MIN(now - slots->reviewed_at, (uint64_t)rate);
    slots->reviewed_at = now;
    slots->stale_at = now + rate / ROUNDS_A_SECOND;
    if (is_nearly_full(slots))
        review(slots, (slots->taken * frames * ROUNDS_A_SECOND + rate - 1) / rate, now);
    else
        slots->unreviewed = slots->taken;
}

void voice_slots_set_limit(struct voice_slots *slots, int64_t limit, uint64_t now) {
    /* Makes up for the reviews of the plays that the lower limit leaves out. */
    int64_t lost = slots->limit - limit;
    slots->limit = limit;
    if (is_nearly_full(slots)) review(slots, lost * REVIEWS_A_PLAY, now);
    while (slots->taken > limit) voice_drop(least_important(slots), END_STOLEN);
}
