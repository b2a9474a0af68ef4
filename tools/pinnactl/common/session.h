/* One run of pinnactl: its global options, and its connection, which is made on demand and closed
 * by main(). Every function here that fails has already said why on stderr. */
#pragma once

#include <pinna.h>
#include <stdbool.h>

#include "common/document.h"

#define SESSION_TIMEOUT 60.0 /* seconds that any one answer may take */

#define INTERRUPT_SECONDS 0.1 /* the longest wait between two looks at interrupted() */

struct session {
    const char *server; /* --server, or NULL */
    const char *scene;  /* --scene, or NULL */
    bool json;          /* --json */
    pinna_client *client;
    pinna_info info;
    char games_scene[64]; /* what `scene` points to, once a game's name has led to it */
};

enum reach {
    REACH_EXISTING,  /* the scene of --scene, which must exist, in a daemon that already runs */
    REACH_RUNNING,   /* the same, but make the scene if there is none */
    REACH_ANY,       /* the same, and start a daemon if none runs */
    REACH_OWN_SCENE, /* start one if none runs, and take a private scene unless --scene names one */
    REACH_OFFLINE,   /* a private daemon under the manual clock */
};

bool session_connect(struct session *session, enum reach reach);

/* For a scene that must exist, which in a new daemon only the default one does. */
enum reach session_reach_named(const struct session *session);

/* For REACH_OFFLINE with more flags for the daemon. They end with NULL. */
bool session_connect_offline(struct session *session, const char *const *flags);

/* Makes a call, waits for the result, and frees `params`. Both `params` and `reply` may be NULL. */
bool session_call(struct session *session, const char *method, pinna_params *params,
                  pinna_reply **reply);

/* Calls a method that takes nothing. The result is for document_free(), even after a failure. */
bool session_fetch(struct session *session, const char *method, struct document *document);

bool session_call_and_print(struct session *session, const char *method, pinna_params *params);

/* False, after a complaint, if the event is an error or the loss of the daemon. */
bool session_check_event(const pinna_event *event);

/* Turns a typed call's failure into a complaint: `session_check(pinna_sync(..., &error), &error)`.
 */
bool session_check(pinna_status status, const pinna_error *error);

/* Waits until all earlier calls are applied, and is false if the daemon refused any of them. It
 * consumes the events that have arrived. */
bool session_settle(struct session *session);

/* After this, SIGINT, SIGTERM and SIGHUP only interrupt waits and make interrupted() true. */
void interrupt_catch(void);
bool interrupted(void);
