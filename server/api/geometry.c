/* geometry.*. */
#include "model/acoustics/geometry.h"

#include <stdio.h>

#include "api/call.h"

static void *allocate(struct call *call, size_t count, size_t size, struct fault *fault) {
    void *items = wire_arena_alloc(call->arena, count * size + 1);
    if (!items) (void)fail_no_memory(fault);
    return items;
}

static bool refuse_name(const char *key, const char *name, struct fault *fault) {
    char known[256] = "";
    for (int i = 0; material_name(i); i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 material_name(i));
    return fail(fault, FAULT_INVALID, "%s: \"%s\" is not built in; there are %s", key, name, known);
}

static bool read_material(const char *key, const struct wire_material *given,
                          struct material *material, struct fault *fault) {
    if (given->has.surface) {
        *material = material_make(given->surface.absorption, given->surface.scattering,
                                  given->surface.transmission_loss);
        return true;
    }
    const char *name = given->has.name ? given->name : material_name(0);
    return material_find(name, material) || refuse_name(key, name, fault);
}

static bool read_materials(struct call *call, const struct wire_geometry_add *params,
                           struct mesh_source *source, struct fault *fault) {
    if (params->has.materials && params->has.material)
        return fail(fault, FAULT_INVALID, "give material or materials, not both");
    if (params->has.materials != params->has.triangle_materials)
        return fail(fault, FAULT_INVALID, "materials and triangle_materials go together");
    if (params->has.materials && !params->materials.count)
        return fail(fault, FAULT_INVALID, "materials must not be empty");
    source->material_count = params->has.materials ? params->materials.count : 1;
    struct material *materials = allocate(call, source->material_count, sizeof *materials, fault);
    source->materials = materials;
    if (!materials) return false;
    if (!params->has.materials)
        return read_material("material", &params->material, materials, fault);
    for (size_t i = 0; i < source->material_count; i++) {
        char key[32];
        snprintf(key, sizeof key, "materials[%zu]", i);
        if (!read_material(key, &params->materials.items[i], &materials[i], fault)) return false;
    }
    return true;
}

static bool unpack(const char *key, struct wire_bytes bytes, size_t size, const void **items,
                   size_t *count, struct fault *fault) {
    *items = bytes.data, *count = bytes.size / size;
    return bytes.size % size == 0 ||
           fail(fault, FAULT_INVALID, "%s must be a multiple of %zu bytes, got %zu", key, size,
                bytes.size);
}

static bool read_vertices(const struct wire_vertices *given, struct mesh_source *source,
                          struct fault *fault) {
    source->vertices = given->list.items, source->vertex_count = given->list.count;
    return !given->has.packed || unpack("vertices", given->packed, sizeof(vec3), &source->vertices,
                                        &source->vertex_count, fault);
}

static bool read_triangles(struct call *call, const struct wire_triangles *given,
                           struct mesh_source *source, struct fault *fault) {
    if (given->has.packed)
        return unpack("triangles", given->packed, sizeof(uint32_t[3]), &source->triangles,
                      &source->triangle_count, fault);
    uint32_t *indices = allocate(call, 3 * given->list.count, sizeof *indices, fault);
    if (!indices) return false;
    source->triangles = indices, source->triangle_count = given->list.count;
    for (size_t i = 0; i < 3 * given->list.count; i++) {
        float index = given->list.items[i / 3][i % 3];
        indices[i] = (uint32_t)index;
        if ((float)indices[i] != index)
            return fail(fault, FAULT_INVALID, "triangles[%zu] has the index %g, which is not whole",
                        i / 3, index);
    }
    return true;
}

static bool read_triangle_materials(struct call *call, const struct wire_triangle_materials *given,
                                    struct mesh_source *source, struct fault *fault) {
    size_t count = given->list.count;
    if (given->has.packed) {
        if (!unpack("triangle_materials", given->packed, sizeof(uint32_t),
                    &source->triangle_materials, &count, fault))
            return false;
    } else {
        uint32_t *indices = allocate(call, count, sizeof *indices, fault);
        if (!indices) return false;
        for (size_t i = 0; i < count; i++) indices[i] = (uint32_t)given->list.items[i];
        source->triangle_materials = indices;
    }
    return count == source->triangle_count ||
           fail(fault, FAULT_INVALID,
                "triangle_materials has %zu items, but there are %zu triangles", count,
                source->triangle_count);
}

