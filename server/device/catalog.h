/* The list of the audio devices that are present, and the search for one by what a user typed. Both
 * open devices, which may hang, so only the driver's thread (driver.h) calls them. */
#pragma once

#include "device/clock.h"

enum direction { DIRECTION_OUTPUT, DIRECTION_INPUT };

enum { DEVICE_MAX_CHANNELS = 32, CATALOG_MAX_DEVICES = 64 };

struct device {
    char id[DEVICE_NAME_SIZE], name[DEVICE_NAME_SIZE];
    int channels;
    bool is_default;
};

struct catalog {
    int count;
    struct device devices[CATALOG_MAX_DEVICES];
};

void catalog_add(struct catalog *catalog, const char *id, const char *name);

/* The devices that work in that direction. */
void catalog_list(enum direction direction, struct catalog *catalog);

/* `wanted` is an id (listed or not), a unique part of a name in any case, or "" for the default.
 * Open only an id that came from here: to the system, a device's name can be a command to run. */
bool catalog_find(enum direction direction, const char *wanted, char id[DEVICE_NAME_SIZE],
                  struct fault *fault);
