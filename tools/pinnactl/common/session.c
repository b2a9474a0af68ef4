#include "common/session.h"

#include <signal.h>

#include "common/document.h"
#include "common/output.h"
#include "platform/process.h"

#define CONNECT_SECONDS 10.0
#define DEFAULT_SCENE "default"
#define PRIVATE_PREFIX "private-"
enum { LEASES = 256, BUFFER_BYTES = 16 << 20, OFFLINE_FLAGS_MAX = 32 };

static bool connect_with(struct session *session, pinna_connect_options *options) {
    if (session->client) return true;
    options->address = session->server;
    options->name = "pinnactl";
    options->leases = LEASES;
    options->buffer_bytes = BUFFER_BYTES;
    pinna_error error;
    session->client = pinna_connect(options, CONNECT_SECONDS, &error);
    if (!session->client) return session_check(error.code, &error);
    pinna_get_info(session->client, &session->info);
    return true;
}

/* Joining a missing scene creates it, which would hide a typo, or that the scene's game has gone.
 */
static bool needs_check(const char *scene, enum reach reach) {
    if (!scene || strcmp(scene, DEFAULT_SCENE) == 0) return false;
    return reach == REACH_EXISTING || strncmp(scene, PRIVATE_PREFIX, strlen(PRIVATE_PREFIX)) == 0;
}

static bool check_scene(const struct session *session) {
    struct session visit = {.server = session->server, .info = PINNA_INFO_INIT};
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start = PINNA_START_NEVER;
    struct document list = {0};
    bool is_listed = connect_with(&visit, &options) && session_fetch(&visit, "scene.list", &list),
         exists = false;
    const struct wire_value *scenes = wire_member(list.root, "scenes");
    for (size_t i = 0; i < wire_count(scenes); i++)
        exists |= strcmp(document_text(&list, wire_item(scenes, i), "name"), session->scene) == 0;
    exists &= strcmp(visit.info.scene, session->scene) != 0;
    if (is_listed && !exists)
        complain("there is no scene %s; pinnactl scenes lists them", session->scene);
    document_free(&list);
    pinna_disconnect(visit.client);
    return exists;
}

enum reach session_reach_named(const struct session *session) {
    return needs_check(session->scene, REACH_EXISTING) ? REACH_EXISTING : REACH_ANY;
}

bool session_connect(struct session *session, enum reach reach) {
    if (reach == REACH_OFFLINE) return session_connect_offline(session, NULL);
    if (!session->client && needs_check(session->scene, reach) && !check_scene(session))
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
