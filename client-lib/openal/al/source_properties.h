/* Making sources, and their properties. playback.h has those that follow from playing. */
#pragma once

#include "al/properties.h"

extern const struct property source_properties[];
