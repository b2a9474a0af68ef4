/* Draws the result of acoustics.probe: the floor plan with its spaces and paths, and the decay. */
#pragma once

#include "rooms/level.h"

/* Writes an SVG file, or complains. +Y is up. */
bool plot_probe(const char *path, const struct level *level, vec3 source, vec3 listener,
                const struct wire_acoustics_probe_result *probe);
