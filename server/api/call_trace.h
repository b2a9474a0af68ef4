/* Copies the calls that are made in a scene to its monitors, which is how a trace is recorded. */
#pragma once

#include "api/call.h"

/* For a call that has succeeded. */
void monitor_call(struct call *call);

/* For a call that is deferred. It is sent at once if later calls may already rely on it. */
void monitor_deferred_call(struct call *call);

void monitor_error(const struct call *call, const struct wire_error_event *event);
