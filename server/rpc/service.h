/* The service runs once in each turn of the event loop. It gives each connection a time slice for
 * its calls, publishes their commands to the mixer, writes the answers, and sets how long the loop
 * may sleep. */
#pragma once

#include <uv.h>

#include "api/session.h"

struct service {
    struct sessions sessions;
    struct link connections; /* whoever used up a slice goes to the back */
    uv_prepare_t turn;
    uv_idle_t stay_awake;
    uv_timer_t alarm;
    uint64_t idle_since; /* the loop's milliseconds, or 0 while in use */
    bool paused;         /* no more calls are run */
};

void service_start(struct service *service, struct engine *engine);

/* Closes every connection, after a last try at writing to it. */
void service_stop(struct service *service);
