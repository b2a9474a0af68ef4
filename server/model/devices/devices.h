/* The model's side of the sound devices. It passes requests (list, switch, open an input) to the
 * driver's thread, and fails them if that thread hangs. It also sends `device.changed` when the
 * output moves. */
#pragma once

#include "device/driver.h"

struct client;
struct core;

bool devices_start(struct core *core, struct fault *fault);

/* Called exactly once, and never from within devices_ask: with the finished request, or with NULL
 * and a fault when it failed, the driver took too long, or the client left. */
typedef void devices_answer(void *context, struct request *request, const struct fault *fault);

/* `device` may be NULL for the default, and `format` NULL but for a capture. */
bool devices_ask(struct client *client, enum request_kind kind, const char *device,
                 const struct format *format, devices_answer *done, void *context,
                 struct fault *fault);
