#include "model/acoustics/geometry.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/log.h"
#include "model/acoustics/state.h"
#include "model/monitors/state_dump.h"

/* Of a matrix's determinant over the product of its axes' lengths, and of those lengths. */
static const float LEAST_VOLUME = 1e-6f, LEAST_SCALE = 1e-6f, GREATEST_SCALE = 1e6f;

static void abandon(struct object *object) {
    geometry_free(CONTAINER_OF(object, struct geometry, object));
}

static const struct object_class geometry_class = {.name = "mesh", .abandon = abandon};

struct geometry *geometry_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &geometry_class, fault);
    return object ? CONTAINER_OF(object, struct geometry, object) : NULL;
}

static bool read_matrix(const float matrix[16], struct affine *map, struct fault *fault) {
    const float slack = 1e-5f;
    if (fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) + fabsf(matrix[15] - 1) > slack)
        return fail(fault, FAULT_INVALID,
                    "transform must be column-major, with a last row of 0, 0, 0, 1; got %g, %g, "
                    "%g, %g",
                    matrix[3], matrix[7], matrix[11], matrix[15]);
    *map = (struct affine){vec3_from(matrix), vec3_from(matrix + 4), vec3_from(matrix + 8),
                           vec3_from(matrix + 12)};
    float x = vec3_length(map->x), y = vec3_length(map->y), z = vec3_length(map->z);
    if (MIN(x, MIN(y, z)) < LEAST_SCALE || affine_stretch(map) > GREATEST_SCALE ||
        fabsf(affine_determinant(map)) < LEAST_VOLUME * x * y * z)
        return fail(fault, FAULT_INVALID,
                    "transform must scale by %g to %g, and must not flatten the mesh", LEAST_SCALE,
                    GREATEST_SCALE);
    return true;
}

void geometry_matrix(const struct geometry *geometry, float matrix[16]) {
    const struct affine *map = &geometry->placed.transform;
    const vec3 columns[] = {map->x, map->y, map->z, map->shift};
    for (int i = 0; i < 4; i++) {
        vec3_store(matrix + 4 * i, columns[i]);
        matrix[4 * i + 3] = i == 3;
    }
}

/* Vertices and materials that no triangle needs take memory too. */
static int64_t cost_of(const struct mesh_source *source) {
    return (int64_t)MAX(source->triangle_count,
                        MAX(source->vertex_count / 3, source->material_count - 1));
}

static bool check_limits(const struct acoustics *acoustics, int64_t cost, struct fault *fault) {
    const struct wire_limits *limits = &acoustics->simulator->core->settings->limits;
    if (acoustics->mesh_count >= limits->meshes)
        return fail(fault, FAULT_LIMIT, "a scene has at most %" PRId64 " meshes (meshes)",
                    limits->meshes);
    if (acoustics->triangle_count + cost > limits->triangles)
        return fail(fault, FAULT_LIMIT,
                    "a scene has at most %" PRId64 " triangles (triangles); it has %" PRId64
                    ", and this mesh counts as %" PRId64,
                    limits->triangles, acoustics->triangle_count, cost);
    return true;
}

struct geometry *geometry_add(const struct object_terms *terms, const struct mesh_source *source,
                              const float matrix[16], bool enabled, struct fault *fault) {
    struct acoustics *acoustics = acoustics_of(terms->scene, fault);
    struct geometry staged = {.enabled = enabled, .cost = cost_of(source)};
    if (!acoustics || !read_matrix(matrix, &staged.placed.transform, fault) ||
        !check_limits(acoustics, staged.cost, fault))
        return NULL;
    staged.placed.mesh = mesh_create(source, acoustics->serial + 1, fault);
    if (!staged.placed.mesh) return NULL;
    struct geometry *geometry = malloc(sizeof *geometry);
    if (geometry) *geometry = staged;
    if (!(geometry ? object_add(&geometry->object, &geometry_class, terms, fault)
                   : fail_no_memory(fault))) {
        mesh_release(staged.placed.mesh);
        free(geometry);
        return NULL;
    }
    list_append(&acoustics->geometry, &geometry->in_acoustics);
    list_append(&acoustics->unbuilt, &geometry->in_unbuilt);
    acoustics->serial++, acoustics->mesh_count++, acoustics->unbuilt_count++;
    acoustics->triangle_count += staged.cost;
    acoustics_geometry_changed(acoustics);
    return geometry;
}

