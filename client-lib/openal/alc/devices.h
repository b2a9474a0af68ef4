/* Opening and closing devices that play, and making their contexts. */
#pragma once

#include "state/objects.h"

/* Ends an alc...Open...() call, without the library's lock. With an error it frees the device,
 * which may be NULL, and gives NULL. */
ALCdevice *device_publish(struct device *device, ALCenum error);
