/* The level of the "building" case: two storeys of square rooms, with doorways, furniture and two
 * open stairwells. The listener runs round the ground floor, and one door swings. */
#pragma once

#include "driver.h"

/* Adds the level to the scene, and returns the door. */
pinna_mesh building_add(pinna_client *client);

/* Puts the listener and the door where they are at that time. */
void building_animate(pinna_client *client, pinna_mesh door, double seconds);
