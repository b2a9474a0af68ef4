/* Keeps a context's scene in the daemon as the program has asked. Calls only mark what they change;
 * a thread sends that every few milliseconds, and takes in what the daemon reports. A loopback
 * device has no thread, and does both as it renders. After a daemon's restart all is marked, and so
 * all is sent again.
 *
 * Each function is called with the library's lock. */
#pragma once

#include "state/objects.h"

/* Takes over the client. False if the thread cannot start. */
bool link_open(struct context *context, pinna_client *client);

/* Lets go of the lock meanwhile. The device must be claimed. */
void link_close(struct context *context);

/* Sends what is marked; while updates are deferred, only what starts, stops and feeds sources. */
void link_update(struct context *context);

/* Mixes whole blocks of a loopback device, which must be claimed, and lets go of the lock
 * meanwhile. False, with `pcm` as it was, if the daemon cannot be had. */
bool link_render(struct context *context, float *pcm, uint32_t frames);

/* Call it before reading a playhead. */
void link_follow_playheads(struct context *context);
