#include "settings/config_file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/atomic_file.h"
#include "platform/files.h"
#include "protocol/codec.h"
#include "protocol/json.h"
#include "protocol/text_file.h"

static void make_folders(const char *path) {
    char folder[OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%s", path);
    os_path_use_slashes(folder);
    for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        os_folder_create(folder);
    }
}

static bool replace_file(const char *path, const struct wire_writer *text, struct fault *fault) {
    make_folders(path);
    struct atomic_file atomic;
    int file = atomic_file_open(&atomic, path, true, fault);
    if (file < 0) return false;
    bool written = os_write_at(file, 0, text->data, text->size) == text->size && os_file_sync(file);
    if (!written) fault_from_errno(fault, errno, path);
    os_file_close(file);
    if (written) return atomic_file_commit(&atomic, fault);
    atomic_file_discard(&atomic);
    return false;
}

static bool read_or_begin(struct wire_writer *text, const char *path, struct fault *fault) {
    static const char fresh[] = "{\n  \"version\": 1\n}\n";
    if (os_path_exists(path)) return text_file_read(text, path, WIRE_JSON_LARGEST, fault);
    wire_put_raw(text, fresh, strlen(fresh));
    return !text->failed || fail_no_memory(fault);
}

static bool set_named(struct wire_writer *text, const char *key, const struct wire_type *type,
                      const char *value, const struct wire_value *members, struct fault *fault) {
    for (const struct wire_field *field = type->fields; field < type->fields + type->count; field++)
        if (value[field->named_offset] &&
            !wire_json_set_member(text, key, field->name, wire_member(members, field->name), fault))
            return false;
    return true;
}

bool config_save_named(const char *path, const char *key, const struct wire_type *type,
                       const void *value, struct fault *fault) {
    if (!path) return fail(fault, FAULT_NOT_FOUND, "there is no $HOME for the configuration file");
    struct wire_arena *arena = wire_arena_create();
    if (!arena) return fail_no_memory(fault);
    struct wire_writer packed = {0}, text = {0};
    wire_encode(&packed, type, value);
    const struct wire_value *members = wire_parse_written(arena, &packed, fault);
    bool is_read = members && read_or_begin(&text, path, fault);
    bool is_edited = is_read && set_named(&text, key, type, value, members, fault);
    if (is_read && !is_edited) fault_prefix(fault, "%s", path);
    bool saved = is_edited && replace_file(path, &text, fault);
    wire_writer_free(&packed);
    wire_writer_free(&text);
    wire_arena_free(arena);
    return saved;
}
