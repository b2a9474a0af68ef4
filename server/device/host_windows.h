/* What a stream needs of the host on Windows, beyond host.h. */
#pragma once

#include <portaudio.h>

#include "device/host.h"

/* Where the device is in PortAudio's list, or paNoDevice. */
PaDeviceIndex host_portaudio_index(enum direction direction, const char *id);

/* How often the user has chosen another default device. */
unsigned host_default_changes(enum direction direction);
