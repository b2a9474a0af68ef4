/* Grows lumps of air from smaller ones, without growing through doorways.
 *
 * Two lumps merge if they touch over a good share of the smaller one's surface. The best matches
 * go first, so the halves of a room have found each other before its door is considered. */
#pragma once

#include "acoustics/bounds.h"
#include "acoustics/key_table.h"

struct cluster {
    uint32_t parent; /* its own index, until it is merged into another */
    float surface;   /* walls and contacts alike */
    struct bounds bounds;

    /* Scratch. */
    float best_score;
    uint32_t best_partner;
    bool has_grown;
};

/* Where two clusters touch. */
struct contact {
    uint32_t a, b;
    float area;
    vec3 facing; /* the sum of its pieces' areas, each along its normal from `a` to `b` */
};

struct clusters {
    struct cluster *items;
    struct contact *contacts;
    uint32_t count, contact_count;
    struct key_table *pairs; /* scratch, with room for all contacts */
};

uint32_t clusters_root(struct clusters *clusters, uint32_t index);

/* Merges two clusters, whatever their contact. */
void clusters_join(struct clusters *clusters, uint32_t a, uint32_t b);

/* Merges all that touch over `least_share` of a surface and stay within `longest` on each axis. */
void clusters_merge(struct clusters *clusters, float least_share, float longest);
