#include <errno.h>
#include <stdlib.h>

#include "common/command.h"
#include "common/loading.h"
#include "common/output.h"
#include "platform/files.h"
#include "protocol/bank.h"
#include "protocol/json.h"

struct check {
    struct session *session;
    const char *path;
    bool json;
    struct wire_writer messages; /* for --json */
    int faults;

    /* A piped bank has no folder. Its sounds are looked for from the working one, and may be in a
     * pack. */
    bool is_piped;
    struct wire_writer piped;
    struct wire_writer paths, sounds; /* arrays of char * and of pinna_sound, to load it with */
    pinna_sound stand_in;
    int absent_sounds;
};

static void report(void *context, const struct fault *fault) {
    struct check *check = context;
    check->faults++;
    if (check->json)
        wire_put_clean_text(&check->messages, fault->message);
    else
        complain("%s: %s", check->path, fault->message);
}

static int open_file(const char *path, struct fault *fault) {
    struct os_file_status status;
    int descriptor = os_open(path, OS_READ);
    if (descriptor < 0 || !os_file_status(descriptor, &status))
        fault_from_errno(fault, errno, "cannot open it");
    else if (status.kind != OS_FILE_REGULAR)
        fault_format(fault, FAULT_BAD_FILE, "not a regular file");
    else if (!status.size)
        fault_format(fault, FAULT_BAD_FILE, "the file is empty");
    else
        return descriptor;
    os_close(&descriptor);
    return -1;
}

static void give_sound(struct check *check, const char *path, pinna_sound sound) {
    char *copy = strdup(path);
    wire_put_raw(&check->paths, &copy, sizeof copy);
    wire_put_raw(&check->sounds, &sound, sizeof sound);
}

static void check_contents(struct check *check, const struct bank_sound *sound) {
    if (!check->session->client) return;
    pinna_client *client = check->session->client;
    pinna_sound_options options = PINNA_SOUND_OPTIONS_INIT;
    options.stream = sound->stream;
    options.ambisonic = (int32_t)sound->ambisonic;
    pinna_sound loaded = pinna_sound_load(client, sound->path, &options);
    pinna_error error;
    if (pinna_sound_wait(client, loaded, NULL, SESSION_TIMEOUT, &error) == PINNA_OK) {
        if (check->is_piped)
            give_sound(check, sound->path, loaded);
        else
            pinna_sound_free(client, loaded);
        return;
    }
    struct fault fault;
    fault_format(&fault, FAULT_BAD_FILE, "%s: %s", sound->where, error.message);
    report(check, &fault);
}

static void check_sound(void *check, const struct bank_sound *sound) {
    struct fault fault;
    int descriptor = open_file(sound->path, &fault);
    if (descriptor >= 0) {
        os_close(&descriptor);
        check_contents(check, sound);
        return;
    }
    fault_prefix(&fault, "%s: %s", sound->where, sound->path);
    report(check, &fault);
}

static void check_sound_if_present(void *context, const struct bank_sound *sound) {
    struct check *check = context;
    if (os_path_exists(sound->path)) {
        check_sound(check, sound);
        return;
    }
    check->absent_sounds++;
    give_sound(check, sound->path, check->stand_in);
}

static bool is_standard_bus(void *context, const char *name) {
    (void)context;
    return !strcmp(name, "music") || !strcmp(name, "effects") || !strcmp(name, "dialogue");
}

static bool is_standard_cue(void *context, const char *name) {
    (void)context, (void)name;
    return false;
}

static void check_names(struct check *check, const struct wire_bank *bank) {
    bank_check_names(bank, &(struct bank_outside){is_standard_bus, is_standard_cue, NULL}, report,
                     check);
}

static bool connect_privately(struct check *check) {
    if (session_connect(check->session, REACH_OFFLINE)) return true;
    complain("%s: so its sounds are looked for, but not decoded", check->path);
    return false;
}

/* Only a daemon knows all that a bank must meet, such as its limits, so bank.load has the last
 * word. It stops at the first fault, which is given here without the bank's path. */
static bool try_loading(struct check *check, struct fault *fault) {
    *fault = (struct fault){0};
    if (!connect_privately(check)) return false;
    pinna_error error;
    if (pinna_bank_load(check->session->client, check->path, 0, SESSION_TIMEOUT, &error) ==
        PINNA_OK)
        return true;
    const char *named = strstr(error.message, check->path);
    const char *cause = named ? named + strlen(check->path) : error.message;
    fault_format(fault, FAULT_BAD_FILE, "%s", cause + strspn(cause, ": "));
    return false;
}

