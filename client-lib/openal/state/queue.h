/* A source's buffers, in the order of playing. */
#pragma once

#include "state/objects.h"

static inline struct queued *queue_item(const struct queue *queue, uint32_t index) {
    return &queue->items[queue->first + index];
}

/* Makes room for `count` more. False past MOST_QUEUED, or with no memory. */
bool queue_reserve(struct queue *queue, uint32_t count);
void queue_push(struct queue *queue, struct buffer *buffer);
struct buffer *queue_pop(struct queue *queue);

/* Lets go of every buffer, and of its own memory. */
void queue_clear(struct queue *queue);

/* How many buffers end at or before that frame. */
uint32_t queue_count_before(const struct queue *queue, double frame);

/* Between a frame of the queue and an offset from its first buffer, whose `unit` is AL_SEC_OFFSET,
 * AL_SAMPLE_OFFSET or AL_BYTE_OFFSET. The queue must hold sound. */
double queue_frame_at(const struct queue *queue, ALenum unit, double offset);
double queue_offset_at(const struct queue *queue, ALenum unit, double frame);
