#include "binding/engine.h"

struct engine godot;

bool engine_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    godot.find = find;
    bool has_all = true;
#define LOAD(name, type) has_all &= (godot.name = FIND(GDExtensionInterface##type, #name)) != 0;
    ENGINE_FUNCTIONS(LOAD)
    godot.library = library;
    return has_all;
}
