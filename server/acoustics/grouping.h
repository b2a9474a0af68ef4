/* Groups the cells of a window into spaces, the spaces into rooms, and the rooms into regions that
 * air joins. */
#pragma once

#include "acoustics/spaces.h"

/* The window has been surveyed. False when out of memory. */
bool group_cells(struct spaces *spaces, struct air *air);
