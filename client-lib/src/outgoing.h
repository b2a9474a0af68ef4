/* The send buffer, in three parts: encoded messages in order, the moves that are not yet a message,
 * and the calls that are held back while there are too many messages.
 *
 * Moves are written as a message before any call that may depend on them, and at each flush. While
 * the last such message is unsent, further moves are not written, so that newer ones replace them.
 */
#pragma once

#include "held.h"
#include "moves.h"

struct outgoing {
    struct wire_writer messages;
    size_t sent;      /* how much of `messages` the socket has taken */
    size_t moves_end; /* where the last message of moves ends in `messages` */
    size_t limit;     /* on unsent bytes, those of uploads aside */
    size_t upload_bytes;
    size_t allowance; /* for the largest unsent sound that took many messages */
    bool is_behind;   /* the last flush could not send everything */
    struct moves moves;
    struct held held;
};

bool outgoing_is_full(const struct outgoing *outgoing);

/* Adds a request, or a notification if `id` is 0, whether or not the buffer is full. `handle` joins
 * the parameters unless it is 0. False when out of memory. */
bool outgoing_add(struct outgoing *outgoing, uint32_t id, const char *method,
                  const pinna_params *params, uint64_t handle);

/* Lets a sound of any size, whose messages have just been added, wait in the buffer without filling
 * it. */
void outgoing_allow_for(struct outgoing *outgoing, size_t bytes);

/* Turns the pending moves into a message. `even_if_stuck` does so while the last one is unsent,
 * for a call that waits and so must come after every move. */
void outgoing_write_moves(struct outgoing *outgoing, bool even_if_stuck);

/* Sends what the socket will take. False if the connection is over. */
bool outgoing_flush(struct outgoing *outgoing, int socket);

void outgoing_clear(struct outgoing *outgoing);
void outgoing_free(struct outgoing *outgoing);
