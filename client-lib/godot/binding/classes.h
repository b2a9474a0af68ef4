/* Declares a class to Godot from tables, which also hold its page in the editor's help. */
#pragma once

#include "binding/variant.h"

enum { MOST_PROPERTIES = 32, MOST_ARGUMENTS = 3 };

/* The first member of every instance. */
struct instance {
    const struct class *class;
    GDExtensionObjectPtr object;
    variant properties[MOST_PROPERTIES]; /* in the order of the class's table */
};

/* Godot's PropertyHint. */
enum { HINT_RANGE = 1, HINT_ENUM = 2, HINT_ENUM_SUGGESTION = 3, HINT_RESOURCE_TYPE = 17 };

/* NOLINTNEXTLINE(*.Padding): the tables give the first members by position */
struct property {
    const char *name;
    GDExtensionVariantType type;
    double number;    /* the default of a number or a flag */
    const char *text; /* the default of a text, or the class of an object */
    const char *help;
    uint32_t hint;
    const char *hint_text;
    const char *getter, *setter; /* where they are not get_NAME and set_NAME */
    unsigned only;               /* the `kind` bits of the classes that have it; 0 is all */
    /* A property with these two is worked out from others, and is not saved with the scene. */
    variant *(*get)(struct instance *self);
    void (*set)(struct instance *self, variant *value);
};

struct argument {
    const char *name;
    GDExtensionVariantType type;
    bool is_optional;
    double number; /* the default of an optional number; other types default to empty */
};

/* A signal is a method with no `run`. */
struct method {
    const char *name;
    variant *(*run)(struct instance *self, variant **arguments);
    bool returns;
    GDExtensionVariantType result; /* NIL is any type */
    const char *help;
    struct argument arguments[MOST_ARGUMENTS];
};

/* Its constants count from 0. */
struct enumeration {
    const char *name;
    unsigned only;
    const char *constants[5];
};

/* Each table ends with an entry that has no name. */
struct class {
    const char *name, *parent, *brief, *help;
    unsigned kind; /* one bit, which tells apart the classes that share tables */
    size_t size;
    const struct property *properties;
    const struct method *methods;
    const struct enumeration *enumerations;

    /* Each may be NULL. */
    bool (*accepts)(struct instance *self, int property, variant *value);
    void (*changed)(struct instance *self, int property);
    const char *(*choices)(int property); /* a hint's text that changes, or NULL */
    void (*notified)(struct instance *self, int what);
    void (*destroy)(struct instance *self);
};

static inline bool class_has(const struct class *class, unsigned only) {
    return !only || only & class->kind;
}

void class_register(const struct class *class);
void classes_unregister(void);

/* A Callable that runs `function` with its first argument, or null: for connecting to a signal. */
typedef void callback(variant *argument);
variant *of_callback(callback *function);
