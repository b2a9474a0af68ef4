/* Parses a message's bytes into a call with checked parameters. Parsing touches no state of the
 * daemon, so a large message can be parsed on a worker. */
#pragma once

#include "api/call.h"

/* Takes over `message`. NULL, with a fault, if the message is no request or notification at all; a
 * call that is merely wrong has its `rejection` set. */
struct call *request_parse(struct wire_writer *message, const struct wire_limits *limits,
                           struct fault *fault);
void request_free(struct call *call);

/* The call's key `scene`: empty if it was not given. */
char *request_scene_name(const struct call *call);

/* The group of the object that the call makes, or NULL. */
const char *request_group_name(const struct call *call);

/* The value of a struct's key `handle`, or 0. */
uint64_t request_handle_in(const struct wire_type *type, const void *value);

bool request_makes_handle(const struct call *call);
bool method_makes_handle(const struct wire_method *method);

bool requests_share_a_handle(struct call *one, struct call *other);
