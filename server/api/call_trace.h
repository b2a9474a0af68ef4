/* Tells a scene's monitors of the calls that are made in it. */
#pragma once

#include "api/call.h"

/* For a call that has succeeded. */
void monitor_call(struct call *call);

/* A slow call is told at once where later calls may already rely on it. */
void monitor_deferred_call(struct call *call);

void monitor_error(const struct call *call, const struct wire_error_event *event);
