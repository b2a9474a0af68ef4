/* The control half of musical time. The mixer counts the beats (mix/buses/beat_clock.h). Here calls
 * are checked against the buses' tempos, and beats become events. */
#pragma once

#include "model/scenes/bus.h"

/* As struct beat_timing holds it, or 0 if none was given. */
double quantum_from_wire(const struct wire_quantum *given);
struct wire_quantum quantum_to_wire(double quantum);

/* Fails unless `bus` or one above it has a tempo, or will have by frame `at`. NULL is the scene
 * itself, which has none. */
bool tempo_check_quantize(const struct bus *bus, uint64_t at, struct fault *fault);

/* bus_set(), and then moves the bus's clock. */
bool tempo_set_with_beat(struct bus *bus, const struct wire_bus_properties *change, float fade,
                         double beat, struct fault *fault);

/* Starts the module that sends `bus.beat`. */
bool tempo_start(struct core *core, struct fault *fault);
