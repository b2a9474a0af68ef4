#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>

#include "platform/files.h"
#include "protocol/address.h"
#include "protocol/codec.h"
#include "protocol/json.h"

static bool keep(const char **setting, const char *text, struct wire_arena *arena,
                 struct fault *fault) {
    *setting = wire_arena_text(arena, wire_bytes_of(text));
    return *setting || fail_no_memory(fault);
}

static bool find_default_config(const char **path, struct wire_arena *arena, struct fault *fault) {
    char folder[OS_PATH_SIZE], text[2 * OS_PATH_SIZE];
    if (!os_configuration_folder(folder)) return true;
    snprintf(text, sizeof text, "%s/pinna/pinnad.json", folder);
    return keep(path, text, arena, fault);
}

/* A path in the file means the same wherever the daemon was started. */
static bool anchor(const char **path, const char *config, struct wire_arena *arena,
                   struct fault *fault) {
    const char *home = os_home_folder();
    char text[2 * OS_PATH_SIZE];
    if (!*path || os_path_is_absolute(*path)) return true;
    if (home && strncmp(*path, "~/", 2) == 0)
        snprintf(text, sizeof text, "%s%s", home, *path + 1);
    else
        snprintf(text, sizeof text, "%.*s%s", (int)(os_path_name(config) - config), config, *path);
    return keep(path, text, arena, fault);
}

bool settings_decode(const struct wire_value *root, struct wire_settings *settings,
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

static bool read_config(struct wire_settings *settings, const char *path, struct wire_arena *arena,
                        struct fault *fault) {
    const struct wire_value *root = wire_json_read_file(arena, path, fault);
    if (!root) return false;
    if (!settings_decode(root, settings, arena, fault))
        return fault_prefix(fault, "%s", path), false;
    return anchor(&settings->socket, path, arena, fault) &&
           anchor(&settings->token_file, path, arena, fault) &&
           anchor(&settings->sound_root, path, arena, fault);
}

static bool resolve_socket(struct wire_settings *settings, struct wire_arena *arena,
                           struct fault *fault) {
    struct address address;
    if (!address_parse(&address, settings->socket, fault)) return false;
    if (address.is_tcp && settings->socket)
        return fail(fault, FAULT_INVALID, "socket must be a path; use --tcp for TCP");
    /* $PINNA_SERVER may point clients at another machine. */
    if (address.is_tcp && !address_of_user(&address, fault)) return false;
    return keep(&settings->socket, address.path, arena, fault);
}

static bool resolve_sound_root(struct wire_settings *settings, struct wire_arena *arena,
                               struct fault *fault) {
    char real[OS_PATH_SIZE];
    struct os_file_status status;
    if (!settings->sound_root) return true;
    if (!os_path_resolve(settings->sound_root, real) || !os_path_status(real, &status))
        fault_from_errno(fault, errno, settings->sound_root);
    else if (status.kind != OS_FILE_FOLDER)
        fault_from_errno(fault, ENOTDIR, settings->sound_root);
    else
        return keep(&settings->sound_root, real, arena, fault);
    fault_prefix(fault, "sound_root");
    return false;
}

bool settings_check(const struct wire_settings *settings, struct fault *fault) {
    struct address address;
    if (settings->block & (settings->block - 1))
        return fail(fault, FAULT_INVALID, "block must be a power of two, got %lld",
                    (long long)settings->block);
    return !settings->tcp || address_parse_tcp(&address, settings->tcp, fault);
}

bool settings_load(struct wire_settings *settings, const struct wire_settings *flags,
                   struct wire_arena *arena, struct fault *fault) {
    const char *config = flags->config;
    *settings = wire_settings_defaults;
    if (!config && !find_default_config(&config, arena, fault)) return false;
    bool wanted = flags->config || (config && os_path_exists(config));
    if (wanted && !read_config(settings, config, arena, fault)) return false;
    wire_merge(&wire_settings_type, settings, flags);
    settings->config = config;
    if (settings->tcp && !settings->token_file)
        return fail(fault, FAULT_INVALID, "--tcp needs --token-file: TCP always takes a token");
    return resolve_socket(settings, arena, fault) && resolve_sound_root(settings, arena, fault);
}
