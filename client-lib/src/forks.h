/* Keeps a game's fork() from harming its clients. In the child each client lets go of the parent's
 * descriptors, and is from then on a client that is not connected. So the child can neither break
 * into the parent's messages, nor keep its voices or its private daemon alive. */
#pragma once

#include "client.h"

/* A client is known from its creation until it is freed. */
void forks_add_client(pinna_client *client);
void forks_remove_client(pinna_client *client);
