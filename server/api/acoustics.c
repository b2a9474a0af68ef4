/* acoustics.probe. */
#include <string.h>

#include "api/call.h"
#include "model/acoustics/probe.h"

/* The decay curve is sent down to here. */
static const float FAINTEST_DB = -60;

struct pending_probe {
    struct probe_request request;
    struct call *call;
};

static struct wire_specular_path describe_path(const struct reflection *path) {
    struct wire_specular_path described = {.order = path->order,
                                           .length = path->length,
                                           .points = {(const void *)path->points, path->order}};
    vec3_store(described.direction, path->direction);
    return described;
}

static struct wire_diffracted_path describe_way(const struct probe *probe,
                                                float points[WAY_MAX_BENDS][3]) {
    const struct way *way = &probe->itinerary.way;
    for (int i = 0; i < way->count; i++)
        vec3_store(points[i], way->bends[way->count - 1 - i].point);
    struct wire_diffracted_path described = {.length = way->length,
                                             .points = {(const void *)points, way->count}};
    vec3_store(described.direction, probe->way_direction);
    return described;
}

static void describe_spaces(const struct itinerary *itinerary, struct wire_probed_space *spaces,
                            struct wire_probed_opening *openings) {
    for (int i = 0; i < itinerary->space_count; i++) {
        const struct visited_space *space = &itinerary->spaces[i];
        spaces[i].volume = space->volume;
        vec3_store(spaces[i].center, bounds_center(&space->bounds));
        vec3_store(spaces[i].size, bounds_size(&space->bounds));
        memcpy(spaces[i].t30, space->t30, sizeof space->t30);
    }
    for (int i = 0; i < itinerary->space_count - 1; i++) {
        const struct opening *opening = &itinerary->openings[i];
        openings[i].area = opening->area;
        vec3_store(openings[i].center, bounds_center(&opening->bounds));
        vec3_store(openings[i].size, bounds_size(&opening->bounds));
    }
}

/* Returns the number of points. */
static size_t describe_decay(const struct decay *decay, struct wire_decay_point *points) {
    size_t count = 0;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        float db[DECAY_BINS];
        decay_curve(decay, octave, db);
        for (size_t bin = 0; bin < DECAY_BINS; bin++) {
            points[bin].seconds = decay_bin_seconds((int)bin);
            points[bin].db[octave] = db[bin];
            if (db[bin] > FAINTEST_DB) count = MAX(count, MIN(bin + 2, DECAY_BINS));
        }
    }
    return count;
}

static void answer(struct probe_request *request, const struct probe *probe,
                   const struct fault *fault) {
    struct call *call = CONTAINER_OF(request, struct pending_probe, request)->call;
    if (!probe) {
        call_fail(call, fault);
        return;
    }
    struct wire_specular_path *paths = call_allocate(call, (probe->path_count + 1) * sizeof *paths);
    if (!paths) return;
    for (int i = 0; i < probe->path_count; i++) paths[i] = describe_path(&probe->paths[i]);
    struct wire_decay_point decay[DECAY_BINS] = {0};
    const struct itinerary *itinerary = &probe->itinerary;
    struct wire_probed_space spaces[ITINERARY_MAX_SPACES] = {0};
    struct wire_probed_opening openings[ITINERARY_MAX_SPACES] = {0};
    describe_spaces(itinerary, spaces, openings);
    float bends[WAY_MAX_BENDS][3];
    struct wire_acoustics_probe_result result = {
        .direct_visible = !probe->walls.count,
        .walls = probe->walls.count,
        .paths = {paths, probe->path_count},
        .diffracted = describe_way(probe, bends),
        .has.diffracted = itinerary->way.count,
        .spaces = {spaces, itinerary->space_count},
        .openings = {openings, MAX(itinerary->space_count - 1, 0)},
        .decay = {decay, describe_decay(&probe->decay, decay)}};
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        result.transmission_db[octave] = 0 - MIN(probe->walls.loss[octave], MATERIAL_OPAQUE_DB);
        result.t30[octave] = probe->t30[octave];
        result.reflected_db[octave] = probe->reflected_db[octave];
    }
    call_reply(call, &result);
}

void api_acoustics_probe(struct call *call, const struct wire_acoustics_probe *params) {
    struct pending_probe *pending = call_allocate(call, sizeof *pending);
    if (!pending) return;
    *pending = (struct pending_probe){{.done = answer}, call};
    struct fault fault;
    vec3 listener = vec3_from(params->listener);
    if (acoustics_probe(call->scene, &pending->request, vec3_from(params->source),
                        params->has.listener ? &listener : NULL, &fault))
        call_defer(call);
    else
        call_fail(call, &fault);
}
