#include "common/session.h"

#include <signal.h>
#include <stdio.h>

#include "common/document.h"
#include "common/output.h"
#include "platform/process.h"

#define CONNECT_SECONDS 10.0
#define DEFAULT_SCENE "default"
#define PRIVATE_PREFIX "private-"
enum { LEASES = 256, BUFFER_BYTES = 16 << 20, OFFLINE_FLAGS_MAX = 32 };

static bool try_connecting(struct session *session, pinna_connect_options *options,
                           pinna_error *error) {
    options->address = session->server;
    options->name = "pinnactl";
    options->leases = LEASES;
    options->buffer_bytes = BUFFER_BYTES;
    session->client = pinna_connect(options, CONNECT_SECONDS, error);
    if (session->client) pinna_get_info(session->client, &session->info);
    return session->client != NULL;
}

static bool connect_with(struct session *session, pinna_connect_options *options) {
    pinna_error error;
    return session->client || try_connecting(session, options, &error) ||
           session_check(error.code, &error);
}

static bool is_named(const char *scene) {
    return scene && strcmp(scene, DEFAULT_SCENE) != 0;
}

/* Joining a missing scene creates it, which would hide a typo, or that the scene's game has gone.
 */
static bool needs_check(const char *scene, enum reach reach) {
    if (!is_named(scene)) return false;
    return reach == REACH_EXISTING || strncmp(scene, PRIVATE_PREFIX, strlen(PRIVATE_PREFIX)) == 0;
}

/* A game is known by the name in its `hello`, with or without an ending such as ".py". */
static bool has_game(const struct wire_value *scene, const char *game) {
    const struct wire_value *clients = wire_member(scene, "clients");
    size_t length = strlen(game);
    for (size_t i = 0; i < wire_count(clients); i++) {
        struct wire_bytes name = wire_data(wire_item(clients, i));
        if (name.size >= length && memcmp(name.data, game, length) == 0 &&
            (name.size == length || ((const char *)name.data)[length] == '.'))
            return true;
    }
    return false;
}

/* Counts the scenes that `session->scene` can mean: that of its name, else those of its game. */
static int match_scenes(struct session *session, const struct document *list, const char *own) {
    const struct wire_value *scenes = wire_member(list->root, "scenes");
    int count = 0;
    for (size_t i = 0; i < wire_count(scenes); i++) {
        const char *name = document_text(list, wire_item(scenes, i), "name");
        if (strcmp(name, own) == 0) continue;
        if (strcmp(name, session->scene) == 0) return 1;
        if (!has_game(wire_item(scenes, i), session->scene)) continue;
        snprintf(session->games_scene, sizeof session->games_scene, "%s", name);
        count++;
    }
    if (count == 1) session->scene = session->games_scene;
    return count;
}

/* Looks from a scene of its own, before the session joins one. */
static bool find_scene(struct session *session, bool must_exist) {
    struct session visit = {.server = session->server, .info = PINNA_INFO_INIT};
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start = PINNA_START_NEVER;
    pinna_error error;
    if (!try_connecting(&visit, &options, &error))
        return !must_exist || session_check(error.code, &error);
    struct document list;
    bool is_listed = session_fetch(&visit, "scene.list", &list);
    int count = match_scenes(session, &list, visit.info.scene);
    document_free(&list);
    pinna_disconnect(visit.client);
    if (count > 1)
        complain("%d scenes have a game named %s; pinnactl scenes gives their own names", count,
                 session->scene);
    if (is_listed && !count && must_exist)
        complain("there is no scene %s, nor a game of that name; pinnactl scenes lists them",
                 session->scene);
    return is_listed && (count == 1 || (!count && !must_exist));
}

enum reach session_reach_named(const struct session *session) {
    return is_named(session->scene) ? REACH_EXISTING : REACH_ANY;
}

bool session_connect(struct session *session, enum reach reach) {
    if (reach == REACH_OFFLINE) return session_connect_offline(session, NULL);
    if (!session->client && is_named(session->scene) &&
        !find_scene(session, needs_check(session->scene, reach)))
        return false;
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start =
        reach == REACH_EXISTING || reach == REACH_RUNNING ? PINNA_START_NEVER : PINNA_START_SHARED;
    options.scene = session->scene || reach == REACH_OWN_SCENE ? session->scene : DEFAULT_SCENE;
    return connect_with(session, &options);
}

bool session_connect_offline(struct session *session, const char *const *flags) {
    const char *all[OFFLINE_FLAGS_MAX + 1] = {"--clock", "manual"};
    for (int count = 2; flags && *flags && count < OFFLINE_FLAGS_MAX; count++)
        all[count] = *flags++;
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start = PINNA_START_PRIVATE;
    options.scene = session->scene;
    options.daemon_arguments = all;
    return connect_with(session, &options);
}

bool session_check(pinna_status status, const pinna_error *error) {
    if (status != PINNA_OK) complain("%s (%s)", error->message, pinna_status_name(status));
    return status == PINNA_OK;
}

bool session_call(struct session *session, const char *method, pinna_params *params,
                  pinna_reply **reply) {
    pinna_error error;
    pinna_status status =
        pinna_call(session->client, method, params, reply, SESSION_TIMEOUT, &error);
    pinna_params_free(params);
    return session_check(status, &error);
}

bool session_fetch(struct session *session, const char *method, struct document *document) {
    *document = (struct document){0};
    pinna_reply *reply;
    if (!session_call(session, method, NULL, &reply)) return false;
    *document = document_copy(reply);
    pinna_reply_free(reply);
    return true;
}

bool session_call_and_print(struct session *session, const char *method, pinna_params *params) {
    pinna_reply *reply;
    if (!session_call(session, method, params, &reply)) return false;
    print_reply(session, reply);
    pinna_reply_free(reply);
    return true;
}

bool session_check_event(const pinna_event *event) {
    bool is_failure = event->type == PINNA_EVENT_ERROR || event->type == PINNA_EVENT_DISCONNECTED;
    if (is_failure) complain("%s (%s)", event->text, pinna_status_name(event->code));
    return !is_failure;
}

bool session_settle(struct session *session) {
    bool is_well = session_call(session, "sync", NULL, NULL);
    pinna_event event = PINNA_EVENT_INIT;
    while (is_well && pinna_poll_event(session->client, &event))
        is_well = session_check_event(&event);
    return is_well;
}

static volatile sig_atomic_t has_been_interrupted;

static void note_interrupt(int number) {
    (void)number;
    has_been_interrupted = 1;
}

void interrupt_catch(void) {
    /* Only once, so that a second Ctrl-C ends a pinnactl whose daemon does not answer. */
    os_catch_signal(OS_SIGNAL_INTERRUPT, note_interrupt, true);
    os_catch_signal(OS_SIGNAL_TERMINATE, note_interrupt, true);
    os_catch_signal(OS_SIGNAL_HANG_UP, note_interrupt, true);
}

bool interrupted(void) {
    return has_been_interrupted;
}
