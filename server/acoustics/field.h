/* The diffuse field at the listener, kept from one simulation to the next and shared by all
 * sources.
 *
 * The hits of the listener's rays are gathered into patches of surface. New rays are added as the
 * listener moves, and old ones forgotten. A source is then joined to the patches: their shape and
 * distance are summed exactly, and a few dozen rays sample which of them it can see. Its decay is
 * that of the rays which flew through the space between it and those. */
#pragma once

#include "acoustics/changes.h"
#include "acoustics/conditions.h"
#include "acoustics/decay.h"
#include "acoustics/world.h"
#include "base/random.h"

struct field;

/* Energies are relative to the direct sound at 1 m. */
struct diffuse {
    float reverberant[OCTAVES];
    float mirrored[OCTAVES]; /* an estimate of what all the image sources carry */
    vec3 flow;               /* the mean direction of its arrival, from the listener */
    float onset;             /* metres by the shortest way that was seen */
};

/* NULL when out of memory. */
struct field *field_create(void);
void field_destroy(struct field *field);

struct field_update {
    const struct world *world; /* must outlive its use */
    const struct changes *changes;
    const struct conditions *conditions;
    vec3 listener;
    bool refine;  /* add rays, if it has fewer than the conditions ask for */
    bool restart; /* `admits` has changed its mind */
    /* Optional: false for a hit in a space whose sound is no part of the field. */
    bool (*admits)(const void *context, vec3 point, vec3 normal);
    const void *context;
};

/* Brings it up to date. Returns whether it changed. */
bool field_update(struct field *field, const struct field_update *update);

/* Whether further updates, with nothing moving, would leave it as it is. */
bool field_is_settled(const struct field *field);

/* 0 if the listener is outdoors, to 1 indoors. */
float field_enclosure(const struct field *field);

/* Rises each time that the field starts afresh, and earlier results no longer hold. */
uint64_t field_generation(const struct field *field);

/* `effort` multiplies the number of rays. The source also counts, with `weight`, toward the decay
 * that field_take_decay() gives. */
struct diffuse field_join(struct field *field, vec3 source, int effort, float weight);

/* The decay of the sources joined since the last call. */
void field_take_decay(struct field *field, struct decay *decay);
