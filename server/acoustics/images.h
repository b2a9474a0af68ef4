/* Early reflections, by image sources.
 *
 * The listener is mirrored in a surface, that image in another, and so on: a tree that all sources
 * share. A source hears an image if a ray aimed at it does strike those surfaces in turn. Rays from
 * the listener find the sequences that can occur, however large the level; every short sequence of
 * the most prominent surfaces is tried as well, since rays miss what is small or far. */
#pragma once

#include "acoustics/world.h"

enum { IMAGES_MAX_ORDER = 4, IMAGES_MAX_PROMINENT = 1024 };

struct images;

struct reflection {
    uint64_t key; /* of its sequence of surfaces */
    int order;
    float length;
    vec3 direction;                /* from the listener */
    vec3 points[IMAGES_MAX_ORDER]; /* from the source on */
    float kept[OCTAVES];           /* the share of energy that its surfaces mirror */
};

struct image_search {
    int order;
    int rays;
    bool carries_on;      /* it keeps the images that are heard, and aims its rays elsewhere */
    float least_area;     /* square metres; smaller surfaces only scatter */
    int exhaustive_order; /* up to which prominent surfaces are tried, hit or not; */
    int prominent;        /* at most so many, */
    uint32_t most_facets; /* from meshes with no more than this */
};

/* With room for so many images. NULL when out of memory. */
struct images *images_create(int capacity);
void images_destroy(struct images *images);

/* Grows the tree anew. The world must outlive its use. */
void images_search(struct images *images, const struct world *world, vec3 listener,
                   const struct image_search *search);

/* Keeps the sequences, for a listener who has moved a little, in a world that has hardly changed.
 */
void images_move(struct images *images, const struct world *world, vec3 listener);

struct reflection_request {
    vec3 source;
    bool is_hidden; /* from the listener, so that a path may have slipped through a crack */
    int wanted;
    float faintest;           /* in energy: weaker ones are left out */
    int attempts;             /* images that may be tried with rays */
    const uint64_t *favoured; /* keys that are heard now, and give way only to much louder ones */
    int favoured_count;
};

/* Writes the loudest reflections and returns their number. `complete` says that none is missing. */
int images_reflect(struct images *images, const struct reflection_request *request,
                   struct reflection *reflections, bool *complete);
