/* The methods about the conversation itself: hello and shutdown. */
#include "api/session.h"
#include "mix/readback.h"
#include "model/engine.h"
#include "model/scenes/games.h"
#include "model/scenes/scene.h"
#include "protocol/escape.h"

/* Compares in a time that depends only on the length of `given`, so the time reveals nothing. */
static bool is_token(const char *given, const char *token) {
    size_t given_size = strlen(given), size = strlen(token);
    volatile size_t difference = given_size ^ size;
    for (size_t i = 0; i < given_size; i++) difference |= (uint8_t)(given[i] ^ token[i % size]);
    return difference == 0;
}

/* A client that fails here is not given a second try. */
static bool authorize(const struct session *session, const char *token, struct fault *fault) {
    const struct sessions *all = session->all;
    if (session->client->remote && !(token && all->token && is_token(token, all->token)))
        return fail(fault, FAULT_DENIED, token ? "the token is wrong" : "TCP needs the token");
    return true;
}

static bool greet(struct session *session, const struct wire_hello *params, struct fault *fault) {
    struct client *client = session->client;
    const char *scene = params->has.scene ? params->scene : NULL;
    if (session->greeted) return fail(fault, FAULT_INVALID, "this connection has said hello");
    session->dismissed = !authorize(session, params->token, fault);
    if (session->dismissed) return false;
    if (params->protocol != WIRE_PROTOCOL)
        return fail(fault, FAULT_UNSUPPORTED, "this daemon speaks protocol %d, not %lld",
                    WIRE_PROTOCOL, (long long)params->protocol);
    if (scene && !*scene) return fail(fault, FAULT_INVALID, "scene is empty");
    utf8_copy(client->name, sizeof client->name, params->name ? params->name : "");
    if (!games_admit(client, scene, session->all->greeted_count, fault)) {
        session->dismissed = client->evicted;
        return false;
    }
    client->outbox.wants_events = params->events;
    session->greeted = true;
    session->all->greeted_count++;
    return true;
}

void api_hello(struct call *call, const struct wire_hello *params) {
    struct fault fault;
    if (!greet(call->session, params, &fault)) {
        call_fail(call, &fault);
        return;
    }
    const struct core *core = call->core;
    call_reply(call,
               &(struct wire_hello_result){.protocol = WIRE_PROTOCOL,
                                           .version = PINNA_VERSION_TEXT,
                                           .scene = call->client->scene->name,
                                           .rate = core->rate,
                                           .block = core->block,
                                           .channels = core->channels,
                                           .clock = core->settings->clock,
                                           .latency_frames = mixer_latency(core->mixer),
                                           .time = (int64_t)core_time(core),
                                           .message_bytes = core->settings->limits.message_bytes});
}

void api_shutdown(struct call *call, const struct wire_shutdown *params) {
    (void)params;
    call->session->all->shutdown_requested = true;
    call_reply(call, NULL);
}
