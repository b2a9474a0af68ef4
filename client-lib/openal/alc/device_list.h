/* The names of the outputs and the inputs. Call these without the library's lock: they wait. */
#pragma once

#include "state/objects.h"

#define DEFAULT_DEVICE "Pinna"

/* Names, each with its terminator, and then one more. They last until the devices change. */
const char *device_list(bool inputs);

/* Fills in the device's `name` and `card`. False if there is none of that name. */
bool device_look_up(struct device *device, const char *name);
