/* Walks over generated structs: merging, copying, and finding handles. */
#include <stdalign.h>
#include <stdlib.h>

#include "protocol/codec.h"

void wire_merge(const struct wire_type *type, void *stored, const void *change) {
    char *to = stored;
    const char *from = change;
    for (size_t i = 0; i < type->count; i++) {
        const struct wire_field *field = &type->fields[i];
        if (!from[field->named_offset]) continue;
        if (field->type->kind == WIRE_TYPE_STRUCT && from[field->has_offset])
            wire_merge(field->type, to + field->offset, from + field->offset);
        else
            memcpy(to + field->offset, from + field->offset, field->type->size);
        to[field->has_offset] = from[field->has_offset];
        to[field->named_offset] = true;
    }
}

typedef void visitor(void *context, const struct wire_type *type, void *value);

/* Visits a value and then its parts, so that a visitor may first move the parts. */
static void walk(const struct wire_type *type, void *value, visitor *visit, void *context) {
    visit(context, type, value);
    if (type->fields) {
        for (size_t i = 0; i < type->count; i++)
            walk(type->fields[i].type, (char *)value + type->fields[i].offset, visit, context);
    } else if (type->element && type->element->kind != WIRE_TYPE_VECTOR) {
        struct wire_list list = wire_list_at(type, value);
        for (size_t i = 0; i < list.count; i++)
            walk(type->element, wire_list_value(type, &list, i), visit, context);
    }
}

/* What a value points to. Text, bytes and lists all begin with that pointer. */
static struct wire_bytes pointee(const struct wire_type *type, const void *value) {
    if (type->kind == WIRE_TYPE_BYTES) return *(const struct wire_bytes *)value;
    if (type->kind == WIRE_TYPE_TEXT && *(const char *const *)value) {
        const char *text = *(const char *const *)value;
        return (struct wire_bytes){text, strlen(text) + 1};
    }
    if (!type->element || type->in_place) return (struct wire_bytes){0};
    struct wire_list list = wire_list_at(type, value);
    size_t stride = type->kind == WIRE_TYPE_MAP ? type->entry_size : type->element->size;
    return (struct wire_bytes){list.items, list.count * stride};
}

static size_t aligned(size_t size) {
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

static void measure(void *total, const struct wire_type *type, void *value) {
    *(size_t *)total += aligned(pointee(type, value).size);
}

static void move_pointee(void *context, const struct wire_type *type, void *value) {
    char **free_space = context;
    struct wire_bytes source = pointee(type, value);
    if (type->kind == WIRE_TYPE_ANY) *(const struct wire_value **)value = NULL;
    if (!source.data) return;
    memcpy(*free_space, source.data, source.size);
    memcpy(value, free_space, sizeof *free_space);
    *free_space += aligned(source.size);
}

void *wire_clone(const struct wire_type *type, const void *value) {
    size_t total = aligned(type->size);
    walk(type, (void *)value, measure, &total);
    char *clone = malloc(total);
    if (!clone) return NULL;
    char *free_space = clone + aligned(type->size);
    walk(type, memcpy(clone, value, type->size), move_pointee, &free_space);
    return clone;
}

struct handle_search {
    void (*visit)(void *context, uint64_t handle);
    void *context;
};

static void find_handle(void *context, const struct wire_type *type, void *value) {
    const struct handle_search *search = context;
    if (type->kind == WIRE_TYPE_HANDLE && *(uint64_t *)value)
        search->visit(search->context, *(uint64_t *)value);
}

void wire_each_handle(const struct wire_type *type, const void *value,
                      void (*visit)(void *context, uint64_t handle), void *context) {
    walk(type, (void *)value, find_handle, &(struct handle_search){visit, context});
}
