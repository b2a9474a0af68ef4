/* The shortest routes through the air's cells, from the listener to everywhere.
 *
 * One search serves all sources. It spreads from the listener only as far as they need, and is
 * kept until the listener has moved or the map has changed. A route runs straight across any number
 * of cells while a ray says that it can, so its length is close to the true one. */
#pragma once

#include "acoustics/air.h"

struct routes;

/* NULL when out of memory. */
struct routes *routes_create(void);
void routes_destroy(struct routes *routes);

/* Begins a run, in which the search may settle so many cells. */
void routes_enter(struct routes *routes, struct air *air, vec3 listener, int cells);

enum route_outcome { ROUTE_FOUND, ROUTE_NONE, ROUTE_PENDING /* ask again in the next run */ };

struct route {
    enum route_outcome outcome;
    const struct cell *cell; /* the source's; `route.from` leads from it to the listener's */
    float length;            /* a little over that of the taut way */
};

struct route routes_find(struct routes *routes, vec3 source);
