#include "model/cues/given_sounds.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/bank.h"

struct given_sound {
    char *path;
    struct sound *sound;
};

static int compare_paths(const void *left, const void *right) {
    return strcmp(((const struct given_sound *)left)->path,
                  ((const struct given_sound *)right)->path);
}

static bool add(struct given_sounds *given, const struct scene *scene, const struct wire_value *key,
                const struct wire_value *handle, struct fault *fault) {
    struct wire_bytes text = wire_data(key);
    if (wire_kind(key) != WIRE_STR || text.size >= OS_PATH_SIZE)
        return fail(fault, FAULT_INVALID, "each key of sounds must be a path");
    char *path = calloc(1, text.size + 1);
    if (!path) return fail_no_memory(fault);
    if (text.size) memcpy(path, text.data, text.size);
    struct sound *sound = NULL;
    if (wire_number(handle) >= 1 && wire_number(handle) == (double)wire_integer(handle))
        sound = sound_find(scene, (uint64_t)wire_integer(handle), fault);
    else
        fault_format(fault, FAULT_INVALID, "it must be a sound's handle");
    if (!sound) {
        fault_prefix(fault, "sounds: %s", path);
        free(path);
        return false;
    }
    for (char *letter = path; (letter = strchr(letter, '\\'));) *letter = '/';
    sound_retain(sound);
    given->items[given->count++] = (struct given_sound){path, sound};
    return true;
}

bool given_sounds_read(struct given_sounds *given, const struct scene *scene,
                       const struct wire_value *map, struct fault *fault) {
    if (wire_kind(map) != WIRE_MAP && wire_kind(map) != WIRE_NIL)
        return fail(fault, FAULT_INVALID, "sounds must be a map of paths to handles");
    size_t count = wire_count(map);
    if (count > BANK_MOST_SOUNDS)
        return fail(fault, FAULT_LIMIT, "sounds has %zu, and a bank at most %d", count,
                    BANK_MOST_SOUNDS);
    if (!(given->items = calloc(count + 1, sizeof *given->items))) return fail_no_memory(fault);
    for (size_t i = 0; i < count; i++)
        if (!add(given, scene, wire_key(map, i), wire_item(map, i), fault)) return false;
    qsort(given->items, count, sizeof *given->items, compare_paths);
    return true;
}

void given_sounds_free(struct given_sounds *given) {
    for (size_t i = 0; i < given->count; i++) {
        free(given->items[i].path);
        sound_release(given->items[i].sound);
    }
    free(given->items);
    *given = (struct given_sounds){0};
}

struct sound *given_sounds_find(const struct given_sounds *given, const char *path) {
    const struct given_sound *found =
        bsearch(&(struct given_sound){.path = (char *)path}, given->items, given->count,
                sizeof *given->items, compare_paths);
    return found ? found->sound : NULL;
}
