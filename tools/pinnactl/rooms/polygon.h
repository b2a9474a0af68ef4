/* Cuts a polygon into triangles by ear clipping. The polygon may be concave, have spare corners
 * along its edges, and reach a hole by an edge that it walks both ways. */
#pragma once

#include "rooms/mesh.h"

enum { POLYGON_MOST_CORNERS = 32767 };

/* Adds the triangles to the mesh. An outline that crosses itself has no one right surface: it is
 * filled as a fan, and `crosses_itself` is set. */
bool polygon_add(struct mesh *mesh, const vec3 *points, int count, bool *crosses_itself,
                 struct fault *fault);
