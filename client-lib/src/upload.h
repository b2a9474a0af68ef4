/* Sends a sound that is too large for one message: its bytes go in pieces, as an upload. */
#pragma once

#include "client.h"

/* Whether so many bytes, and the other parameters of their load, need an upload. */
bool upload_is_needed(pinna_client *client, uint64_t size, const pinna_params *params);

/* With the lock held, and two handles in stock. Buffers the upload and then the sound.load, to
 * whose parameters it adds the upload. The request gets the sound's handle. */
bool upload_buffer(pinna_client *client, struct wire_bytes bytes, pinna_params *load,
                   struct request *request);
