/* Collects the triangles of an OBJ or glTF file as they are read. Corners in one place become one
 * vertex, and only the materials that a triangle uses are kept. Zero a mesh to start. */
#pragma once

#include "protocol/writer.h"
#include "rooms/level.h"

enum { MESH_MOST_TRIANGLES = 1 << 24 };

/* Items of one size, each kept once, in the order of their arrival. */
struct mesh_set {
    struct wire_writer items;
    uint32_t *slots; /* a hash table of each item's index, plus one */
    size_t count, slot_count;
};

struct mesh {
    struct mesh_set vertices, names;
    struct wire_writer triangles, triangle_materials;
    size_t triangle_count;
    level_material_name material;
};

/* Names the material of the triangles that follow; empty for none. */
void mesh_use_material(struct mesh *mesh, struct wire_bytes name);

bool mesh_add_triangle(struct mesh *mesh, vec3 a, vec3 b, vec3 c, struct fault *fault);

/* Copies what was collected into the level. */
bool mesh_finish(const struct mesh *mesh, struct level *level, struct fault *fault);

/* Frees what the mesh holds, and leaves it empty. */
void mesh_clear(struct mesh *mesh);
