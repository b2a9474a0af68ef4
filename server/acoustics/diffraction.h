/* The shortest way round a simple obstacle, and what sound loses on a way round.
 *
 * The search starts from the straight line. It takes the shortest route that it knows, traces its
 * legs, and where one is blocked, tries each edge of the blocking surface as a further bend. A
 * closed edge leads on to the surface that closes it. The first route that is clear is the answer.
 * It is exact, and finds gaps too narrow for the map of the air, but it is lost in a maze. */
#pragma once

#include "acoustics/way.h"

struct diffraction;

/* For searches of up to so many steps. NULL when out of memory. */
struct diffraction *diffraction_create(int max_steps);
void diffraction_destroy(struct diffraction *diffraction);

/* Begins a run, whose searches may cast about so many rays. The world must outlive them. */
void diffraction_enter(struct diffraction *diffraction, const struct world *world, int rays);
int diffraction_rays_left(const struct diffraction *diffraction);

/* Replaces the way, which may have no bends, if a shorter one is found within so many steps. False
 * if the run's rays ran out first. */
bool diffraction_search(struct diffraction *diffraction, int steps, struct way *way);

/* The energy that arrives by a way of `length`, relative to that of a clear straight line. */
void diffraction_energy(float straight, float length, float speed_of_sound, float energy[OCTAVES]);
