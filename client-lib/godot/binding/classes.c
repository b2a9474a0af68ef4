#include "binding/classes.h"

#include <stdlib.h>

/* Godot's PropertyUsageFlags. */
enum { USAGE_STORAGE = 2, USAGE_EDITOR = 4, USAGE_ANY_TYPE = 1 << 17 };

/* What Godot hands back with each call: a method, or one of a property's two accessors. */
struct binding {
    struct binding *next;
    struct method method;
    int count, property;
};

static struct binding *bindings;
static const struct class *registered[8];
static size_t registered_count;

static void *name_of(const char *text) {
    return native_of(of_name(text));
}

static variant *default_of(GDExtensionVariantType type, double number, const char *text) {
    if (type == TYPE(BOOL) || type == TYPE(INT) || type == TYPE(FLOAT))
        return construct(type, of_real(number));
    if (type == TYPE(OBJECT)) return of_null();
    return construct(type, text ? of_text(text) : NULL);
}

static variant *run(const struct binding *binding, struct instance *self, variant **arguments) {
    if (binding->method.run) return binding->method.run(self, arguments);
    const struct class *class = self->class;
    const struct property *property = &class->properties[binding->property];
    variant *stored = &self->properties[binding->property];
    if (!binding->count) return property->get ? property->get(self) : stored;
    if (property->set) {
        property->set(self, *arguments);
    } else if (!class->accepts || class->accepts(self, binding->property, *arguments)) {
        variant_keep(stored, *arguments);
        if (class->changed) class->changed(self, binding->property);
    }
    return of_null();
}

static void call_checked(void *data, GDExtensionClassInstancePtr self,
                         const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                         GDExtensionVariantPtr result, GDExtensionCallError *error) {
    SCOPE;
    const struct binding *binding = data;
    variant *arguments[MOST_ARGUMENTS] = {0};
    if (count > binding->count) {
        *error =
            (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, binding->count};
        return;
    }
    for (int i = 0; i < binding->count; i++) {
        const struct argument *wanted = &binding->method.arguments[i];
        if (i >= count && !wanted->is_optional) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, i + 1};
            return;
        }
        variant *value =
            i < count ? (variant *)given[i] : default_of(wanted->type, wanted->number, NULL);
        if (!godot.variant_can_convert_strict(type_of(value), wanted->type)) {
            *error =
                (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, wanted->type};
            return;
        }
        arguments[i] = wanted->type == TYPE(OBJECT) ? value : construct(wanted->type, value);
    }
    variant_keep(result, run(binding, self, arguments));
}

/* Typed scripts pass values in Godot's own layout, with every default filled in. */
static void call_typed(void *data, GDExtensionClassInstancePtr self,
                       const GDExtensionConstTypePtr *given, GDExtensionTypePtr result) {
    SCOPE;
    const struct binding *binding = data;
    variant *arguments[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < binding->count; i++)
        arguments[i] =
            given[i] ? of_native(binding->method.arguments[i].type, given[i]) : of_null();
    variant *value = run(binding, self, arguments);
    GDExtensionVariantType type = binding->method.result;
    if (!binding->method.returns || !result) return;
    if (type == TYPE(NIL))
        variant_keep(result, value);
    else if (type == TYPE(OBJECT))
        godot.ref_set_object(result, as_object(value));
    else
        godot.get_variant_to_type_constructor(type)(result, value);
}

static GDExtensionPropertyInfo describe(const char *name, GDExtensionVariantType type,
                                        const char *object_class) {
    return (GDExtensionPropertyInfo){
        .type = type,
        .name = name_of(name),
        .class_name = name_of(type == TYPE(OBJECT) && object_class ? object_class : ""),
        .hint_string = native_of(of_text("")),
        .usage = USAGE_STORAGE | USAGE_EDITOR | (type == TYPE(NIL) ? USAGE_ANY_TYPE : 0)};
}

static void register_method(const struct class *class, struct method method, int property) {
    const char *object_class = property < 0 ? NULL : class->properties[property].text;
    GDExtensionPropertyInfo arguments[MOST_ARGUMENTS];
    GDExtensionVariantPtr defaults[MOST_ARGUMENTS];
    int count = 0, default_count = 0;
    for (; count < MOST_ARGUMENTS && method.arguments[count].name; count++) {
        const struct argument *argument = &method.arguments[count];
        arguments[count] = describe(argument->name, argument->type, object_class);
        if (argument->is_optional)
            defaults[default_count++] = default_of(argument->type, argument->number, NULL);
    }
    if (!method.run && property < 0) {
        godot.classdb_register_extension_class_signal(godot.library, name_of(class->name),
                                                      name_of(method.name), arguments, count);
        return;
    }
    struct binding *binding = allocate(sizeof *binding);
    *binding = (struct binding){bindings, method, count, property};
    bindings = binding;
    GDExtensionPropertyInfo result = describe("", method.result, object_class);
    GDExtensionClassMethodArgumentMetadata no_metadata[MOST_ARGUMENTS] = {0};
    godot.classdb_register_extension_class_method(
        godot.library, name_of(class->name),
        &(GDExtensionClassMethodInfo){.name = name_of(method.name),
                                      .method_userdata = binding,
                                      .call_func = call_checked,
                                      .ptrcall_func = call_typed,
                                      .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                      .has_return_value = method.returns,
                                      .return_value_info = &result,
                                      .argument_count = (uint32_t)count,
                                      .arguments_info = arguments,
                                      .arguments_metadata = no_metadata,
                                      .default_argument_count = (uint32_t)default_count,
                                      .default_arguments = defaults});
}

