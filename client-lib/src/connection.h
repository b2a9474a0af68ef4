/* The connection to the daemon: making it, servicing it, and making it again after a loss.
 *
 * Each attempt takes the same steps, none of which waits: connect; start a daemon if nobody
 * answers; say hello; lease handles. The caller holds the client's lock. */
#pragma once

#include "client.h"

bool connection_init(pinna_client *client, const pinna_connect_options *options,
                     struct fault *fault);

/* Does what can be done without waiting: connects, sends what an earlier flush left, and reads.
 * With `flush`, it sends everything. */
void connection_service(pinna_client *client, bool flush);

/* Only the sending of a flush. */
void connection_send(pinna_client *client);

/* Why a first connection failed. */
void connection_explain(pinna_client *client, pinna_error *error);
void connection_close(pinna_client *client);
