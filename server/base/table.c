#include "base/table.h"

/* NOLINTBEGIN: the checks would see the insides of uthash's macros. */

static bool try_add(struct table *table, struct table_entry *entry, const void *key, size_t size) {
    HASH_ADD_KEYPTR(hh, table->head, key, size, entry);
    return entry->hh.tbl != NULL;
}

bool table_reserve(struct table *table) {
    return table->head || try_add(table, &table->anchor, "", 0);
}

void table_clear(struct table *table) {
    HASH_CLEAR(hh, table->head);
}

void table_add(struct table *table, struct table_entry *entry, const void *key, size_t size) {
    if (try_add(table, entry, key, size)) return;
    table->anchor.hh.tbl->noexpand = 1;
    try_add(table, entry, key, size);
    table->anchor.hh.tbl->noexpand = 0;
}

void table_remove(struct table *table, struct table_entry *entry) {
    HASH_DELETE(hh, table->head, entry);
}

struct table_entry *table_find(const struct table *table, const void *key, size_t size) {
    struct table_entry *found = NULL;
    if (size) HASH_FIND(hh, table->head, key, size, found);
    return found;
}

/* NOLINTEND */

size_t table_count(const struct table *table) {
    return table->head ? HASH_COUNT(table->head) - 1 : 0;
}

struct table_entry *table_next(const struct table *table, const struct table_entry *entry) {
    return table->head ? (entry ? entry : table->head)->hh.next : NULL;
}
