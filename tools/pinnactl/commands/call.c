/* The commands that are one call each: call, set, stop, group free and why. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/command.h"
#include "common/document.h"
#include "common/output.h"
#include "common/pairs.h"

/* Unless `key` is NULL, `subject` is its value, and says what the call is about. */
static int call_with(struct session *session, enum reach reach, const char *method, const char *key,
                     const char *subject, char **words, int count) {
    if (key && strcmp(key, "handle") == 0 && !parse_handle(subject, &(uint64_t){0}))
        return EXIT_USAGE;
    pinna_params *params = pairs_to_params_for(session->server, method, key, subject, words, count);
    if (!params) return EXIT_USAGE;
    if (session_connect(session, reach))
        return session_call_and_print(session, method, params) ? EXIT_DONE : EXIT_FAILED;
    pinna_params_free(params);
    return EXIT_FAILED;
}

static int run_call(struct session *session, const struct arguments *arguments) {
    const char *method = arguments->words[0];
    /* A new daemon has no handles, and nobody means to ask after it or to end it. */
    bool needs_old = !strcmp(method, "stats") || !strcmp(method, "shutdown");
    for (int i = 1; i < arguments->count; i++)
        needs_old |= !strncmp(arguments->words[i], "handle=", strlen("handle="));
    return call_with(session, needs_old ? REACH_RUNNING : REACH_ANY, method, NULL, NULL,
                     arguments->words + 1, arguments->count - 1);
}

const struct command call_command = {
    .name = "call",
    .usage = "METHOD [KEY=VALUE...]",
    .summary = "call any method, and print its result",
    .details =
        "pinnactl help methods lists them, and pinnactl help METHOD gives the keys of one. A "
        "nested key has dots, a list or a map can be JSON, bytes are @FILE, and nil is the "
        "default. What a call makes ends with pinnactl, unless it has detach=true.\n"
        " pinnactl call bus.create name=birds parent=effects\n"
        " pinnactl call scene.set reverb.preset=cave reverb.wet=0.3\n"
        " pinnactl --json call stats",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .run = run_call,
};

static int run_set(struct session *session, const struct arguments *arguments) {
    const char *target = arguments->words[0];
    if (strcmp(target, "bus") == 0) {
        if (arguments->count > 2 && !strchr(arguments->words[1], '='))
            return call_with(session, session_reach_named(session), "bus.set", "name",
                             arguments->words[1], arguments->words + 2, arguments->count - 2);
        complain("set bus takes the bus's name, and then KEY=VALUE");
        return EXIT_USAGE;
    }
    const char *method = strcmp(target, "scene") == 0      ? "scene.set"
                         : strcmp(target, "listener") == 0 ? "listener.set"
                                                           : NULL;
    return call_with(session, method ? session_reach_named(session) : REACH_EXISTING,
                     method ? method : "voice.set", method ? NULL : "handle", target,
                     arguments->words + 1, arguments->count - 1);
}

const struct command set_command = {
    .name = "set",
    .usage = "HANDLE KEY=VALUE...",
    .summary = "change a voice, a bus, the scene or the listener",
    .details = "In place of HANDLE, bus NAME, scene or listener changes that, with the keys of "
               "bus.set, scene.set or listener.set.\n"
               " pinnactl set \"$v\" volume=0.3 fade=2\n"
               " pinnactl set bus music volume=0.4 fade=1\n"
               " pinnactl set scene spatial=hrtf",
    .method = "voice.set",
    .min_words = 2,
    .max_words = ANY_NUMBER,
    .run = run_set,
};

