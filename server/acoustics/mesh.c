#include "acoustics/mesh.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "acoustics/facets.h"
#include "base/random.h"

/* Metres by which a facet may depart from its plane. */
static const float FLATNESS = 0.001f;

static bool check_vertices(const struct mesh *mesh, struct fault *fault) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vec3 v = mesh->vertices[i];
        if (!(fabsf(v.x) <= MESH_MAX_COORDINATE && fabsf(v.y) <= MESH_MAX_COORDINATE &&
              fabsf(v.z) <= MESH_MAX_COORDINATE))
            return fail(fault, FAULT_INVALID,
                        "vertices[%u] must be finite and within %g of 0, got %g, %g, %g", i,
                        MESH_MAX_COORDINATE, v.x, v.y, v.z);
    }
    return true;
}

/* Vertices that no triangle uses do not count toward the bounds. */
static bool measure_triangles(struct mesh *mesh, struct fault *fault) {
    struct bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t index = mesh->triangles[i][corner];
            if (index >= mesh->vertex_count)
                return fail(fault, FAULT_INVALID,
                            "triangles[%u] has the index %u, but there are only %u vertices", i,
                            index, mesh->vertex_count);
            bounds_include(&bounds, mesh->vertices[index]);
        }
    }
    mesh->bounds = mesh->triangle_count ? bounds : (struct bounds){0};
    return true;
}

static bool copy_triangle_materials(struct mesh *mesh, const struct mesh_source *source,
                                    struct fault *fault) {
    if (!source->triangle_materials) return true;
    mesh->triangle_materials = malloc((mesh->triangle_count + 1) * sizeof(uint32_t));
    if (!mesh->triangle_materials) return fail_no_memory(fault);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t index;
        memcpy(&index, (const char *)source->triangle_materials + i * sizeof index, sizeof index);
        if (index >= source->material_count)
            return fail(fault, FAULT_INVALID,
                        "triangle_materials[%u] is %u, but there are only %zu materials", i, index,
                        source->material_count);
        mesh->triangle_materials[i] = index;
    }
    return true;
}

/* The middle of a range, if taking it off any number in the range is exact; else the range is near
 * enough to 0 as it is. */
static float exact_middle(float low, float high) {
    bool is_far = low * high > 0 && fabsf(high - low) <= MIN(fabsf(low), fabsf(high));
    return is_far ? (low + high) / 2 : 0;
}

static void recenter(struct mesh *mesh) {
    vec3 low = mesh->bounds.low, high = mesh->bounds.high;
    mesh->center = (vec3){exact_middle(low.x, high.x), exact_middle(low.y, high.y),
                          exact_middle(low.z, high.z)};
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i] = vec3_sub(mesh->vertices[i], mesh->center);
    mesh->bounds = (struct bounds){vec3_sub(mesh->bounds.low, mesh->center),
                                   vec3_sub(mesh->bounds.high, mesh->center)};
}

/* With one spare item, which the tracer may read. */
static void *copy_items(const void *items, size_t count, size_t size) {
    void *copy = calloc(count + 1, size);
    if (copy && count) memcpy(copy, items, count * size);
    return copy;
}

static bool fill(struct mesh *mesh, const struct mesh_source *source, struct fault *fault) {
    mesh->vertices = copy_items(source->vertices, source->vertex_count, sizeof(vec3));
    mesh->triangles = copy_items(source->triangles, source->triangle_count, sizeof(uint32_t[3]));
    mesh->materials =
        copy_items(source->materials, source->material_count, sizeof(struct material));
    if (!mesh->vertices || !mesh->triangles || !mesh->materials) return fail_no_memory(fault);
    if (!check_vertices(mesh, fault) || !measure_triangles(mesh, fault) ||
        !copy_triangle_materials(mesh, source, fault))
        return false;
    recenter(mesh);
    return true;
}

struct mesh *mesh_create(const struct mesh_source *source, uint64_t id, struct fault *fault) {
    struct mesh *mesh = malloc(sizeof *mesh);
    if (!mesh) return (void)fail_no_memory(fault), NULL;
    *mesh = (struct mesh){.references = 1,
                          .id = id,
                          .solid = source->solid,
                          .vertex_count = source->vertex_count,
                          .triangle_count = source->triangle_count,
                          .material_count = source->material_count};
    if (fill(mesh, source, fault)) return mesh;
    mesh_release(mesh);
    return NULL;
}

void mesh_source_box(struct mesh_source *source, vec3 center, vec3 size, vec3 corners[8]) {
    static const uint32_t triangles[12][3] = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6},
                                              {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3},
                                              {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    struct bounds bounds = {vec3_add_scaled(center, size, -0.5f),
                            vec3_add_scaled(center, size, 0.5f)};
    for (int i = 0; i < 8; i++) corners[i] = bounds_corner(&bounds, i);
    source->vertices = corners, source->vertex_count = 8;
    source->triangles = triangles, source->triangle_count = COUNT_OF(triangles);
    source->solid = true;
}

void mesh_release(struct mesh *mesh) {
    if (--mesh->references) return;
    tree_destroy(mesh->tree);
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->materials);
    free(mesh->triangle_materials);
    free(mesh->triangle_facets);
    free(mesh->facets);
    free(mesh->rims);
    free(mesh);
}

static struct bounds triangle_bounds(const struct mesh *mesh, uint32_t triangle) {
    struct bounds bounds = BOUNDS_EMPTY;
    for (int i = 0; i < 3; i++)
        bounds_include(&bounds, mesh->vertices[mesh->triangles[triangle][i]]);
    return bounds;
}

/* The middles of some triangles are tried against some others. */
static float measure_tangle(const struct mesh *mesh) {
    enum { POINTS = 32, MOST_TRIED = 8192 };
    uint32_t count = mesh->triangle_count, tried = MIN(count, MOST_TRIED), inside = 0;
    if (!count) return 0;
    struct random random = {1};
    uint32_t owners[POINTS];
    vec3 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        owners[i] = random_below(&random, count);
        struct bounds bounds = triangle_bounds(mesh, owners[i]);
        points[i] = bounds_center(&bounds);
    }
    for (uint32_t k = 0; k < tried; k++) {
        uint32_t triangle = tried == count ? k : random_below(&random, count);
        struct bounds bounds = triangle_bounds(mesh, triangle);
        for (int i = 0; i < POINTS; i++)
            inside += triangle != owners[i] && bounds_contain(&bounds, points[i]);
    }
    return 1 + (float)inside / POINTS * count / tried;
}

bool mesh_build(struct mesh *mesh, struct tracer *tracer, float meters) {
    float rounding = 2 * FLT_EPSILON * (vec3_length(mesh->center) + bounds_reach(&mesh->bounds));
    if (!facets_find(mesh, FLATNESS / meters + rounding)) return false;
    float tangle = measure_tangle(mesh);
    mesh->stride = 1 + (uint32_t)(tangle / MESH_MAX_TANGLE);
    mesh->tangle = tangle / (float)mesh->stride;
    mesh->tree = tree_of_triangles(tracer, mesh->vertices, mesh->vertex_count,
                                   (const uint32_t(*)[3])mesh->triangles, mesh->triangle_count,
                                   mesh->stride);
    return mesh->tree;
}