/* `corners` is for a box's vertices. */
static bool read_shape(struct call *call, const struct wire_geometry_add *params, vec3 corners[8],
                       struct mesh_source *source, struct fault *fault) {
    if (params->has.box && (params->has.vertices || params->has.triangles))
        return fail(fault, FAULT_INVALID, "give box, or vertices and triangles, not both");
    if (params->has.box) {
        mesh_source_box(source, vec3_from(params->box.center), vec3_from(params->box.size),
                        corners);
        return true;
    }
    if (!params->has.vertices || !params->has.triangles)
        return fail(fault, FAULT_INVALID, "give box, or both vertices and triangles");
    source->solid = params->solid;
    return read_vertices(&params->vertices, source, fault) &&
           read_triangles(call, &params->triangles, source, fault);
}

struct pending_add {
    struct geometry_waiter waiter;
    struct call *call;
    struct wire_geometry_add_result result;
};

static void answer_add(struct geometry_waiter *waiter, const struct fault *fault) {
    struct pending_add *pending = CONTAINER_OF(waiter, struct pending_add, waiter);
    call_answer(pending->call, !fault, &pending->result, fault);
}

void api_geometry_add(struct call *call, const struct wire_geometry_add *params) {
    struct pending_add *pending = call_allocate(call, sizeof *pending);
    if (!pending) return;
    const struct object_terms terms = {call->client, call->scene, params->handle, params->detach};
    struct fault fault;
    struct mesh_source source = {0};
    vec3 corners[8];
    bool is_read = read_shape(call, params, corners, &source, &fault) &&
                   read_materials(call, params, &source, &fault) &&
                   (!params->has.triangle_materials ||
                    read_triangle_materials(call, &params->triangle_materials, &source, &fault));
    struct geometry *geometry =
        is_read ? geometry_add(&terms, &source, params->transform, params->enabled, &fault) : NULL;
    if (!geometry) {
        call_fail(call, &fault);
        return;
    }
    *pending = (struct pending_add){{answer_add}, call, {.handle = geometry->object.handle}};
    if (!geometry_is_slow(geometry) || call->batch) {
        answer_add(&pending->waiter, NULL);
        return;
    }
    geometry->waiter = &pending->waiter;
    call_defer(call);
}

void api_geometry_set(struct call *call, const struct wire_geometry_set *params) {
    struct fault fault;
    struct geometry *geometry = geometry_find(call->scene, params->handle, &fault);
    if (!geometry) {
        call_fail(call, &fault);
        return;
    }
    float kept[16];
    geometry_matrix(geometry, kept);
    const float *matrix = params->named.transform ? params->transform : kept;
    bool enabled = params->named.enabled ? params->enabled : geometry->enabled;
    call_answer(call, geometry_set(geometry, matrix, enabled, &fault), NULL, &fault);
}

void api_geometry_get(struct call *call, const struct wire_geometry_get *params) {
    struct fault fault;
    const struct geometry *geometry = geometry_find(call->scene, params->handle, &fault);
    struct wire_geometry_get_result result = {.handle = params->handle};
    if (geometry) {
        result.enabled = geometry->enabled;
        result.solid = geometry->placed.mesh->solid;
        result.triangles = geometry->placed.mesh->triangle_count;
        geometry_matrix(geometry, result.transform);
    }
    call_answer(call, geometry, &result, &fault);
}

void api_geometry_free(struct call *call, const struct wire_geometry_free *params) {
    struct fault fault;
    struct geometry *geometry = geometry_find(call->scene, params->handle, &fault);
    bool found = geometry;
    if (found) geometry_free(geometry);
    call_answer(call, found, NULL, &fault);
}

void api_geometry_materials(struct call *call, const struct wire_geometry_materials *params) {
    (void)params;
    int count = 0;
    while (material_name(count)) count++;
    struct wire_built_in_material *list = call_allocate(call, count * sizeof *list);
    if (!list) return;
    for (int i = 0; i < count; i++) {
        struct material material;
        material_find(material_name(i), &material);
        snprintf(list[i].name, sizeof list[i].name, "%s", material_name(i));
        material_values(&material, list[i].absorption, &list[i].scattering,
                        list[i].transmission_loss);
    }
    call_reply(call, &(struct wire_geometry_materials_result){.materials = {list, count}});
}
