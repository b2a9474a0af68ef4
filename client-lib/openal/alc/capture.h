/* Capture devices. A thread fetches from the daemon into a ring, so no query waits. */
#pragma once

#include "state/objects.h"

/* ALC_CAPTURE_SAMPLES. Needs the library's lock. */
int capture_frames(const struct capture *capture);
