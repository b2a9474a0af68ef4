#include "rpc/inbox.h"

#include "base/numbers.h"

enum { SMALLEST_READ = 64 << 10, LARGEST_READ = 1 << 20, LARGEST_KEPT = 4 << 20 };

void inbox_destroy(struct inbox *inbox) {
    wire_writer_free(&inbox->bytes);
    *inbox = (struct inbox){0};
}

char *inbox_room(struct inbox *inbox, size_t *size) {
    struct wire_writer *bytes = &inbox->bytes;
    if (inbox->start) {
        memmove(bytes->data, bytes->data + inbox->start, inbox_size(inbox));
        bytes->size -= inbox->start;
        inbox->start = 0;
    }
    /* A game sends a message of about the same size each frame. Reserving the last one's size saves
     * growing the buffer step by step. */
    size_t wanted = bytes->size < inbox->usual_size
                        ? inbox->usual_size - bytes->size + SMALLEST_READ
                        : MAX(bytes->size, SMALLEST_READ);
    *size = MIN(wanted, LARGEST_READ);
    return wire_writer_reserve(bytes, *size);
}

enum wire_scan_status inbox_scan(struct inbox *inbox, const struct wire_scan_limits *limits,
                                 struct fault *fault) {
    if (inbox->has_message) return WIRE_SCAN_DONE;
    if (!inbox_size(inbox)) return WIRE_SCAN_MORE;
    enum wire_scan_status status =
        wire_scan(&inbox->scan, limits, inbox->bytes.data + inbox->start, inbox_size(inbox), fault);
    inbox->has_message = status == WIRE_SCAN_DONE;
    return status;
}

struct wire_writer inbox_take(struct inbox *inbox) {
    struct wire_writer copy = {0}, whole = inbox->bytes;
    size_t size = inbox->scan.size;
    inbox->scan = (struct wire_scan){0};
    inbox->has_message = false;
    bool fills_buffer = !inbox->start && size > MAX(whole.capacity / 4, whole.size / 2);
    if (!fills_buffer) {
        wire_put_raw(&copy, whole.data + inbox->start, size);
        inbox->start += size;
        if (!inbox_size(inbox) && whole.capacity > LARGEST_KEPT) inbox_destroy(inbox);
        return copy;
    }
    /* A large message keeps the buffer, and what follows it moves instead. */
    wire_put_raw(&copy, whole.data + size, whole.size - size);
    inbox->bytes = copy;
    inbox->usual_size = size;
    whole.size = size;
    whole.failed = copy.failed;
    return whole;
}
