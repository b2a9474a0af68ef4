/* The receiving side of the connection: splits the daemon's bytes into messages, and hands each to
 * its request or to the event queue. */
#pragma once

#include "client.h"

/* Reads and dispatches what has arrived, up to a bound. False if the connection is over. */
bool incoming_read(pinna_client *client);
