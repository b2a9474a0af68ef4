/* The functions that Godot gives to an extension. Godot writes their header at build time. */
#pragma once

#include <stdbool.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#include <gdextension_interface.h>
#pragma GCC diagnostic pop

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

/* clang-format off */
#define ENGINE_FUNCTIONS(X) \
    X(callable_custom_create2, CallableCustomCreate2) \
    X(classdb_construct_object2, ClassdbConstructObject2) \
    X(classdb_get_method_bind, ClassdbGetMethodBind) \
    X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5) \
    X(classdb_register_extension_class_integer_constant, \
      ClassdbRegisterExtensionClassIntegerConstant) \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod) \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty) \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal) \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass) \
    X(get_library_path, GetLibraryPath) \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor) \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor) \
    X(global_get_singleton, GlobalGetSingleton) \
    X(object_destroy, ObjectDestroy) \
    X(object_get_instance_from_id, ObjectGetInstanceFromId) \
    X(object_get_instance_id, ObjectGetInstanceId) \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall) \
    X(object_set_instance, ObjectSetInstance) \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex) \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst) \
    X(packed_int32_array_operator_index_const, PackedInt32ArrayOperatorIndexConst) \
    X(packed_vector2_array_operator_index_const, PackedVector2ArrayOperatorIndexConst) \
    X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst) \
    X(print_error, PrintError) \
    X(print_warning, PrintWarning) \
    X(ref_set_object, RefSetObject) \
    X(register_main_loop_callbacks, RegisterMainLoopCallbacks) \
    X(string_new_with_utf8_chars_and_len2, StringNewWithUtf8CharsAndLen2) \
    X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars) \
    X(string_to_utf8_chars, StringToUtf8Chars) \
    X(variant_booleanize, VariantBooleanize) \
    X(variant_call, VariantCall) \
    X(variant_can_convert_strict, VariantCanConvertStrict) \
    X(variant_construct, VariantConstruct) \
    X(variant_destroy, VariantDestroy) \
    X(variant_get, VariantGet) \
    X(variant_get_object_instance_id, VariantGetObjectInstanceId) \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor) \
    X(variant_get_ptr_internal_getter, GetVariantGetInternalPtrFunc) \
    X(variant_get_type, VariantGetType) \
    X(variant_get_type_name, VariantGetTypeName) \
    X(variant_hash, VariantHash) \
    X(variant_new_copy, VariantNewCopy) \
    X(variant_set, VariantSet) \
    X(variant_stringify, VariantStringify)
/* clang-format on */

#define ENGINE_MEMBER(name, type) GDExtensionInterface##type name;
extern struct engine {
    ENGINE_FUNCTIONS(ENGINE_MEMBER)
    GDExtensionClassLibraryPtr library;
    GDExtensionInterfaceGetProcAddress find;
} godot;

#define FIND(type, name) ((type)(void (*)(void))godot.find(name))

/* False if this Godot lacks one of the functions. */
bool engine_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

/* The notifications of Object and Node that the add-on heeds. */
enum {
    NOTIFICATION_POSTINITIALIZE = 0,
    NOTIFICATION_ENTER_TREE = 10,
    NOTIFICATION_EXIT_TREE = 11,
    NOTIFICATION_PAUSED = 14,
    NOTIFICATION_UNPAUSED = 15,
};
