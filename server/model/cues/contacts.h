/* Turns the contact points of one physics step into impact and slide sounds.
 *
 * The points of a pair of bodies become one manifold. An impact is a one-shot, and needs no memory.
 * A slide is a looping voice that is remembered from step to step, for each client by itself, since
 * two games may number their bodies alike. */
#pragma once

#include "base/vec3.h"
#include "protocol/fault.h"

#include <stddef.h>
#include <stdint.h>

struct client;
struct scene;

struct contact {
    uint64_t bodies[2];
    const char *materials[2];
    vec3 position;
    float distance, impulse, speed;
    uint64_t age;
};

/* Fails only when out of memory. A voice that cannot start is left out. */
bool contacts_report(struct client *client, struct scene *scene, const struct contact *points,
                     size_t count, struct fault *fault);
