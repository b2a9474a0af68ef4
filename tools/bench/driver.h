/* The game's end of the benchmark: a libpinna connection to a daemon whose CPU time it can read.
 * Every function exits if the daemon refuses or reports anything. */
#pragma once

#include <pinna.h>

#include "turns.h"

#define PATIENCE 120.0 /* seconds */

struct driver {
    pinna_client *client;
    int daemon;       /* its process id */
    int daemon_clock; /* the id of its CPU-time clock */
    pinna_error error;
};

struct driver driver_connect(const char *socket, int daemon);

/* For the status of a call that was given &driver->error. */
void driver_check(struct driver *driver, pinna_status status);

/* Waits for what was sent to take effect, and takes the events. */
void driver_sync(struct driver *driver);

/* `stereo` may be NULL. */
void driver_render(struct driver *driver, float *stereo, int frames);

/* A number from the result of a method with no parameters. */
double driver_ask(struct driver *driver, const char *method, const char *key);

/* The CPU time of all the daemon's threads, once they are all asleep, and of its children. */
double driver_daemon_ns(const struct driver *driver);

/* With that of its children. A page that they share counts for each. */
double driver_daemon_resident_bytes(const struct driver *driver);

pinna_sound driver_load(struct driver *driver, const struct clip *clip);
