/* Scratch memory that brick_cells.c and brick_passages.c share. */
#pragma once

#include "acoustics/brick.h"
#include "acoustics/clusters.h"

enum { MAX_PASSAGES = 4096 };
#define LINK_AREA (LATTICE_STEP * LATTICE_STEP)

struct brick_workshop {
    uint8_t walls_at[BRICK_POINTS]; /* bit 2 * axis + 1 if toward greater: that link is blocked */
    uint16_t box_of[BRICK_POINTS];
    uint8_t cell_of_box[BRICK_POINTS];
    struct cluster boxes[BRICK_POINTS];
    struct contact contacts[3 * BRICK_POINTS];
    struct key_table pairs;

    int passage_count;
    struct drafted_passage {
        struct passage passage;
        int from;
        float off_center; /* of its point */
    } passages[MAX_PASSAGES];
};
