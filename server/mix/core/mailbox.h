/* The lock-free queues between the control thread and the audio thread.
 *
 * A message is opened on the audio thread, sent back when that thread is done with it, and
 * closed on the control thread. Messages are linked through themselves, so neither queue can
 * fill, and a message that is part of its object can be sent with no allocation. A list of
 * messages changes hands in one atomic step, so it arrives whole. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct message {
    struct message *next;
    const struct message_class *class;
};

struct message_class {
    /* Must see to it that the message is sent back. NULL unless the control thread sends it,
     * which is how `outstanding` is counted. */
    void (*open)(struct message *message);
    void (*close)(struct message *message);
};

/* Newest first. */
struct message_chain {
    struct message *newest, *oldest;
};

struct mailbox {
    struct message_chain open_list; /* these four are the control thread's */
    struct message *arrived;
    size_t outstanding;
    uint64_t sent;

    struct message *_Atomic inbound, *_Atomic outbound;
    _Atomic uint64_t published, applied;

    struct message_chain returning; /* the audio thread's */
};

/* ---- The control thread ---- */

/* The `close` of a message that is part of something longer-lived. */
void message_keep(struct message *message);

void mailbox_send(struct mailbox *mailbox, struct message *message);
uint64_t mailbox_publish(struct mailbox *mailbox);

/* The next message that has come back, for the caller to close; or NULL. */
struct message *mailbox_receive(struct mailbox *mailbox);

/* ---- The audio thread ---- */

/* Opens all that has been published, and returns the number of the last list. */
uint64_t mailbox_open_all(struct mailbox *mailbox);

/* The message, and the object that it stands for, may be used until mailbox_flush. */
void mailbox_return(struct mailbox *mailbox, struct message *message);
void mailbox_flush(struct mailbox *mailbox, uint64_t applied);
