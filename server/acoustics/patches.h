/* The inside of `struct field`: field.c fills its patches, and field_join.c reads them. */
#pragma once

#include "acoustics/field.h"
#include "acoustics/key_table.h"
#include "acoustics/rays.h"

enum { MAX_PATCHES = 3072, MAX_ZONES = 2048, PATCH_BLOCK = 8 };

/* The hits in one cell of a grid, on surfaces that face one way. Energies are sums over rays. */
struct patch {
    uint64_t key;
    vec3 point, normal; /* of one of its hits, picked at random by energy */
    vec3 centre;        /* the mean of its hits, by energy */
    float size;
    float weight; /* all its energy, over the octaves of materials */
    float reverberant[OCTAVES], mirrored[OCTAVES];
    vec3 flow;
    float shortest;
};

/* The reverberant sound that has flown through one cell of a coarser grid. Hits cannot time a
 * decay: its tail runs along the surfaces, and seldom meets them. */
struct zone {
    uint64_t key;
    float weight; /* all its energy, over the octaves of materials */
    float usage;  /* by the sources joined since field_take_decay() */
    struct decay decay;
};

/* What joining needs of some patches, laid out for the compiler to vectorise. */
struct patch_block {
    float x[PATCH_BLOCK], y[PATCH_BLOCK], z[PATCH_BLOCK];
    float normal_x[PATCH_BLOCK], normal_y[PATCH_BLOCK], normal_z[PATCH_BLOCK];
    float blur[PATCH_BLOCK], weight[PATCH_BLOCK], appeal[PATCH_BLOCK];
};

struct field {
    struct rays rays;
    const struct field_update *update; /* while one is under way */
    uint64_t generation;
    float disturbance; /* by meshes that have crept since it started afresh */
    bool is_settled;
    vec3 last_seen,
        surveyed_at; /* the listener: at the last tick, and for the rays' surroundings */
    vec3 anchor;     /* where the listener stood when it started afresh */
    float cell;      /* the size of the patches near there */
    float ray_count; /* less those that have been forgotten */
    struct random random;
    float speed_of_sound;
    bool travel_time;

    struct key_table cells;
    int patch_count;
    struct patch patches[MAX_PATCHES];
    struct patch_block blocks[MAX_PATCHES / PATCH_BLOCK];

    struct key_table zone_cells;
    int zone_count;
    struct zone zones[MAX_ZONES];
};

/* NULL if no ray has flown through there. */
struct zone *field_find_zone(struct field *field, vec3 point);
