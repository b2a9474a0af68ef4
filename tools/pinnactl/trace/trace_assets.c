#include "trace/trace_assets.h"

#include <errno.h>
#include <stdlib.h>

#include "platform/files.h"
#include "protocol/amb_name.h"
#include "protocol/json.h"
#include "protocol/text_file.h"

enum { FILE_BYTES_MAX = (1 << 30) - 4096 }; /* what the largest message can hold */

/* Writes the file's bytes, or else its path. */
static bool put_file(struct wire_writer *out, const char *path, struct fault *fault) {
    struct wire_writer bytes = {0};
    bool is_read = text_file_read(&bytes, path, FILE_BYTES_MAX, fault);
    if (is_read)
        wire_put_bin(out, bytes.data, bytes.size);
    else
        wire_put_text(out, path);
    wire_writer_free(&bytes);
    return is_read;
}

static char *copy_path(char path[OS_PATH_SIZE], const struct wire_value *value) {
    snprintf(path, OS_PATH_SIZE, "%.*s", (int)wire_data(value).size,
             (const char *)wire_data(value).data);
    return path;
}

bool trace_assets_pack_sound(struct wire_writer *out, const struct wire_value *params,
                             struct fault *fault) {
    char path[OS_PATH_SIZE];
    struct wire_writer bytes = {0};
    if (!text_file_read_range(&bytes, copy_path(path, wire_member(params, "path")),
                              wire_integer(wire_member(params, "byte_offset")),
                              wire_integer(wire_member(params, "byte_length")), FILE_BYTES_MAX,
                              fault)) {
        wire_put_value(out, params);
        wire_writer_free(&bytes);
        return false;
    }
    size_t start = wire_begin_map(out);
    uint16_t count = 1;
    wire_put_text(out, "data");
    wire_put_bin(out, bytes.data, bytes.size);
    wire_writer_free(&bytes);
    struct wire_bytes asked = wire_data(wire_member(params, "ambisonic"));
    bool goes_by_name = has_amb_name(path) && (!asked.size || wire_bytes_equal(asked, "auto"));
    if (goes_by_name) {
        wire_put_text(out, "ambisonic");
        wire_put_text(out, "fuma");
        count++;
    }
    for (size_t i = 0; i < wire_count(params); i++) {
        struct wire_bytes key = wire_data(wire_key(params, i));
        if (wire_kind(wire_item(params, i)) == WIRE_NIL || wire_bytes_equal(key, "path") ||
            wire_bytes_equal(key, "byte_offset") || wire_bytes_equal(key, "byte_length") ||
            (goes_by_name && wire_bytes_equal(key, "ambisonic")))
            continue;
        wire_put_value(out, wire_key(params, i));
        wire_put_value(out, wire_item(params, i));
        count++;
    }
    wire_end_map(out, start, count);
    return true;
}

/* Copies a bank, with `put_sound` for each item of a list called "sounds", and for an effect's
 * "sound". */
struct bank_copy {
    struct wire_writer *out;
    void (*put_sound)(struct bank_copy *copy, const struct wire_value *sound);
    const char *bank_path;
    struct trace_assets *assets;
    struct fault *fault;
    bool has_failed;
};

static void copy_bank(struct bank_copy *copy, const struct wire_value *value, bool holds_sounds) {
    bool is_map = wire_kind(value) == WIRE_MAP;
    if (!is_map && wire_kind(value) != WIRE_ARRAY) {
        wire_put_value(copy->out, value);
        return;
    }
    (is_map ? wire_put_map : wire_put_array)(copy->out, wire_count(value));
    for (size_t i = 0; i < wire_count(value); i++) {
        if (is_map) wire_put_value(copy->out, wire_key(value, i));
        bool is_response = wire_kind(wire_member(value, "type")) == WIRE_STR &&
                           wire_bytes_equal(wire_data(wire_key(value, i)), "sound") &&
                           wire_kind(wire_item(value, i)) != WIRE_NIL;
        if (is_map ? is_response : holds_sounds)
            copy->put_sound(copy, wire_item(value, i));
        else
            copy_bank(copy, wire_item(value, i),
                      wire_bytes_equal(wire_data(wire_key(value, i)), "sounds"));
    }
}

