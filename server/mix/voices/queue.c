#include "mix/voices/queue.h"

static struct queue_member *member_at(struct link *link) {
    return CONTAINER_OF(link, struct queue_member, link);
}

static struct queue_member *member_of(const struct mix_voice *voice) {
    struct voice_extras *extras = mix_voice_extras(voice);
    return extras && extras->in_queue.queue ? &extras->in_queue : NULL;
}

void queue_join(struct mix_voice *voice, struct mix_queue *queue, uint64_t turn) {
    struct queue_member *member = &mix_voice_extras(voice)->in_queue;
    *member = (struct queue_member){.voice = voice, .queue = queue, .turn = turn};
    list_append(&queue->members, &member->link);
    member->waits = member_at(queue->members.next)->turn != turn;
    voice->has_leader |= member->waits;
}

struct mix_voice *queue_voice_ahead(const struct mix_voice *voice) {
    struct queue_member *member = member_of(voice), *ahead = member;
    if (!member || !member->waits) return NULL;
    while (ahead->turn == member->turn) ahead = member_at(ahead->link.previous);
    return ahead->voice;
}

void queue_leave(struct mix_voice *voice, uint64_t time) {
    struct queue_member *member = member_of(voice);
    if (!member) return;
    struct mix_queue *queue = member->queue;
    list_remove(&member->link);
    member->queue = NULL;
    queue->free_at = MAX(queue->free_at, time);
    LIST_EACH(link, &queue->members) {
        struct queue_member *next = member_at(link);
        if (!next->waits || next->turn != member_at(queue->members.next)->turn) return;
        next->waits = false;
        next->voice->start_at = MAX(next->voice->start_at, queue->free_at);
        if (list_is_empty(&next->voice->following))
            list_append(&voice->pack->scene->released, &next->voice->following);
    }
}
