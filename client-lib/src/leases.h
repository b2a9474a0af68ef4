/* The stock of handles that the daemon has reserved for this client. A call that creates something
 * takes one, and so can return without waiting for an answer. */
#pragma once

#include "client.h"

/* Asks for more once half of the stock is gone. */
void leases_refill(pinna_client *client);
uint64_t leases_take(struct leases *leases); /* 0 if there is none */
