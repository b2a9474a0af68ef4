/* Keeps each source's playhead, from which its offset and its processed buffers are read. */
#pragma once

#include "state/objects.h"

/* Asks for every voice's, unless an answer is still to come. It comes as an event. */
void playheads_request(struct context *context);
void playheads_take_reply(struct context *context, const pinna_event *event,
                          const pinna_reply *details);

/* For a loopback device, whose daemon is its own: waits for them. */
void playheads_fetch(struct context *context);

/* While there is no daemon, sources go on in silence, so that the program does not stall. */
void playheads_advance(struct context *context, double seconds);

void playheads_free(struct link *link);
