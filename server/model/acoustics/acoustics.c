/* Gives a scene its acoustics, and follows changes to its geometry and settings. */
#include <stdlib.h>

#include "model/acoustics/state.h"

struct acoustics *acoustics_of(struct scene *scene, struct fault *fault) {
    if (scene->acoustics) return scene->acoustics;
    if (!tracer_is_available())
        return (void)fail(fault, FAULT_UNSUPPORTED, "this pinnad was built without Embree"), NULL;
    struct acoustics *acoustics = malloc(sizeof *acoustics);
    if (!acoustics) return (void)fail_no_memory(fault), NULL;
    struct simulator *simulator = simulator_of(scene->core);
    if (list_is_empty(&simulator->scenes)) octave_eq_bank_init(&simulator->bank, scene->core->rate);
    *acoustics = (struct acoustics){
        .simulator = simulator,
        .scene = scene,
        .observer = {.changed = acoustics_voice_changed, .ended = acoustics_voice_ended},
        .last_tick = core_time(scene->core),
    };
    list_append(&scene->voice_observers, &acoustics->observer.link);
    list_init(&acoustics->geometry);
    list_init(&acoustics->unbuilt);
    list_init(&acoustics->sources);
    list_init(&acoustics->fresh);
    list_init(&acoustics->due);
    list_init(&acoustics->probes);
    list_append(&simulator->scenes, &acoustics->link);
    return scene->acoustics = acoustics;
}

/* With no geometry a scene is left as it is, unless it has asked for what needs none. */
static bool is_wanted(const struct scene *scene) {
    const struct wire_acoustics *settings = &scene->settings->acoustics;
    bool asks = settings->travel_time || (settings->air && settings->has.air);
    return asks || (scene->acoustics && scene->acoustics->mesh_count);
}

static enum wire_acoustics_model acoustics_model(const struct acoustics *acoustics) {
    return is_wanted(acoustics->scene) ? acoustics->scene->settings->acoustics.model
                                       : WIRE_ACOUSTICS_MODEL_OFF;
}

void acoustics_geometry_changed(struct acoustics *acoustics) {
    acoustics_release_world(acoustics, acoustics->world);
    acoustics->world = NULL;
    acoustics->urgent = true;
    if (acoustics->scene->ended || acoustics->model == acoustics_model(acoustics)) return;
    acoustics->model = acoustics_model(acoustics);
    acoustics->scene->reflects = acoustics->model == WIRE_ACOUSTICS_MODEL_FULL;
    LIST_EACH(link, &acoustics->scene->voices) {
        acoustics_voice_changed(CONTAINER_OF(link, struct voice, in_scene));
    }
}

void acoustics_settings_changed(struct scene *scene) {
    struct fault fault;
    struct acoustics *acoustics = is_wanted(scene) ? acoustics_of(scene, &fault) : scene->acoustics;
    if (!acoustics) return;
    bool same_units =
        !acoustics->world || acoustics->world->meters_per_unit == scene->properties.meters_per_unit;
    if (!same_units || acoustics->model != acoustics_model(acoustics))
        acoustics_geometry_changed(acoustics);
}
