/* A hash table whose entries live inside its members, built on uthash.
 *
 * A zeroed table is empty. Once table_reserve() has succeeded the table must not move, and adding
 * to it cannot fail: with no memory to grow, the table only gets slower. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct table_entry {
    UT_hash_handle hh;
};

struct table {
    struct table_entry *head;  /* NULL, or the anchor */
    struct table_entry anchor; /* keeps uthash from freeing its buckets when the table is empty */
};

/* False when out of memory. Harmless for a table that is already reserved. */
bool table_reserve(struct table *table);

/* Frees the table's own memory, and leaves the table empty. Call before freeing its members. */
void table_clear(struct table *table);

/* `key` is not empty, is in no other entry, and lasts as long as this one. */
void table_add(struct table *table, struct table_entry *entry, const void *key, size_t size);
void table_remove(struct table *table, struct table_entry *entry);

/* NULL when there is none. */
struct table_entry *table_find(const struct table *table, const void *key, size_t size);

size_t table_count(const struct table *table);

/* The entry after `entry` in the order of adding, or with NULL the first. NULL after the last. */
struct table_entry *table_next(const struct table *table, const struct table_entry *entry);
