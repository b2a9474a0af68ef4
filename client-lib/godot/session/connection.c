#include "session/connection.h"

#include "binding/scene_tree.h"
#include "session/wire_values.h"

#define CONNECT_SECONDS 5.0
#define REQUEST_SECONDS 10.0

/* FileAccess.UnixPermissionFlags: 0755. */
enum { RUNNABLE = 0755, OWNER_CAN_RUN = 0100 };

static pinna_client *client;
static bool was_tried;
static unsigned epoch;
static struct owner *owners;

void report(GDObjectInstanceID node, const char *message) {
    variant *object = of_id(node);
    const char *who = "Pinna";
    if (as_bool(object))
        who = as_text(
            CALL(object, as_bool(CALL(object, "is_inside_tree")) ? "get_path" : "get_name"));
    godot.print_error(formatted("%s: %s", who, message), "Pinna", "addons/pinna", 0, false);
}

static void warn_of_silence(const char *cause) {
    godot.print_warning(formatted("Pinna: the game runs on in silence: %s", cause), "Pinna",
                        "addons/pinna", 0, false);
}

/* Godot's own unzipper, and some version control systems, drop a program's permission to run. */
static void let_daemon_run(void) {
    variant *classes = singleton("ClassDB"), *files = of_name("FileAccess");
    variant *library = construct(TYPE(STRING), NULL);
    godot.get_library_path(godot.library, native_of(library));
    variant *path = CALL(CALL(library, "get_base_dir"), "path_join", of_text("pinnad"));
    if (as_bool(CALL(classes, "class_call_static", files, of_name("file_exists"), path)) &&
        !(as_int(CALL(classes, "class_call_static", files, of_name("get_unix_permissions"), path)) &
          OWNER_CAN_RUN))
        CALL(classes, "class_call_static", files, of_name("set_unix_permissions"), path,
             of_int(RUNNABLE));
}

/* Each player turns Doppler on or off for itself. */
static void set_up_scene(void) {
    epoch++;
    pinna_scene_set_doppler(client, 1);
}

pinna_client *connection(void) {
    if (was_tried) return client;
    was_tried = true;
    let_daemon_run();
    variant *name =
        CALL(singleton("ProjectSettings"), "get_setting", of_text("application/config/name"));
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    if (as_bool(name)) options.name = as_text(CALL(name, "left", of_int(15)));
    pinna_error error;
    client = pinna_connect(&options, CONNECT_SECONDS, &error);
    if (client)
        set_up_scene();
    else
        warn_of_silence(error.message);
    return client;
}

bool connection_was_tried(void) {
    return was_tried;
}

bool connection_is_up(void) {
    return connection() && epoch % 2;
}

unsigned connection_epoch(void) {
    return epoch;
}

void connection_end(void) {
    pinna_disconnect(client);
    client = NULL;
    was_tried = true;
}

void owner_set_handle(struct owner *owner, uint64_t handle) {
    if (owner->handle) HASH_DELETE(hh, owners, owner);
    owner->handle = handle;
    if (handle) HASH_ADD(hh, owners, handle, sizeof handle, owner);
}

/* NULL, once the cause is reported, if the values cannot be sent. */
static pinna_params *checked_params(const char *method, variant *values) {
    const char *refusal;
    pinna_params *params = params_of(values, &refusal);
    if (!refusal) return params;
    report(0, formatted("%s: %s", method, refusal));
    pinna_params_free(params);
    return NULL;
}

bool connection_notify(const char *method, variant *values) {
    pinna_params *params = connection_is_up() ? checked_params(method, values) : NULL;
    bool is_sent = params && pinna_notify(client, method, params) == PINNA_OK;
    pinna_params_free(params);
    return is_sent;
}

void connection_notify_about(const struct owner *owner, const char *method, variant *params) {
    if (!owner->handle) return;
    if (!params) params = construct(TYPE(DICTIONARY), NULL);
    set(params, "handle", of_int((int64_t)owner->handle));
    connection_notify(method, params);
}

uint64_t connection_create(struct owner *owner, const char *method, variant *params) {
    uint64_t handle = pinna_take_handle(connection());
    set(params, "handle", of_int((int64_t)handle));
    if (!handle || !connection_notify(method, params)) handle = 0;
    if (owner) owner_set_handle(owner, handle);
    return handle;
}

variant *connection_request(const char *method, variant *values) {
    pinna_params *params = connection_is_up() ? checked_params(method, values) : NULL;
    if (!params) return of_null();
    pinna_reply *reply;
    pinna_error error;
    pinna_status status = pinna_call(client, method, params, &reply, REQUEST_SECONDS, &error);
    if (status != PINNA_OK && status != PINNA_DISCONNECTED) report(0, error.message);
    variant *result = status == PINNA_OK ? of_reply(reply) : of_null();
    pinna_reply_free(reply);
    pinna_params_free(params);
    return status == PINNA_OK && !as_bool(result) ? construct(TYPE(DICTIONARY), NULL) : result;
}

static void lose_everything(const pinna_event *event) {
    epoch++;
    warn_of_silence(formatted("%s; its sound comes back with the daemon", event->text));
    while (owners) {
        struct owner *owner = owners;
        owner_set_handle(owner, 0);
        if (owner->on_event) owner->on_event(owner, event);
    }
}

void connection_take_events(void (*on_event)(const pinna_event *, const pinna_reply *details)) {
    pinna_event event = PINNA_EVENT_INIT;
    pinna_reply *details;
    while (pinna_wait_event(client, &event, &details, 0)) {
        SCOPE;
        struct owner *owner;
        HASH_FIND(hh, owners, &event.handle, sizeof event.handle, owner);
        if (event.type == PINNA_EVENT_DISCONNECTED) lose_everything(&event);
        if (event.type == PINNA_EVENT_RECONNECTED) set_up_scene();
        /* A voice may end in the daemon while a change to it is on its way. */
        if (event.type == PINNA_EVENT_ERROR && event.code != PINNA_STALE_HANDLE)
            report(owner ? owner->node : 0, event.text);
        if (owner && owner->on_event) owner->on_event(owner, &event);
        on_event(&event, details);
        pinna_reply_free(details);
    }
}
