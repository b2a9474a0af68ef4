#include "model/acoustics/probe.h"

#include "model/acoustics/state.h"

enum { MAX_WAITING_PROBES = 256 };

bool acoustics_probe(struct scene *scene, struct probe_request *request, vec3 source,
                     const vec3 *listener, struct fault *fault) {
    struct acoustics *acoustics = acoustics_of(scene, fault);
    if (!acoustics) return false;
    if (acoustics->probe_count == MAX_WAITING_PROBES)
        return fail(fault, FAULT_LIMIT, "at most %d probes of a scene may wait for their answers",
                    MAX_WAITING_PROBES);
    request->world = acoustics_world(acoustics);
    if (!request->world) return fail_no_memory(fault);
    request->world->references++;
    request->acoustics = acoustics;
    request->source = source;
    request->conditions = acoustics_conditions(acoustics);
    if (listener) request->conditions.listener = *listener;
    list_append(&acoustics->probes, &request->link);
    acoustics->probe_count++;
    return true;
}

static void answer(struct probe_request *request, const struct probe *probe,
                   const struct fault *fault) {
    request->acoustics->probe_count--;
    world_release(request->world);
    request->done(request, probe, fault);
}

void acoustics_answer_probe(struct probe_request *request, const struct probe *probe) {
    struct fault fault;
    if (!probe) (void)fail_no_memory(&fault);
    answer(request, probe, probe ? NULL : &fault);
}

void acoustics_abandon_probes(struct acoustics *acoustics, struct probe_request *running) {
    struct fault fault;
    fault_format(&fault, FAULT_NOT_FOUND, "the scene has ended");
    if (running) answer(running, NULL, &fault);
    LIST_EACH(link, &acoustics->probes) {
        list_remove(link);
        answer(CONTAINER_OF(link, struct probe_request, link), NULL, &fault);
    }
}
