/* A probe (acoustics.probe) asks how sound gets from one point to another. It waits its turn for
 * the scene's acoustics job, and sees the geometry and settings of when it was asked. */
#pragma once

#include "acoustics/probe.h"
#include "base/list.h"

struct acoustics;
struct scene;

/* Embed one, and set `done`. */
struct probe_request {
    /* Called once, later, with either a probe or a fault. */
    void (*done)(struct probe_request *request, const struct probe *probe,
                 const struct fault *fault);

    struct acoustics *acoustics;
    struct link link;
    struct world *world;
    struct conditions conditions;
    vec3 source;
};

/* With no `listener`, the scene's own. */
bool acoustics_probe(struct scene *scene, struct probe_request *request, vec3 source,
                     const vec3 *listener, struct fault *fault);

/* ---- For the rest of this folder ---- */

/* A NULL `probe` means that memory ran out. */
void acoustics_answer_probe(struct probe_request *request, const struct probe *probe);

/* Fails the probes that wait, and the one that a job is `running`, which may be NULL. */
void acoustics_abandon_probes(struct acoustics *acoustics, struct probe_request *running);
