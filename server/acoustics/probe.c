#include "acoustics/probe.h"

#include <stdlib.h>

#include "acoustics/gather.h"

enum { IMAGE_CAPACITY = 1 << 18, IMAGE_RAYS = 1 << 15 };

static void add_paths_to_decay(struct probe *probe, const struct conditions *conditions) {
    for (const struct reflection *path = probe->paths; path < probe->paths + probe->path_count;
         path++) {
        if (!path->order) continue;
        float energy[OCTAVES], distance = MAX(path->length, 1);
        for (int octave = 0; octave < OCTAVES; octave++)
            energy[octave] = path->kept[octave] / (distance * distance);
        if (conditions->air) air_absorb(energy, path->length);
        decay_add(&probe->decay, path->length / conditions->speed_of_sound, energy);
    }
}

static void find_decay(struct probe *probe, const struct world *world,
                       const struct conditions *conditions, vec3 source, vec3 listener) {
    bool reverberates[OCTAVES];
    gather_diffuse(world, conditions, source, listener, &probe->decay, reverberates);
    add_paths_to_decay(probe, conditions);
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        probe->reflected_db[octave] = db_from_gain(sqrtf(decay_total(&probe->decay, octave)));
        probe->t30[octave] = reverberates[octave] ? decay_t30(&probe->decay, octave) : 0;
    }
}

static int shorter_first(const void *left, const void *right) {
    const struct reflection *a = left, *b = right;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : a->order - b->order;
}

static bool find_reflections(struct probe *probe, const struct world *world, int order, vec3 source,
                             vec3 listener) {
    struct images *images = images_create(IMAGE_CAPACITY);
    if (!images) return false;
    images_search(images, world, listener,
                  &(struct image_search){.order = order,
                                         .rays = IMAGE_RAYS,
                                         .exhaustive_order = order,
                                         .prominent = IMAGES_MAX_PROMINENT,
                                         .most_facets = UINT32_MAX});
    struct reflection_request request = {.source = source,
                                         .is_hidden = probe->walls.count,
                                         .wanted = PROBE_MAX_PATHS - probe->path_count,
                                         .attempts = IMAGE_CAPACITY};
    bool complete;
    probe->path_count +=
        images_reflect(images, &request, probe->paths + probe->path_count, &complete);
    images_destroy(images);
    qsort(probe->paths, probe->path_count, sizeof *probe->paths, shorter_first);
    return true;
}

static vec3 to_game(const struct world *world, vec3 point) {
    return vec3_add_scaled(world->origin, point, 1 / world->meters_per_unit);
}

static struct bounds bounds_to_game(const struct world *world, const struct bounds *bounds) {
    return (struct bounds){to_game(world, bounds->low), to_game(world, bounds->high)};
}

static void convert_to_game(struct probe *probe, const struct world *world) {
    struct itinerary *itinerary = &probe->itinerary;
    float meters = world->meters_per_unit;
    for (struct reflection *path = probe->paths; path < probe->paths + probe->path_count; path++) {
        path->length /= meters;
        for (int i = 0; i < path->order; i++) path->points[i] = to_game(world, path->points[i]);
    }
    itinerary->way.length /= meters;
    for (int i = 0; i < itinerary->way.count; i++)
        itinerary->way.bends[i].point = to_game(world, itinerary->way.bends[i].point);
    for (int i = 0; i < itinerary->space_count; i++) {
        itinerary->spaces[i].bounds = bounds_to_game(world, &itinerary->spaces[i].bounds);
        itinerary->spaces[i].volume /= meters * meters * meters;
    }
    for (int i = 0; i < itinerary->space_count - 1; i++) {
        itinerary->openings[i].bounds = bounds_to_game(world, &itinerary->openings[i].bounds);
        itinerary->openings[i].area /= meters * meters;
    }
}

bool probe_run(struct probe *probe, const struct world *world, const struct conditions *conditions,
               vec3 source) {
    *probe = (struct probe){.paths = calloc(PROBE_MAX_PATHS, sizeof *probe->paths)};
    if (!probe->paths) return false;
    vec3 listener = world_point(world, conditions->listener);
    source = world_point(world, source);
    probe->walls = walls_between(world, source, listener, true);
    if (!probe->walls.count)
        probe->paths[probe->path_count++] =
            (struct reflection){.length = vec3_distance(source, listener),
                                .direction = vec3_unit(vec3_sub(source, listener))};

    listener = world_lift(world, listener, source, conditions->up);
    source = world_lift(world, source, listener, conditions->up);
    if (!find_reflections(probe, world, conditions->order, source, listener)) return false;
    if (!itinerary_find(&probe->itinerary, world, conditions, source, listener, probe->walls.count))
        return false;
    if (probe->itinerary.way.count) probe->way_direction = way_direction(&probe->itinerary.way, 0);
    find_decay(probe, world, conditions, source, listener);
    convert_to_game(probe, world);
    return true;
}

void probe_clear(struct probe *probe) {
    free(probe->paths);
    *probe = (struct probe){0};
}
