#include "settings/config_file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/atomic_file.h"
#include "platform/files.h"
#include "protocol/codec.h"
#include "protocol/json.h"
#include "protocol/text_file.h"
#include "settings/settings.h"

bool config_decode(const struct wire_value *root, struct wire_settings *settings,
                   struct wire_arena *arena, struct fault *fault) {
    /* First, because a newer file's new keys would give a less useful message. */
    double version = wire_number(wire_member(root, "version"));
    if (version > CONFIG_VERSION)
        return fail(fault, FAULT_UNSUPPORTED, "version %g is newer than this Pinna reads (%d)",
                    version, CONFIG_VERSION);
    if (!wire_decode(&wire_settings_type, root, settings, arena, fault)) return false;
    if (settings->has.config || settings->has.exit_with_fd)
        return fail(fault, FAULT_INVALID, "%s is only a flag",
                    settings->has.config ? "config" : "exit_with_fd");
    return settings_check(settings, fault);
}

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

static bool edit(struct wire_writer *edited, const char *path, const char *key,
                 const struct wire_value *value, struct fault *fault) {
    static const char fresh[] = "{\n  \"version\": 1\n}\n";
    struct wire_writer old = {0};
    bool read = true;
    if (!os_path_exists(path))
        wire_put_raw(&old, fresh, strlen(fresh));
    else
        read = text_file_read(&old, path, WIRE_JSON_LARGEST, fault);
    bool done = read && wire_json_set_member(edited, old.data, old.size, key, value, fault);
    if (read && !done) fault_prefix(fault, "%s", path);
    wire_writer_free(&old);
    return done;
}

bool config_save_key(const char *path, const char *key, const struct wire_type *type,
                     const void *value, struct fault *fault) {
    if (!path) return fail(fault, FAULT_NOT_FOUND, "there is no $HOME for the configuration file");
    struct wire_arena *arena = wire_arena_create();
    if (!arena) return fail_no_memory(fault);
    struct wire_writer packed = {0}, edited = {0};
    wire_encode(&packed, type, value);
    const struct wire_value *parsed = wire_parse_written(arena, &packed, fault);
    bool saved =
        parsed && edit(&edited, path, key, parsed, fault) && replace_file(path, &edited, fault);
    wire_writer_free(&packed);
    wire_writer_free(&edited);
    wire_arena_free(arena);
    return saved;
}
