/* One client's conversation: whether it has said hello, and its open calls, which have arrived and
 * are not yet answered. dispatch.h runs those calls. */
#pragma once

#include "api/call.h"
#include "model/scenes/scene.h"

/* What a daemon's sessions share. */
struct sessions {
    struct engine *engine;
    const char *token; /* what a remote client must give */
    int64_t greeted_count;
    bool shutdown_requested;
};

struct session {
    struct sessions *all;
    struct client *client;
    bool greeted;
    bool dismissed; /* its connection should close once its answers are out */
    struct monitor monitor;

    struct link calls; /* the open ones, oldest first */
    size_t open_count, open_bytes;
    size_t unstarted_count;   /* of those, the ones that wait for their turn or a retry */
    size_t held_answer_bytes; /* of its batches that are not yet whole */
    struct call *blocker;     /* the open call that all later ones wait for */
    bool progressed;          /* a call has moved on since session_resume last looked */
};

/* False when out of memory. */
bool session_open(struct session *session, struct sessions *all, bool remote);

/* Ends the client. A deferred call lives on until its handler answers it. */
void session_close(struct session *session);

/* A call is open from session_add_call() until session_retire(), which frees it. */
void session_add_call(struct session *session, struct call *call);
void session_retire(struct call *call);

/* Whether so many answers await the client that no more of its calls should start. */
bool session_is_backed_up(const struct session *session);

/* The scene that a call acts on: the one that it names, or else its client's. */
struct scene *session_scene_of(const struct call *call, struct fault *fault);
