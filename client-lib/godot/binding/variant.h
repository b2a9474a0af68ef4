/* Godot's values, and calls to its objects by name, as a script would make them.
 *
 * Every Variant and text that these functions return is a temporary. It lasts until the innermost
 * SCOPE ends, so callers free nothing. variant_keep() holds a value for longer. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "binding/engine.h"

/* Godot's Variant, in a build of single precision. All zeros is null. */
typedef struct variant {
    uint64_t opaque[3];
} variant;

struct temporary;
struct temporary *scope_begin(void);
void scope_end(struct temporary **mark);
#define SCOPE __attribute__((cleanup(scope_end), unused)) struct temporary *scope = scope_begin()

/* Zeroed memory. Like Godot's own allocator, it ends the program when there is none. */
void *allocate(size_t size);
void *reallocate(void *memory, size_t size);
void *temporary_memory(size_t size);
__attribute__((format(printf, 1, 2))) const char *formatted(const char *pattern, ...);

/* A null that is valid for ever. */
variant *of_null(void);
variant *of_bool(bool value);
variant *of_int(int64_t value);
variant *of_real(double value);
variant *of_text(const char *text);
variant *of_utf8(const char *text, size_t size);
variant *of_name(const char *text);
variant *of_bytes(const void *bytes, size_t size);
variant *of_object(GDExtensionObjectPtr object);
variant *of_id(GDObjectInstanceID id); /* null once the object is freed */
variant *of_native(GDExtensionVariantType type, const void *native);

/* The type's default value, or with `from` a conversion. */
variant *construct(GDExtensionVariantType type, variant *from);
variant *singleton(const char *name);

GDExtensionVariantType type_of(variant *value);
bool as_bool(variant *value); /* false for null and for a freed object too */
int64_t as_int(variant *value);
double as_real(variant *value);
const char *as_text(variant *value);
GDExtensionObjectPtr as_object(variant *value);
GDObjectInstanceID id_of(variant *object);
const uint8_t *as_bytes(variant *bytes); /* NULL if there are none */

/* Points at the value in Godot's own layout, such as three floats for a Vector3. */
void *native_of(variant *value);

/* Copies `value` into a Variant that outlives the scope; null releases what it held. */
void variant_keep(variant *kept, variant *value);

/* A call that fails, as on null, gives null. */
variant *call_with(variant *self, const char *method, variant **arguments);
#define CALL(self, method, ...)                                                                    \
    call_with(self, method, (variant *[]){NULL, __VA_ARGS__ __VA_OPT__(, ) NULL} + 1)

/* A property of an object, or a key of a Dictionary. */
variant *get(variant *self, const char *key);
void set(variant *self, const char *key, variant *value);
variant *lookup(variant *self, variant *key);
void store(variant *self, variant *key, variant *value);

variant *item(variant *array, int64_t index);
int64_t size_of(variant *array);
bool is_a(variant *object, const char *class_name);

/* A Dictionary of the keys and values given in turn. */
variant *map_of(const void **pairs);
#define MAP(...) map_of((const void *[]){__VA_ARGS__, NULL})
