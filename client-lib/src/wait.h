/* The calls that wait for the daemon.
 *
 * The library has no thread, so a waiting thread services the connection itself. It sleeps on the
 * socket and on a bell of its own (platform/wait.h), which is rung when another thread has read for
 * it. */
#pragma once

#include "fields.h"

/* With the client's lock held. False if the first connection could not be made in time. */
bool wait_for_connection(pinna_client *client, double timeout);

/* These two take the lock, accept a NULL client, and free `params`, which may be NULL. */

/* Waits. `reply` may be NULL. */
pinna_status send_and_wait(pinna_client *client, const char *method, pinna_params *params,
                           pinna_reply **reply, double timeout, pinna_error *error);

/* Waits, and fills a result struct. */
pinna_status send_and_get(pinna_client *client, const char *method, pinna_params *params,
                          const struct field *fields, void *result, double timeout,
                          pinna_error *error);
