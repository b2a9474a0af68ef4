#include "binding/variant.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct temporary {
    struct temporary *older;
    variant value;
    max_align_t memory[];
};

/* Godot may make nodes and set their properties on any thread. */
static _Thread_local struct temporary *newest;

void *reallocate(void *memory, size_t size) {
    memory = realloc(memory, size ? size : 1);
    if (!memory) abort();
    return memory;
}

void *allocate(size_t size) {
    return memset(reallocate(NULL, size), 0, size);
}

static struct temporary *push(size_t size) {
    struct temporary *made = allocate(sizeof *made + size);
    made->older = newest;
    return newest = made;
}

static variant *fresh(void) {
    return &push(0)->value;
}

void *temporary_memory(size_t size) {
    return push(size)->memory;
}

struct temporary *scope_begin(void) {
    return newest;
}

void scope_end(struct temporary **mark) {
    while (newest != *mark) {
        struct temporary *last = newest;
        newest = last->older;
        godot.variant_destroy(&last->value);
        free(last);
    }
}

const char *formatted(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = temporary_memory(size);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

variant *of_null(void) {
    static variant null;
    return &null;
}

variant *of_native(GDExtensionVariantType type, const void *native) {
    variant *made = fresh();
    if (type == TYPE(NIL))
        godot.variant_new_copy(made, native);
    else
        godot.get_variant_from_type_constructor(type)(made, (void *)native);
    return made;
}

variant *of_bool(bool value) {
    return of_native(TYPE(BOOL), &(GDExtensionBool){value});
}

variant *of_int(int64_t value) {
    return of_native(TYPE(INT), &value);
}

variant *of_real(double value) {
    return of_native(TYPE(FLOAT), &value);
}

/* A String and a StringName are each one pointer, which this gives up. */
static variant *take_string(GDExtensionVariantType type, void **string) {
    variant *made = of_native(type, string);
    godot.variant_get_ptr_destructor(type)(string);
    return made;
}

variant *of_utf8(const char *text, size_t size) {
    void *string;
    godot.string_new_with_utf8_chars_and_len2(&string, size ? text : "", (GDExtensionInt)size);
    return take_string(TYPE(STRING), &string);
}

variant *of_text(const char *text) {
    return of_utf8(text, strlen(text));
}

variant *of_name(const char *text) {
    void *name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return take_string(TYPE(STRING_NAME), &name);
}

variant *of_bytes(const void *bytes, size_t size) {
    variant *made = construct(TYPE(PACKED_BYTE_ARRAY), NULL);
    CALL(made, "resize", of_int((int64_t)size));
    if (size) memcpy(godot.packed_byte_array_operator_index(native_of(made), 0), bytes, size);
    return made;
}

variant *of_object(GDExtensionObjectPtr object) {
    return object ? of_native(TYPE(OBJECT), &object) : of_null();
}

variant *of_id(GDObjectInstanceID id) {
    return of_object(godot.object_get_instance_from_id(id));
}

variant *construct(GDExtensionVariantType type, variant *from) {
    variant *made = fresh();
    godot.variant_construct(type, made, &(GDExtensionConstVariantPtr){from}, from != NULL,
                            &(GDExtensionCallError){0});
    return made;
}

variant *singleton(const char *name) {
    return of_object(godot.global_get_singleton(native_of(of_name(name))));
}

GDExtensionVariantType type_of(variant *value) {
    return godot.variant_get_type(value);
}

void *native_of(variant *value) {
    return godot.variant_get_ptr_internal_getter(type_of(value))(value);
}

bool as_bool(variant *value) {
    return godot.variant_booleanize(value);
}

int64_t as_int(variant *value) {
    int64_t result;
    godot.get_variant_to_type_constructor(TYPE(INT))(&result, value);
    return result;
}

double as_real(variant *value) {
    double result;
    godot.get_variant_to_type_constructor(TYPE(FLOAT))(&result, value);
    return result;
}

const char *as_text(variant *value) {
    void *written = NULL;
    godot.variant_stringify(value, &written);
    void *string = native_of(take_string(TYPE(STRING), &written));
    GDExtensionInt size = godot.string_to_utf8_chars(string, NULL, 0);
    char *text = temporary_memory((size_t)size + 1);
    godot.string_to_utf8_chars(string, text, size);
    return text;
}

GDObjectInstanceID id_of(variant *object) {
    return godot.variant_get_object_instance_id(object);
}

GDExtensionObjectPtr as_object(variant *value) {
    return godot.object_get_instance_from_id(id_of(value));
}

const uint8_t *as_bytes(variant *bytes) {
    return size_of(bytes) ? godot.packed_byte_array_operator_index_const(native_of(bytes), 0)
                          : NULL;
}

void variant_keep(variant *kept, variant *value) {
    variant old = *kept;
    if (value == kept) return;
    godot.variant_new_copy(kept, value);
    godot.variant_destroy(&old);
}

variant *call_with(variant *self, const char *method, variant **arguments) {
    GDExtensionInt count = 0;
    while (arguments[count]) count++;
    variant *result = fresh();
    if (type_of(self) != TYPE(OBJECT) || as_bool(self))
        godot.variant_call(self, native_of(of_name(method)),
                           (const GDExtensionConstVariantPtr *)arguments, count, result,
                           &(GDExtensionCallError){0});
    return result;
}

variant *lookup(variant *self, variant *key) {
    variant *result = fresh();
    godot.variant_get(self, key, result, &(GDExtensionBool){0});
    return result;
}

void store(variant *self, variant *key, variant *value) {
    godot.variant_set(self, key, value, &(GDExtensionBool){0});
}

variant *get(variant *self, const char *key) {
    return lookup(self, of_name(key));
}

void set(variant *self, const char *key, variant *value) {
    store(self, of_text(key), value);
}

variant *item(variant *array, int64_t index) {
    return lookup(array, of_int(index));
}

int64_t size_of(variant *array) {
    return as_int(CALL(array, "size"));
}

bool is_a(variant *object, const char *class_name) {
    return as_bool(CALL(object, "is_class", of_text(class_name)));
}

variant *map_of(const void **pairs) {
    variant *map = construct(TYPE(DICTIONARY), NULL);
    for (; *pairs; pairs += 2) set(map, pairs[0], (variant *)pairs[1]);
    return map;
}
