/* The start of each connection: the `hello` call, and its outcome. The handshake is over once hello
 * and the first lease of handles have both been answered. */
#pragma once

#include "client.h"

/* Builds the parameters of hello, once for all connections. */
bool handshake_prepare(struct connection *connection, const pinna_connect_options *options,
                       struct fault *fault);

/* Buffers hello. */
void handshake_begin(pinna_client *client);

/* Notes that the daemon refused. connection.c closes the socket once it has finished reading. */
void handshake_fail(pinna_client *client, const pinna_error *error);

/* Marks the connection as up, if the handshake was under way and has not failed. */
void handshake_finish(pinna_client *client);
