/* The level's triangles, and how they are heard. Include <pinna.h>, not this file. */
#pragma once

#include "types.h"

/* Values by band are for the octaves from 125 Hz to 4 kHz. */
enum { PINNA_BANDS = 6 };

typedef struct pinna_material {
    uint32_t size;
    float scattering; /* 0 to 1 */
    const char *name; /* a built-in one, such as "concrete"; the other fields then do not count */
    float absorption[PINNA_BANDS];        /* of energy, 0 to 1 */
    float transmission_loss[PINNA_BANDS]; /* dB; 120 is opaque */
} pinna_material;

/* clang-format off */
#define PINNA_MATERIAL_INIT \
    {sizeof(pinna_material), PINNA_UNSET, NULL, {PINNA_UNSET, 0, 0, 0, 0, 0}, \
     {PINNA_UNSET, 0, 0, 0, 0, 0}}
/* clang-format on */
PINNA_API void pinna_material_init(pinna_material *material, uint32_t size);

typedef struct pinna_mesh_options {
    uint32_t size;
    uint32_t material_count;
    const pinna_material *materials;    /* one for the whole mesh, or several */
    const uint32_t *triangle_materials; /* with several: each triangle's index among them */
    const char *material;               /* or just the name of a built-in one */
    const float *transform;             /* 16 numbers, column-major; NULL: none */
    int32_t solid;                      /* going in and out of it counts as one wall */
    int32_t enabled;
    const char *group; /* for pinna_group_free() */
} pinna_mesh_options;

/* clang-format off */
#define PINNA_MESH_OPTIONS_INIT {sizeof(pinna_mesh_options), 0, NULL, NULL, NULL, NULL, 0, 1, NULL}
/* clang-format on */
PINNA_API void pinna_mesh_options_init(pinna_mesh_options *options, uint32_t size);

/* `indices` holds three for each triangle. Surfaces are two-sided. The arrays are copied. */
PINNA_API pinna_mesh pinna_mesh_add(pinna_client *client, const pinna_vec3 *vertices,
                                    uint32_t vertex_count, const uint32_t *indices,
                                    uint32_t triangle_count, const pinna_mesh_options *options);

/* A solid box: a wall, a door, a pillar. */
PINNA_API pinna_mesh pinna_mesh_add_box(pinna_client *client, pinna_vec3 center, pinna_vec3 size,
                                        const pinna_mesh_options *options);

PINNA_API pinna_status pinna_mesh_set_transform(pinna_client *client, pinna_mesh mesh,
                                                const float *transform);
PINNA_API pinna_status pinna_mesh_set_enabled(pinna_client *client, pinna_mesh mesh,
                                              int32_t enabled);
PINNA_API pinna_status pinna_mesh_free(pinna_client *client, pinna_mesh mesh);

enum {
    PINNA_ACOUSTICS_FULL = 0,  /* transmission, diffraction, reflections and reverb */
    PINNA_ACOUSTICS_WALLS = 1, /* only counts the surfaces in the way */
    PINNA_ACOUSTICS_OFF = 2
};

typedef struct pinna_acoustics {
    uint32_t size;
    int32_t model;       /* a PINNA_ACOUSTICS_ value */
    int32_t order;       /* of image sources, 0 to 4 */
    int32_t rays;        /* for the diffuse field */
    float obstruction;   /* what one surface lets through, under WALLS */
    int32_t air;         /* air absorption */
    int32_t travel_time; /* the direct sound is delayed by its distance too */
    float guide; /* 0 is physical; at 1 a hidden voice comes from the way that leads to it */
} pinna_acoustics;

/* clang-format off */
#define PINNA_ACOUSTICS_INIT {sizeof(pinna_acoustics), PINNA_ACOUSTICS_FULL, 3, 2048, 0.5f, 1, 0, 0}
/* clang-format on */
PINNA_API void pinna_acoustics_init(pinna_acoustics *acoustics, uint32_t size);

PINNA_API pinna_status pinna_scene_set_acoustics(pinna_client *client,
                                                 const pinna_acoustics *acoustics);

/* One way from a source to the listener. `direction` points from the listener, in world axes. */
typedef struct pinna_path {
    int32_t order; /* reflections on the way */
    float length;
    pinna_vec3 direction;
} pinna_path;

typedef struct pinna_probe {
    uint32_t size;
    int32_t direct_visible;
    int32_t walls;         /* surfaces in the way */
    uint32_t path_count;   /* specular paths found, however many were asked for */
    pinna_path diffracted; /* the shortest way round; its length is 0 if there is none */
    float t30[PINNA_BANDS];
    float reflected_db[PINNA_BANDS];
} pinna_probe;

/* clang-format off */
#define PINNA_PROBE_INIT {sizeof(pinna_probe), 0, 0, 0, {0, 0, {0, 0, 0}}, {0}, {0}}
/* clang-format on */

/* Waits while one pair of places is simulated. Up to `path_capacity` paths go into `paths`. */
PINNA_API pinna_status pinna_acoustics_probe(pinna_client *client, pinna_vec3 source,
                                             pinna_vec3 listener, pinna_probe *probe,
                                             pinna_path *paths, uint32_t path_capacity,
                                             double timeout, pinna_error *error);
