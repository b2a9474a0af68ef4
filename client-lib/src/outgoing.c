#include "outgoing.h"

#include "platform/minmax.h"
#include "platform/sockets.h"

/* A message this large is a sound or a mesh. Those have a budget of their own, so that a level's
 * worth of them does not crowd out the plays that follow. */
enum { UPLOAD_BYTES = 4096, UPLOADS_MAX = 256 << 20, KEPT_CAPACITY = 4 << 20 };

static size_t unsent(const struct outgoing *outgoing) {
    return outgoing->messages.size - outgoing->sent;
}

static bool is_over_limit(const struct outgoing *outgoing) {
    return unsent(outgoing) >=
           outgoing->limit + MIN(outgoing->upload_bytes, UPLOADS_MAX + outgoing->allowance);
}

bool outgoing_is_full(const struct outgoing *outgoing) {
    return outgoing->held.count || is_over_limit(outgoing);
}

/* Takes back what was written since `start` if memory ran out on the way. */
static bool commit(struct outgoing *outgoing, size_t start) {
    if (!outgoing->messages.failed) return true;
    wire_writer_rewind(&outgoing->messages, start);
    return false;
}

bool outgoing_add(struct outgoing *outgoing, uint32_t id, const char *method,
                  const pinna_params *params, uint64_t handle) {
    size_t start = outgoing->messages.size;
    if (id)
        wire_begin_request(&outgoing->messages, id, method);
    else
        wire_begin_notification(&outgoing->messages, method);
    params_write(&outgoing->messages, params, handle);
    if (!commit(outgoing, start)) return false;
    bool makes_something = handle || id;
    if (makes_something && params->entries.size >= UPLOAD_BYTES)
        outgoing->upload_bytes += params->entries.size;
    return true;
}

void outgoing_allow_for(struct outgoing *outgoing, size_t bytes) {
    outgoing->allowance = MAX(outgoing->allowance, bytes);
    outgoing->upload_bytes = unsent(outgoing); /* its headers and its smallest pieces count too */
}

void outgoing_write_moves(struct outgoing *outgoing, bool even_if_stuck) {
    if (moves_are_empty(&outgoing->moves)) return;
    bool is_stuck = outgoing->is_behind && outgoing->sent < outgoing->moves_end;
    if (is_stuck && !even_if_stuck) return;
    size_t start = outgoing->messages.size;
    moves_write(&outgoing->moves, &outgoing->messages);
    if (!commit(outgoing, start)) return;
    outgoing->moves_end = outgoing->messages.size;
    moves_clear(&outgoing->moves);
}

static void release_held(struct outgoing *outgoing) {
    if (!outgoing->held.count || is_over_limit(outgoing)) return;
    size_t start = outgoing->messages.size;
    held_write(&outgoing->held, &outgoing->messages);
    if (commit(outgoing, start)) held_clear(&outgoing->held);
}

/* Only once more has been sent than remains, so that each byte is moved at most once on average. */
static void forget_sent(struct outgoing *outgoing) {
    struct wire_writer *messages = &outgoing->messages;
    size_t remaining = unsent(outgoing);
    outgoing->upload_bytes = MIN(outgoing->upload_bytes, remaining);
    outgoing->allowance = MIN(outgoing->allowance, remaining);
    if (outgoing->sent < remaining) return;
    memmove(messages->data, messages->data + outgoing->sent, remaining);
    messages->size = remaining;
    outgoing->moves_end -= MIN(outgoing->moves_end, outgoing->sent);
    outgoing->sent = 0;
    if (!remaining && messages->capacity > KEPT_CAPACITY) wire_writer_free(messages);
}

static bool send_some(struct outgoing *outgoing, int socket) {
    if (!unsent(outgoing)) return true;
    ptrdiff_t sent = os_send(socket, outgoing->messages.data + outgoing->sent, unsent(outgoing));
    if (sent < 0) return false;
    outgoing->sent += (size_t)sent;
    forget_sent(outgoing);
    return true;
}

bool outgoing_flush(struct outgoing *outgoing, int socket) {
    if (outgoing->is_behind && !send_some(outgoing, socket)) return false;
    release_held(outgoing);
    outgoing_write_moves(outgoing, false);
    if (!send_some(outgoing, socket)) return false;
    outgoing->is_behind =
        unsent(outgoing) || outgoing->held.count || !moves_are_empty(&outgoing->moves);
    return true;
}

void outgoing_clear(struct outgoing *outgoing) {
    wire_writer_free(&outgoing->messages);
    outgoing->sent = outgoing->moves_end = outgoing->upload_bytes = outgoing->allowance = 0;
    outgoing->is_behind = false;
    moves_clear(&outgoing->moves);
    held_clear(&outgoing->held);
}

void outgoing_free(struct outgoing *outgoing) {
    outgoing_clear(outgoing);
    moves_free(&outgoing->moves);
}
