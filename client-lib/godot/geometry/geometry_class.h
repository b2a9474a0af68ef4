/* The node PinnaGeometry, which marks the part of the tree that is heard. */
#pragma once

#include "binding/classes.h"

extern const struct class geometry_class;

/* Goes on with any `refresh`, which for a large level takes several frames. */
void geometry_refresh_some(void);
