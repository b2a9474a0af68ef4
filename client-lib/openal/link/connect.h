/* Reaching the daemon behind a device. Call these without the library's lock: they wait. */
#pragma once

#include "state/objects.h"

#define PATIENCE 10.0 /* seconds */

/* The player's daemon, which is started if none runs. NULL if it cannot be had. */
pinna_client *connect_shared(void);

/* The player's daemon serves the default output. A sound card that the program has named, and a
 * loopback device, get a daemon of their own, so that no other program's sound is moved. */
pinna_client *connect_device(const struct device *device, const struct attributes *attributes);

/* The channels of a loopback layout, such as ALC_STEREO_SOFT; 0 if the daemon has no such. */
int layout_channels(ALCenum layout);

/* OpenAL's errors name no cause, so causes go to stderr. */
void report(const char *cause);
