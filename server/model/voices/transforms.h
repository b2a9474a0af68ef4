/* The `transforms` call: one game frame's poses for the listener, voices and emitters. The wire's
 * packed records become one command for the mixer. */
#pragma once

#include "model/core/scheduled.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct client;
struct scene;

/* Records for stale handles are skipped. So are those with a value that is not finite, and the
 * client then gets an `error` event, at most once a second. */
bool transforms_apply(struct client *client, struct scene *scene,
                      const struct wire_transforms *given, struct fault *fault);

/* Its target is the scene. */
extern const struct change_class transforms_change_class;
