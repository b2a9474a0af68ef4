/* The calls that do not wait: they are buffered until a flush. Each of these takes the lock,
 * accepts a NULL client, and frees the parameters that it is given. A call that fails here without
 * waiting also leaves a PINNA_EVENT_ERROR, as it would if the daemon had refused it. */
#pragma once

#include "fields.h"
#include "reply.h"
#include "requests.h"

/* Parameters that begin with a handle, and the same for a bus's name. */
pinna_params params_about(uint64_t handle);
pinna_params params_named(const char *name);

pinna_status send_call(pinna_client *client, const char *method, pinna_params *params);

/* A call that takes only a handle. */
pinna_status send_about(pinna_client *client, const char *method, uint64_t handle);

/* For a call that does not depend on the moves before it, which can then stay in one message. */
pinna_status send_setting(pinna_client *client, const char *method, pinna_params *params);

/* Adds a leased handle to the parameters and returns it, or 0. `answer` may be NULL. */
uint64_t send_creation(pinna_client *client, const char *method, pinna_params *params,
                       request_answer *answer);

/* A sound.load of `bytes`, in as many messages as they need. The request's `count` is 1. */
uint64_t send_upload(pinna_client *client, struct wire_bytes bytes, pinna_params *params,
                     request_answer *answer);

/* A request whose answer comes later. */
pinna_status send_question(pinna_client *client, const char *method, pinna_params *params,
                           struct request request);

/* For a failure that comes before there is a call to send. */
void send_report(pinna_client *client, const pinna_error *error);

/* With the lock held: PINNA_OK if the call is whole, small enough, and has a daemon to go to. */
pinna_status send_check(const pinna_client *client, const char *method, const pinna_params *params,
                        pinna_error *error);