bool geometry_set(struct geometry *geometry, const float matrix[16], bool enabled,
                  struct fault *fault) {
    struct affine map;
    if (!read_matrix(matrix, &map, fault)) return false;
    /* Games often set a mesh that has not moved, and each change discards the simulation's
     * history. */
    bool changed = enabled != geometry->enabled ||
                   (enabled && !affine_equal(&map, &geometry->placed.transform));
    geometry->placed.transform = map;
    geometry->enabled = enabled;
    if (changed) acoustics_geometry_changed(geometry->object.scene->acoustics);
    return true;
}

static void tell_waiter(struct geometry *geometry, const struct fault *fault) {
    struct geometry_waiter *waiter = geometry->waiter;
    geometry->waiter = NULL;
    if (waiter) waiter->done(waiter, fault);
}

void geometry_free(struct geometry *geometry) {
    struct acoustics *acoustics = geometry->object.scene->acoustics;
    tell_waiter(geometry, NULL);
    list_remove(&geometry->in_acoustics);
    list_remove(&geometry->in_unbuilt);
    acoustics->mesh_count--;
    acoustics->unbuilt_count -= !geometry->built;
    acoustics->triangle_count -= geometry->cost;
    acoustics_geometry_changed(acoustics);
    object_remove(&geometry->object);
    mesh_release(geometry->placed.mesh);
    free(geometry);
}

bool geometry_is_slow(const struct geometry *geometry) {
    return geometry->placed.mesh->triangle_count > WALLS_MAX_UNBUILT_TRIANGLES;
}

void geometry_describe(const struct geometry *geometry, struct state_dump *dump) {
    const struct mesh *mesh = geometry->placed.mesh;
    vec3 *vertices = malloc((mesh->vertex_count + 1) * sizeof *vertices);
    struct wire_material *materials = calloc(mesh->material_count, sizeof *materials);
    for (uint32_t i = 0; vertices && i < mesh->vertex_count; i++)
        vertices[i] = vec3_add(mesh->vertices[i], mesh->center);
    for (uint32_t i = 0; materials && i < mesh->material_count; i++) {
        struct wire_surface *surface = &materials[i].surface;
        material_values(&mesh->materials[i], surface->absorption, &surface->scattering,
                        surface->transmission_loss);
        surface->has.absorption = surface->has.scattering = surface->has.transmission_loss = true;
        materials[i].has.surface = true;
    }
    bool has_many = mesh->triangle_materials;
    size_t index_bytes = mesh->triangle_count * sizeof(uint32_t);
    struct wire_geometry_add add = {
        .vertices = {.packed = {vertices, mesh->vertex_count * sizeof(vec3)}, .has.packed = true},
        .triangles = {.packed = {mesh->triangles, 3 * index_bytes}, .has.packed = true},
        .materials = {materials, mesh->material_count},
        .triangle_materials = {.packed = {mesh->triangle_materials, index_bytes},
                               .has.packed = true},
        .solid = mesh->solid,
        .enabled = geometry->enabled,
        .has = {.vertices = true,
                .triangles = true,
                .material = !has_many,
                .materials = has_many,
                .triangle_materials = has_many,
                .solid = true,
                .transform = true,
                .enabled = true}};
    geometry_matrix(geometry, add.transform);
    if (vertices && materials) {
        add.material = materials[0];
        state_dump_call(dump, "geometry.add", &add, geometry->object.handle);
    }
    free(vertices);
    free(materials);
}

void geometry_note_built(struct acoustics *acoustics) {
    LIST_EACH(link, &acoustics->unbuilt) {
        struct geometry *geometry = CONTAINER_OF(link, struct geometry, in_unbuilt);
        const struct mesh *mesh = geometry->placed.mesh;
        if (!mesh->ready) continue;
        list_remove(link);
        geometry->built = true;
        acoustics->unbuilt_count--;
        if (mesh->tree) {
            tell_waiter(geometry, NULL);
            continue;
        }
        struct fault fault;
        (void)fail_no_memory(&fault);
        log_line("a mesh of %u triangles was dropped: %s", mesh->triangle_count, fault.message);
        tell_waiter(geometry, &fault);
        geometry_free(geometry);
    }
}