static void register_property(const struct class *class, int index) {
    const struct property *property = &class->properties[index];
    const char *getter = property->getter ? property->getter : formatted("get_%s", property->name);
    const char *setter = property->setter ? property->setter : formatted("set_%s", property->name);
    register_method(
        class, (struct method){.name = getter, .returns = true, .result = property->type}, index);
    register_method(
        class,
        (struct method){.name = setter, .arguments = {{.name = "value", .type = property->type}}},
        index);
    GDExtensionPropertyInfo info = describe(property->name, property->type, property->text);
    info.hint = property->hint;
    info.hint_string = native_of(of_text(property->hint_text ? property->hint_text : ""));
    /* The inspector shows a flag that is worked out, but not a second form of a number. */
    if (property->get) info.usage = property->type == TYPE(BOOL) ? USAGE_EDITOR : 0;
    godot.classdb_register_extension_class_property(godot.library, name_of(class->name), &info,
                                                    name_of(setter), name_of(getter));
}

static GDExtensionObjectPtr create(void *data, GDExtensionBool notify) {
    SCOPE;
    const struct class *class = data;
    struct instance *self = allocate(class->size);
    self->class = class;
    self->object = godot.classdb_construct_object2(name_of(class->parent));
    for (int i = 0; class->properties && class->properties[i].name; i++) {
        const struct property *property = &class->properties[i];
        variant_keep(&self->properties[i],
                     default_of(property->type, property->number, property->text));
    }
    godot.object_set_instance(self->object, name_of(class->name), self);
    if (notify) CALL(of_object(self->object), "notification", of_int(NOTIFICATION_POSTINITIALIZE));
    return self->object;
}

static void destroy(void *data, GDExtensionClassInstancePtr instance) {
    SCOPE;
    const struct class *class = data;
    struct instance *self = instance;
    if (class->destroy) class->destroy(self);
    for (int i = 0; i < MOST_PROPERTIES; i++) variant_keep(&self->properties[i], of_null());
    free(self);
}

static void notify(GDExtensionClassInstancePtr instance, int32_t what, GDExtensionBool reversed) {
    SCOPE;
    (void)reversed;
    ((struct instance *)instance)->class->notified(instance, what);
}

static GDExtensionBool fill_in_choices(GDExtensionClassInstancePtr instance,
                                       GDExtensionPropertyInfo *info) {
    SCOPE;
    const struct class *class = ((struct instance *)instance)->class;
    for (int i = 0; class->properties[i].name; i++) {
        /* Equal StringNames are the same pointer. */
        if (*(void **)info->name != *(void **)name_of(class->properties[i].name)) continue;
        const char *choices = class->choices(i);
        if (choices)
            godot.get_variant_to_type_constructor(TYPE(STRING))(info->hint_string,
                                                                of_text(choices));
        return choices != NULL;
    }
    return false;
}

void class_register(const struct class *class) {
    SCOPE;
    registered[registered_count++] = class;
    godot.classdb_register_extension_class5(
        godot.library, name_of(class->name), name_of(class->parent),
        &(GDExtensionClassCreationInfo5){.is_exposed = true,
                                         .validate_property_func =
                                             class->choices ? fill_in_choices : NULL,
                                         .notification_func = class->notified ? notify : NULL,
                                         .create_instance_func = create,
                                         .free_instance_func = destroy,
                                         .class_userdata = (void *)class});
    for (int i = 0; class->properties && class->properties[i].name; i++)
        if (class_has(class, class->properties[i].only)) register_property(class, i);
    for (const struct method *method = class->methods; method->name; method++)
        register_method(class, *method, -1);
    for (const struct enumeration *each = class->enumerations; each && each->name; each++)
        for (int i = 0; class_has(class, each->only) && each->constants[i]; i++)
            godot.classdb_register_extension_class_integer_constant(
                godot.library, name_of(class->name), name_of(each->name),
                name_of(each->constants[i]), i, false);
}

void classes_unregister(void) {
    SCOPE;
    while (registered_count)
        godot.classdb_unregister_extension_class(godot.library,
                                                 name_of(registered[--registered_count]->name));
    while (bindings) {
        struct binding *first = bindings;
        bindings = first->next;
        free(first);
    }
}

static void call_back(void *function, const GDExtensionConstVariantPtr *arguments,
                      GDExtensionInt count, GDExtensionVariantPtr result,
                      GDExtensionCallError *error) {
    SCOPE;
    (void)result;
    ((callback *)function)(count ? (variant *)*arguments : of_null());
    error->error = GDEXTENSION_CALL_OK;
}

variant *of_callback(callback *function) {
    uint64_t callable[2];
    godot.callable_custom_create2(
        callable, &(GDExtensionCallableCustomInfo2){.callable_userdata = (void *)function,
                                                    .token = godot.library,
                                                    .call_func = call_back});
    variant *made = of_native(TYPE(CALLABLE), callable);
    godot.variant_get_ptr_destructor(TYPE(CALLABLE))(callable);
    return made;
}