static int run_stop(struct session *session, const struct arguments *arguments) {
    char **words = arguments->words;
    int handles = 0, status = EXIT_DONE;
    while (handles < arguments->count && !strchr(words[handles], '=')) handles++;
    if ((handles == 0) != (arguments_option(arguments, "all") != NULL)) {
        complain("stop takes the handles of voices, or else --all");
        return EXIT_USAGE;
    }
    if (!handles)
        return call_with(session, REACH_EXISTING, "voice.stop_all", NULL, NULL, words,
                         arguments->count);
    for (int i = 0; i < handles; i++)
        if (!parse_handle(words[i], &(uint64_t){0})) return EXIT_USAGE;
    for (int i = 0; i < handles && status != EXIT_USAGE && (!i || session->client); i++) {
        int one = call_with(session, REACH_EXISTING, "voice.stop", "handle", words[i],
                            words + handles, arguments->count - handles);
        if (one != EXIT_DONE) status = one;
    }
    return status;
}

const struct command stop_command = {
    .name = "stop",
    .usage = "HANDLE... [KEY=VALUE...]",
    .summary = "stop voices",
    .details = " pinnactl stop \"$v\" fade=1\n"
               " pinnactl stop --all bus=music\n"
               " pinnactl stop --all queue=menu",
    .method = "voice.stop",
    .options = {{"all", NULL,
                 "every voice of the scene, or those of a bus, tag, emitter or queue"}},
    .max_words = ANY_NUMBER,
    .run = run_stop,
};

/* Finds the newest voice whose tag, cue or file is `name`. */
static bool find_voice(struct session *session, const char *name, uint64_t *handle) {
    static const char *const keys[] = {"tag", "cue", "file"};
    struct document list;
    if (!session_connect(session, REACH_EXISTING) || !session_fetch(session, "voice.list", &list))
        return false;
    const struct wire_value *voices = wire_member(list.root, "voices");
    *handle = 0;
    for (size_t i = 0; *name && i < wire_count(voices); i++)
        for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
            if (wire_bytes_equal(wire_data(wire_member(wire_item(voices, i), keys[k])), name))
                *handle = (uint64_t)wire_integer(wire_member(wire_item(voices, i), "handle"));
    document_free(&list);
    if (!*handle) complain("no voice in scene %s is called \"%s\"", session->info.scene, name);
    return *handle != 0;
}

static int run_group_free(struct session *session, const struct arguments *arguments) {
    return call_with(session, REACH_EXISTING, "group.free", "name", arguments->words[0],
                     arguments->words + 1, arguments->count - 1);
}

const struct command group_free_command = {
    .name = "group free",
    .usage = "NAME [KEY=VALUE...]",
    .summary = "end all that was detached in a group",
    .details = " pinnactl play --detach rain.ogg loop=true group=storm\n"
               " pinnactl group free storm fade=2",
    .method = "group.free",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .run = run_group_free,
};

static int run_why(struct session *session, const struct arguments *arguments) {
    const char *word = arguments->words[0];
    pinna_voice voice;
    if (word[strspn(word, "0123456789")]) {
        if (!find_voice(session, word, &voice.id)) return EXIT_FAILED;
    } else if (!parse_handle(word, &voice.id)) {
        return EXIT_USAGE;
    }
    char handle[24];
    snprintf(handle, sizeof handle, "%" PRIu64, voice.id);
    if (session->json)
        return call_with(session, REACH_EXISTING, "voice.explain", "handle", handle, NULL, 0);
    char text[8192];
    pinna_error error;
    if (!session_connect(session, REACH_EXISTING) ||
        !session_check(
            pinna_voice_explain(session->client, voice, text, sizeof text, SESSION_TIMEOUT, &error),
            &error))
        return EXIT_FAILED;
    for (const char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) say("%s", line);
    return EXIT_DONE;
}

const struct command why_command = {
    .name = "why",
    .usage = "HANDLE|NAME",
    .summary = "say why a voice is as loud or as silent as it is",
    .details = "NAME is a tag, a cue or a file, and means the newest such voice. For a voice of a "
               "game, find its scene with pinnactl scenes, and list that with "
               "pinnactl --scene NAME voices. With --json it also gives each stage in dB.\n"
               " pinnactl why \"$v\"",
    .min_words = 1,
    .max_words = 1,
    .run = run_why,
};
