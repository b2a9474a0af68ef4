/* Ducking: a bus sinks while certain others of its scene sound, and whole scenes sink while a bus
 * of another scene sounds. Both follow what was measured in the slice before. */
#pragma once

#include "mix/buses/bus.h"

/* Before a slice's voices: aims the bus's BUS_GAIN_DUCK. */
void ducking_steer_bus(struct mix_bus *bus);

/* Takes the bus's output level in this slice. */
void ducking_measure_bus(struct mix_bus *bus, float peak);

/* Before the scenes of a slice. */
static inline void ducking_begin_slice(struct mixer *mixer) {
    mixer->ducks = mixer->next_ducks;
    mixer->next_ducks = (struct duck_requests){0};
}

/* Lowers the scene's output as other scenes ask. It comes after the scene's limiter, which would
 * otherwise undo it. A scene that `was_silent` sinks at once. */
void ducking_apply_to_scene(struct mix_scene *scene, bool was_silent);
