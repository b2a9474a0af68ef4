#include "rooms/mesh.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "protocol/escape.h"

static uint32_t *find_slot(const struct mesh_set *set, const void *item, size_t size) {
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)item)[i]) * 0x100000001b3;
    for (size_t at = hash ^ hash >> 32;; at++) {
        uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
        if (!*slot || !memcmp(set->items.data + (*slot - 1) * size, item, size)) return slot;
    }
}

static bool grow(struct mesh_set *set, size_t size) {
    free(set->slots);
    set->slot_count = MAX(2 * set->slot_count, 64);
    set->slots = calloc(set->slot_count, sizeof *set->slots);
    for (size_t i = 0; set->slots && i < set->count; i++)
        *find_slot(set, set->items.data + i * size, size) = (uint32_t)i + 1;
    return set->slots;
}

/* Adds the item if it is new, and appends its index to `indices`. False when out of memory. */
static bool put_index(struct wire_writer *indices, struct mesh_set *set, const void *item,
                      size_t size) {
    if (2 * set->count >= set->slot_count && !grow(set, size)) return false;
    uint32_t *slot = find_slot(set, item, size);
    if (!*slot) {
        wire_put_raw(&set->items, item, size);
        *slot = (uint32_t)++set->count;
    }
    wire_put_raw(indices, &(uint32_t){*slot - 1}, sizeof(uint32_t));
    return !indices->failed && !set->items.failed;
}

void mesh_use_material(struct mesh *mesh, struct wire_bytes name) {
    size_t size = utf8_valid_prefix(name.data, MIN(name.size, sizeof mesh->material - 1));
    memset(mesh->material, 0, sizeof mesh->material);
    if (size) memcpy(mesh->material, name.data, size);
}

bool mesh_add_triangle(struct mesh *mesh, vec3 a, vec3 b, vec3 c, struct fault *fault) {
    if (mesh->triangle_count++ == MESH_MOST_TRIANGLES)
        return fail(fault, FAULT_LIMIT, "over the limit of %d triangles", MESH_MOST_TRIANGLES);
    const vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        vec3 corner = vec3_add(corners[i], (vec3){0, 0, 0}); /* makes -0 into 0 */
        if (!vec3_is_finite(corner))
            return fail(fault, FAULT_BAD_FILE, "a corner's position is not a finite number");
        if (!put_index(&mesh->triangles, &mesh->vertices, &corner, sizeof corner))
            return fail_no_memory(fault);
    }
    return put_index(&mesh->triangle_materials, &mesh->names, mesh->material,
                     sizeof mesh->material) ||
           fail_no_memory(fault);
}

bool mesh_finish(const struct mesh *mesh, struct level *level, struct fault *fault) {
    level->vertex_count = mesh->vertices.count;
    level->triangle_count = mesh->triangle_count;
    level->name_count = mesh->names.count;
    if (!level_allocate(level, fault)) return false;
    level->names = wire_arena_alloc(level->arena, mesh->names.items.size);
    level->triangle_names = wire_arena_alloc(level->arena, mesh->triangle_materials.size);
    if (!level->names || !level->triangle_names) return fail_no_memory(fault);
    memcpy(level->vertices, mesh->vertices.items.data, mesh->vertices.items.size);
    memcpy(level->triangles, mesh->triangles.data, mesh->triangles.size);
    memcpy(level->names, mesh->names.items.data, mesh->names.items.size);
    memcpy(level->triangle_names, mesh->triangle_materials.data, mesh->triangle_materials.size);
    return true;
}

void mesh_clear(struct mesh *mesh) {
    free(mesh->vertices.slots);
    free(mesh->names.slots);
    wire_writer_free(&mesh->vertices.items);
    wire_writer_free(&mesh->names.items);
    wire_writer_free(&mesh->triangles);
    wire_writer_free(&mesh->triangle_materials);
    *mesh = (struct mesh){0};
}