static void pack_sound(struct bank_copy *copy, const struct wire_value *sound) {
    char name[OS_PATH_SIZE], path[2 * OS_PATH_SIZE];
    for (char *at = copy_path(name, sound); (at = strchr(at, '\\'));) *at = '/';
    const char *bank = copy->bank_path;
    int folder = os_path_is_absolute(name) ? 0 : (int)(os_path_name(bank) - bank);
    snprintf(path, sizeof path, "%.*s%s", folder, bank, name);
    if (has_amb_name(name)) { /* the name's ending counts, so the bytes go under it */
        wire_put_map(copy->out, 1);
        wire_put_text(copy->out, "amb");
    }
    copy->has_failed |= !put_file(copy->out, path, copy->fault);
}

bool trace_assets_pack_bank(struct wire_writer *out, const struct wire_value *params,
                            struct fault *fault) {
    char path[OS_PATH_SIZE];
    copy_path(path, wire_member(params, "path"));
    struct wire_arena *arena = wire_arena_create();
    const struct wire_value *bank = arena ? wire_json_read_file(arena, path, fault) : NULL;
    if (!arena) (void)fail_no_memory(fault);
    wire_put_map(out, 2);
    wire_put_text(out, "path");
    wire_put_text(out, path);
    wire_put_text(out, "bank");
    struct bank_copy copy = {out, pack_sound, .bank_path = path, .fault = fault,
                             .has_failed = !bank};
    copy_bank(&copy, bank, false);
    wire_arena_free(arena);
    return !copy.has_failed;
}

static bool finish_file(FILE *file, bool is_written, const char *path, struct fault *fault) {
    if (file && fclose(file) == 0 && is_written) return true;
    fault_from_errno(fault, errno, path);
    return false;
}

/* The files are numbered here, so that a trace has no say in where they go. */
static void unpack_sound(struct bank_copy *copy, const struct wire_value *sound) {
    const struct wire_value *amb = wire_member(sound, "amb");
    if (amb) sound = amb;
    if (wire_kind(sound) != WIRE_BIN) {
        wire_put_value(copy->out, sound);
        return;
    }
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/sound-%u%s", copy->assets->folder, copy->assets->sounds++,
             amb ? ".amb" : "");
    wire_put_text(copy->out, os_path_name(path));
    struct wire_bytes bytes = wire_data(sound);
    FILE *file = os_fopen(path, "w");
    copy->has_failed |= !finish_file(
        file, file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size, path, copy->fault);
}

static bool make_folder(struct trace_assets *assets, struct fault *fault) {
    if (*assets->folder) return true;
    snprintf(assets->folder, sizeof assets->folder, "%s/pinna-replay-XXXXXX",
             os_temporary_folder());
    if (os_folder_create_unique(assets->folder)) return true;
    fault_from_errno(fault, errno, assets->folder);
    *assets->folder = '\0';
    return false;
}

bool trace_assets_unpack_bank(struct trace_assets *assets, const struct wire_value *params,
                              char path[OS_PATH_SIZE], struct fault *fault) {
    if (!make_folder(assets, fault)) return false;
    unsigned long long hash = 0;
    for (const char *at = copy_path(path, wire_member(params, "path")); *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3u;
    snprintf(path, OS_PATH_SIZE, "%s/bank-%llx.json", assets->folder, hash);
    if (wire_kind(wire_member(params, "bank")) != WIRE_MAP) return true;

    struct wire_writer out = {0};
    struct bank_copy copy = {&out, unpack_sound, .assets = assets, .fault = fault};
    copy_bank(&copy, wire_member(params, "bank"), false);
    struct wire_arena *arena = wire_arena_create();
    const struct wire_value *bank = arena ? wire_parse_written(arena, &out, fault) : NULL;
    FILE *file = os_fopen(path, "w");
    bool is_written =
        finish_file(file, file && bank && wire_json_write(file, bank, false), path, fault);
    wire_arena_free(arena);
    wire_writer_free(&out);
    return is_written && !copy.has_failed;
}

void trace_assets_remove(struct trace_assets *assets) {
    if (*assets->folder) os_folder_remove_with_files(assets->folder);
}
