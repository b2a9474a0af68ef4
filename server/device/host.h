/* The system's names for its audio devices. A device is addressed by its name, so one can be
 * plugged in, listed and opened while another plays on. Only the driver's thread calls these. */
#pragma once

#include "device/catalog.h"

/* The desktop's shared device, which other programs can use at the same time. */
#define HOST_DEFAULT_DEVICE "default"

/* Fills in the id and name of whatever may be a device. It opens none of them. */
void host_find_devices(enum direction direction, struct catalog *catalog);

/* Whether `id`, which host_find_devices() did not list, names a device and is harmless to open. */
bool host_knows_id(const char *id);

/* The most channels that a device takes, or 0 when it does not work in that direction. */
int host_probe_device(enum direction direction, const char *id);
