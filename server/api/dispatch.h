/* Runs a session's calls in the right order. A call runs as it arrives, unless it must wait behind
 * an earlier one that is still open. */
#pragma once

#include "api/session.h"

/* False while the client must be kept waiting: for its open calls, or its unread responses. */
bool session_can_take_call(const struct session *session);
void session_take_call(struct session *session, struct call *call);

/* Runs the waiting calls whose turn has come. Call once a turn. */
void session_resume(struct session *session);

/* Checks that the client may make the call, and runs its handler now. A batch uses it for its
 * parts.
 */
void session_run(struct call *call);