static void check_saved_bank(struct check *check, struct wire_arena *arena,
                             struct wire_bank *bank) {
    struct fault fault;
    int descriptor = open_file(check->path, &fault);
    if (descriptor < 0) {
        report(check, &fault);
        return;
    }
    bank_read(descriptor, arena, bank, report, check);
    if (try_loading(check, &fault)) return;
    check_names(check, bank);
    bank_each_sound(bank, check->path, check_sound, check);
    if (fault.code && !check->faults) report(check, &fault);
}

static void load_piped_bank(struct check *check) {
    struct fault fault;
    pinna_error error;
    if (check->paths.failed || check->sounds.failed)
        (void)fail_no_memory(&fault);
    else if (pinna_bank_load_memory(check->session->client, "input", check->piped.data,
                                    check->piped.size, (const char *const *)check->paths.data,
                                    (const pinna_sound *)check->sounds.data,
                                    (uint32_t)(check->sounds.size / sizeof(pinna_sound)),
                                    SESSION_TIMEOUT, &error) != PINNA_OK)
        fault_format(&fault, FAULT_BAD_FILE, "%s", error.message);
    else
        return;
    report(check, &fault);
}

static void check_piped_bank(struct check *check, struct wire_arena *arena,
                             struct wire_bank *bank) {
    struct fault fault;
    if (read_input(own_descriptor(check->path), &check->piped, &fault)) {
        bank_parse(check->piped.data, check->piped.size, arena, bank, report, check);
        check_names(check, bank);
        bool has_daemon = connect_privately(check);
        check->stand_in = pinna_sound_load_tone(check->session->client, 440, 1, NULL);
        bank_each_sound(bank, "", check_sound_if_present, check);
        if (has_daemon && !check->faults) load_piped_bank(check);
    } else {
        report(check, &fault);
    }
    for (size_t i = 0; i < check->paths.size / sizeof(char *); i++)
        free(((char **)check->paths.data)[i]);
    wire_writer_free(&check->paths);
    wire_writer_free(&check->sounds);
    wire_writer_free(&check->piped);
}

static void check_bank(struct check *check, struct wire_arena *arena) {
    struct wire_bank bank = wire_bank_defaults;
    check->is_piped = own_descriptor(check->path) >= 0;
    (check->is_piped ? check_piped_bank : check_saved_bank)(check, arena, &bank);
    /* The next bank gets a daemon of its own, without this one's buses and cues. */
    pinna_disconnect(check->session->client);
    check->session->client = NULL;
    if (check->faults || check->json) return;
    say("%s: no faults; buses %zu, cues %zu, contact rules %zu, snapshots %zu", check->path,
        bank.buses.count, bank.cues.count, bank.contacts.count, bank.snapshots.count);
    if (check->absent_sounds)
        say("%s: sounds that are not in the working folder, and so were not checked: %d",
            check->path, check->absent_sounds);
}

static void print_json(const struct check *check, struct wire_arena *arena) {
    struct wire_writer writer = {.failed = check->messages.failed};
    wire_put_map(&writer, 2);
    wire_put_text(&writer, "path");
    wire_put_clean_text(&writer, check->path);
    wire_put_text(&writer, "faults");
    wire_put_array(&writer, check->faults);
    if (check->faults) wire_put_raw(&writer, check->messages.data, check->messages.size);
    struct fault fault;
    const struct wire_value *value = wire_parse_written(arena, &writer, &fault);
    if (value)
        wire_json_write(stdout, value, false);
    else
        complain("%s", fault.message);
    wire_writer_free(&writer);
}

static bool check_file(struct session *session, const char *path) {
    struct wire_arena *arena = wire_arena_create();
    if (!arena) {
        complain("out of memory");
        return false;
    }
    struct check check = {.session = session, .path = path, .json = session->json};
    check_bank(&check, arena);
    if (check.json) print_json(&check, arena);
    wire_writer_free(&check.messages);
    wire_arena_free(arena);
    return !check.faults;
}

static int run(struct session *session, const struct arguments *arguments) {
    bool all_right = true;
    for (int index = 0; index < arguments->count; index++)
        all_right &= check_file(session, arguments->words[index]);
    return all_right ? EXIT_DONE : EXIT_FAILED;
}

const struct command bank_check_command = {
    .name = "bank check",
    .usage = "FILE...",
    .summary = "report every fault in a bank, and where it is",
    .details =
        "No daemon need be running. It checks every key and value, that each bus and cue "
        "which the bank names is in it, and that it and each sound load, in a private daemon "
        "with no sound card. The exit status is 1 if there is a fault. With - for FILE it reads "
        "the bank from a pipe, and checks those of its sounds that are in the working folder.\n"
        " pinnactl bank check sounds/level1.json",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .run = run,
};
