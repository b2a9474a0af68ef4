#include "mix/core/mailbox.h"

static void chain_add(struct message_chain *chain, struct message *message) {
    message->next = chain->newest;
    chain->newest = message;
    if (!chain->oldest) chain->oldest = message;
}

/* The other thread only ever empties `shared`, so this tries twice at most. */
static void chain_hand_over(struct message_chain *chain, struct message *_Atomic *shared) {
    struct message *waiting = atomic_load(shared);
    do chain->oldest->next = waiting;
    while (!atomic_compare_exchange_strong(shared, &waiting, chain->newest));
    *chain = (struct message_chain){0};
}

static struct message *receive_oldest_first(struct message *_Atomic *shared) {
    if (!atomic_load(shared)) return NULL;
    struct message *message = atomic_exchange(shared, NULL), *reversed = NULL;
    while (message) {
        struct message *next = message->next;
        message->next = reversed;
        reversed = message;
        message = next;
    }
    return reversed;
}

void message_keep(struct message *message) {
    (void)message;
}

void mailbox_send(struct mailbox *mailbox, struct message *message) {
    mailbox->outstanding++;
    mailbox->sent++;
    chain_add(&mailbox->open_list, message);
}

uint64_t mailbox_publish(struct mailbox *mailbox) {
    if (!mailbox->open_list.newest) return atomic_load(&mailbox->published);
    chain_hand_over(&mailbox->open_list, &mailbox->inbound);
    return atomic_fetch_add(&mailbox->published, 1) + 1;
}

struct message *mailbox_receive(struct mailbox *mailbox) {
    if (!mailbox->arrived) mailbox->arrived = receive_oldest_first(&mailbox->outbound);
    struct message *message = mailbox->arrived;
    if (!message) return NULL;
    mailbox->arrived = message->next;
    if (message->class->open) mailbox->outstanding--;
    return message;
}

uint64_t mailbox_open_all(struct mailbox *mailbox) {
    uint64_t published = atomic_load(&mailbox->published);
    for (struct message *message = receive_oldest_first(&mailbox->inbound), *next; message;
         message = next) {
        next = message->next;
        message->class->open(message);
    }
    return published;
}

void mailbox_return(struct mailbox *mailbox, struct message *message) {
    chain_add(&mailbox->returning, message);
}

void mailbox_flush(struct mailbox *mailbox, uint64_t applied) {
    if (mailbox->returning.newest) chain_hand_over(&mailbox->returning, &mailbox->outbound);
    atomic_store_explicit(&mailbox->applied, applied, memory_order_release);
}
