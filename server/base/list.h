/* A circular, doubly linked list whose links live inside its members. It never allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *previous, *next;
};

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* Visits each link. The loop's body may remove the current one, and no other. */
#define LIST_EACH(name, list)                                                                      \
    for (struct link * (name) = (list)->next, *name##_next = (name)->next; (name) != (list);       \
         (name) = name##_next, name##_next = (name)->next)

/* Makes an empty list, or a link that is in none. */
static inline void list_init(struct link *list) {
    list->previous = list->next = list;
}

static inline bool list_is_empty(const struct link *list) {
    return list->next == list;
}

static inline void list_append(struct link *list, struct link *link) {
    link->previous = list->previous;
    link->next = list;
    list->previous->next = link;
    list->previous = link;
}

/* Harmless for a link that is in no list. */
static inline void list_remove(struct link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

/* Walks the whole list. */
static inline size_t list_length(const struct link *list) {
    size_t length = 0;
    for (const struct link *link = list->next; link != list; link = link->next) length++;
    return length;
}
