#include "acoustics/walls.h"

enum { MAX_CROSSINGS = 256 };

static bool crosses(const struct mesh *mesh, uint32_t triangle, const struct ray *ray,
                    float *distance) {
    vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_sub(mesh->vertices[mesh->triangles[triangle][i]], ray->origin);
    int above = 0, below = 0;
    for (int i = 0; i < 3; i++) {
        float side = vec3_dot(ray->direction, vec3_cross(corners[i], corners[(i + 1) % 3]));
        above += side > 0, below += side < 0;
    }
    if (above && below) return false;
    vec3 normal = mesh_triangle_normal(mesh, triangle);
    *distance = vec3_dot(corners[0], normal) / vec3_dot(ray->direction, normal);
    return *distance >= 0 && *distance <= ray->length;
}

static int search_triangles(const struct mesh *mesh, const struct ray *ray, struct tree_hit *hits) {
    int count = 0;
    if (mesh->triangle_count > WALLS_MAX_UNBUILT_TRIANGLES) return 0;
    for (uint32_t i = 0; i < mesh->triangle_count && count < MAX_CROSSINGS; i++)
        if (crosses(mesh, i, ray, &hits[count].distance)) hits[count++].triangle = i;
    return count;
}

static void sort_by_distance(struct tree_hit *hits, int count) {
    for (int i = 1; i < count; i++) {
        struct tree_hit hit = hits[i];
        int to = i;
        for (; to > 0 && hits[to - 1].distance > hit.distance; to--) hits[to] = hits[to - 1];
        hits[to] = hit;
    }
}

static bool an_end_rests_on(const struct instance *instance, const struct ray *ray,
                            const struct tree_hit *hit) {
    vec3 normal = vec3_unit(affine_vector(
        &instance->normal_map, vec3_unit(mesh_triangle_normal(instance->mesh, hit->triangle))));
    float nearer_end = MIN(hit->distance, ray->length - hit->distance);
    return nearer_end * fabsf(vec3_dot(normal, ray->direction)) <= WORLD_CONTACT;
}

static void add_instance(struct walls *walls, const struct instance *instance,
                         const struct ray *ray, bool built, float margin) {
    const struct mesh *mesh = instance->mesh;
    struct ray local = {affine_point(&instance->inverse, ray->origin),
                        affine_vector(&instance->inverse, ray->direction), ray->length};
    struct tree_hit hits[MAX_CROSSINGS];
    built = built && mesh->tree;
    int count = built ? tree_all_hits(mesh->tree, &local, hits, MAX_CROSSINGS)
                      : search_triangles(mesh, &local, hits);
    for (int i = 0; built && i < count; i++) hits[i].triangle *= mesh->stride;
    sort_by_distance(hits, count);
    float last = -INFINITY;
    int crossings = 0;
    for (int i = 0; i < count; i++) {
        bool same_place = hits[i].distance - last <= margin;
        if (same_place || an_end_rests_on(instance, ray, &hits[i])) continue;
        last = hits[i].distance;
        bool leaves_solid = mesh->solid && crossings++ % 2;
        if (leaves_solid) continue;
        walls->count++;
        const struct material *material = mesh_material(mesh, hits[i].triangle);
        for (int octave = 0; octave < OCTAVES; octave++)
            walls->loss[octave] += material->loss[octave];
    }
}

static struct walls walls_along(const struct world *world, vec3 from, vec3 to, bool all_built) {
    struct walls walls = {0};
    if (all_built && !world_blocks(world, from, to)) return walls;
    vec3 step = vec3_sub(to, from);
    struct ray ray = {from, vec3_unit(step), vec3_length(step)};
    for (uint32_t i = 0; i < world->instance_count && walls.count < MAX_CROSSINGS; i++) {
        const struct instance *instance = &world->instances[i];
        if (bounds_meet_line(&instance->bounds, from, to))
            add_instance(&walls, instance, &ray, all_built || instance->mesh->ready, world->margin);
    }
    return walls;
}

/* A line that is blocked just to its left and just to its right goes through a crack. */
struct walls walls_between(const struct world *world, vec3 from, vec3 to, bool all_built) {
    from = vec3_add(from, world_nudge(world)), to = vec3_add(to, world_nudge(world));
    struct walls walls = walls_along(world, from, to, all_built);
    if (walls.count) return walls;
    vec3 aside = world_beside_crack(vec3_sub(to, from));
    if (!walls_along(world, vec3_add(from, aside), vec3_add(to, aside), all_built).count)
        return walls;
    return walls_along(world, vec3_sub(from, aside), vec3_sub(to, aside), all_built);
}
