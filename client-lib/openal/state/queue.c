#include "state/queue.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool queue_reserve(struct queue *queue, uint32_t count) {
    if (count > MOST_QUEUED - queue->count) return false;
    if (queue->first + queue->count + count <= queue->capacity) return true;
    uint32_t capacity = 2 * (queue->count + count);
    struct queued *items = malloc(capacity * sizeof *items);
    if (!items) return false;
    if (queue->count) memcpy(items, queue_item(queue, 0), queue->count * sizeof *items);
    free(queue->items);
    queue->items = items;
    queue->first = 0;
    queue->capacity = capacity;
    return true;
}

void queue_push(struct queue *queue, struct buffer *buffer) {
    if (buffer) {
        buffer->users++;
        queue->end += buffer->frames;
        queue->model = buffer;
    }
    *queue_item(queue, queue->count++) = (struct queued){buffer, queue->end};
}

struct buffer *queue_pop(struct queue *queue) {
    struct queued item = *queue_item(queue, 0);
    queue->first++;
    queue->count--;
    queue->start = item.end;
    if (!item.buffer) return NULL;
    item.buffer->users--;
    if (queue->model != item.buffer) return item.buffer;
    queue->model = NULL;
    for (uint32_t i = queue->count; i > 0 && !queue->model; i--)
        queue->model = queue_item(queue, i - 1)->buffer;
    return item.buffer;
}

void queue_clear(struct queue *queue) {
    while (queue->count) queue_pop(queue);
    free(queue->items);
    *queue = (struct queue){0};
}

uint32_t queue_count_before(const struct queue *queue, double frame) {
    uint32_t low = 0, high = queue->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((double)queue_item(queue, middle)->end <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double queue_frame_at(const struct queue *queue, ALenum unit, double offset) {
    const struct buffer *model = queue->model;
    if (unit == AL_SEC_OFFSET) offset *= model->rate;
    if (unit == AL_BYTE_OFFSET) offset = floor(offset / model->block_bytes) * model->block_frames;
    return (double)queue->start + offset;
}

double queue_offset_at(const struct queue *queue, ALenum unit, double frame) {
    const struct buffer *model = queue->model;
    double offset = frame - (double)queue->start;
    if (unit == AL_SEC_OFFSET) return offset / model->rate;
    if (unit == AL_BYTE_OFFSET) return floor(offset / model->block_frames) * model->block_bytes;
    return offset;
}
