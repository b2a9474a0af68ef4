/* Sends a scene's calls, as `monitor.call` events, to the monitors that asked for them. That is how
 * traces are recorded. The scene itself copies its events to its monitors. */
#pragma once

#include "model/scenes/scene.h"

bool monitors_want_calls(const struct scene *scene);

/* Both send `monitor.call` with the map in `params`; the second frees it. */
void monitor_send_call(struct monitor *monitor, const struct wire_writer *params,
                       const struct wire_monitor_call_event *event);
void monitors_call(struct scene *scene, struct wire_writer *params,
                   const struct wire_monitor_call_event *event);
