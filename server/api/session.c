#include "api/session.h"

#include "api/request.h"
#include "model/engine.h"
#include "model/scenes/membership.h"

bool session_open(struct session *session, struct sessions *all, bool remote) {
    *session = (struct session){.all = all, .client = client_open(&all->engine->core, remote)};
    list_init(&session->calls);
    list_init(&session->monitor.link);
    return session->client != NULL;
}

static void assign(struct call *call, struct session *session) {
    for (size_t i = 0; i < call->part_count; i++) assign(&call->parts[i], session);
    call->session = session;
    call->client = session ? session->client : NULL;
    if (session) call->core = &session->all->engine->core;
}

void session_close(struct session *session) {
    LIST_EACH(link, &session->calls) {
        struct call *call = CONTAINER_OF(link, struct call, link);
        list_remove(link);
        assign(call, NULL);
        if (call->state != CALL_DEFERRED) request_free(call);
    }
    list_remove(&session->monitor.link);
    session->all->greeted_count -= session->greeted;
    client_close(session->client);
    session->client = NULL;
}

/* A part of a batch can be a few bytes on the wire, and takes far more once it is decoded. */
static size_t bytes_held_by(const struct call *call) {
    enum { PART_BYTES = 1024 };
    return call->message.size + call->part_count * PART_BYTES;
}

void session_add_call(struct session *session, struct call *call) {
    assign(call, session);
    list_append(&session->calls, &call->link);
    session->open_count++;
    session->unstarted_count++;
    session->open_bytes += bytes_held_by(call);
    if (call->method && call->method->blocks_later) session->blocker = call;
}

void session_retire(struct call *call) {
    struct session *session = call->session;
    if (session) {
        list_remove(&call->link);
        session->open_count--;
        session->open_bytes -= bytes_held_by(call);
        session->held_answer_bytes -= call->held_answer_bytes;
        if (session->blocker == call) session->blocker = NULL;
        session->progressed = session->unstarted_count > 0;
    }
    request_free(call);
}

bool session_is_backed_up(const struct session *session) {
    return outbox_unread_response_bytes(&session->client->outbox) + session->held_answer_bytes >=
           (size_t)session->all->engine->core.settings->limits.unread_response_bytes;
}

struct scene *session_scene_of(const struct call *call, struct fault *fault) {
    const char *name = request_scene_name(call);
    struct client *client = call->client;
    if (!*name || (client->scene && strcmp(name, client->scene->name) == 0)) {
        if (!client->scene) fault_format(fault, FAULT_NOT_FOUND, "the scene was freed");
        return client->scene;
    }
    struct scene *scene = client->remote ? NULL : scene_find(call->core, name);
    if (client->remote)
        fault_format(fault, FAULT_DENIED, "a TCP client may not act on another scene");
    else if (!scene)
        fault_format(fault, FAULT_NOT_FOUND, "there is no scene \"%s\"", name);
    return scene;
}
