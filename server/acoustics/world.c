#include "acoustics/world.h"

#include <float.h>
#include <stdlib.h>

#include "acoustics/key_table.h"

static const float LEAST_MARGIN = 1e-4f;
static const float FLOOR_COSINE = 0.5f; /* a steeper surface is a wall */
static const float ORDINARY_TANGLE = 32;
static const vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* The middle of the mesh with the most triangles. A new origin discards all that a simulation
 * knows, so the last one is kept while it is near enough. */
static vec3 choose_origin(const struct placed_mesh *meshes, uint32_t count, float meters_per_unit,
                          const vec3 *last) {
    const float near_enough = 600; /* metres */
    const struct placed_mesh *largest = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!largest || meshes[i].mesh->triangle_count > largest->mesh->triangle_count)
            largest = &meshes[i];
    vec3 middle = largest ? affine_point(&largest->transform, largest->mesh->center) : (vec3){0};
    return last && vec3_distance(*last, middle) * meters_per_unit < near_enough ? *last : middle;
}

/* One coordinate of where the mesh's centre goes. The terms are large and nearly cancel. */
static float center_along(const struct placed_mesh *placed, vec3 origin, vec3 axis) {
    const struct affine *map = &placed->transform;
    vec3 center = placed->mesh->center;
    return (double)vec3_dot(map->x, axis) * center.x + (double)vec3_dot(map->y, axis) * center.y +
           (double)vec3_dot(map->z, axis) * center.z + vec3_dot(map->shift, axis) -
           vec3_dot(origin, axis);
}

static struct instance place(const struct world *world, const struct placed_mesh *placed) {
    float meters = world->meters_per_unit;
    vec3 center = {center_along(placed, world->origin, AXES[0]),
                   center_along(placed, world->origin, AXES[1]),
                   center_along(placed, world->origin, AXES[2])};
    struct affine map = {vec3_scale(placed->transform.x, meters),
                         vec3_scale(placed->transform.y, meters),
                         vec3_scale(placed->transform.z, meters), vec3_scale(center, meters)};
    return (struct instance){.mesh = placed->mesh,
                             .map = map,
                             .inverse = affine_inverse(&map),
                             .normal_map = affine_for_normals(&map),
                             .bounds = bounds_map(&placed->mesh->bounds, &map, WORLD_CONTACT)};
}

struct world *world_create(const struct placed_mesh *meshes, uint32_t count, float meters_per_unit,
                           uint64_t version, const vec3 *last_origin) {
    struct world *world = malloc(sizeof *world + count * sizeof *world->instances);
    if (!world) return NULL;
    *world = (struct world){.references = 1,
                            .version = version,
                            .origin = choose_origin(meshes, count, meters_per_unit, last_origin),
                            .meters_per_unit = meters_per_unit,
                            .bounds = BOUNDS_EMPTY,
                            .instance_count = count};
    float reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        world->instances[i] = place(world, &meshes[i]);
        meshes[i].mesh->references++;
        world->bounds = bounds_join(world->bounds, &world->instances[i].bounds);
        reach = MAX(reach, bounds_reach(&world->instances[i].bounds));
    }
    world->margin = MIN(LEAST_MARGIN + 4 * FLT_EPSILON * reach, WORLD_CONTACT);
    return world;
}

void world_release(struct world *world) {
    if (!world || --world->references) return;
    tree_destroy(world->tree);
    for (uint32_t i = 0; i < world->instance_count; i++) mesh_release(world->instances[i].mesh);
    free(world);
}

/* Meshes that lie in one another add up. */
static float measure_tangle(const struct world *world) {
    enum { POINTS = 16 };
    float worst = 0;
    for (uint32_t i = 0; i < world->instance_count; i++)
        worst = MAX(worst, world->instances[i].mesh->tangle);
    for (uint32_t k = 0; k < world->instance_count; k += world->instance_count / POINTS + 1) {
        vec3 point = bounds_center(&world->instances[k].bounds);
        float sum = 0;
        for (uint32_t i = 0; i < world->instance_count; i++)
            if (bounds_contain(&world->instances[i].bounds, point))
                sum += world->instances[i].mesh->tangle;
        worst = MAX(worst, sum);
    }
    return worst;
}

/* Of the tangled meshes in too dense a heap, rays meet only a sample. Returns the tangle that is
 * left. */
static float thin_out(const struct world *world, struct tree_member *members) {
    float tangle = measure_tangle(world);
    uint32_t stride = 1 + (uint32_t)(tangle / (2 * MESH_MAX_TANGLE)), tangled = 0;
    for (uint32_t i = 0; i < world->instance_count; i++)
        if (world->instances[i].mesh->tangle > ORDINARY_TANGLE && tangled++ % stride)
            members[i].tree = NULL;
    return tangled > world->instance_count / 2 ? tangle / (float)stride : tangle;
}

bool world_build(struct world *world, struct tracer *tracer) {
    if (world->tree) return true;
    struct tree_member *members = calloc(world->instance_count + 1, sizeof *members);
    bool whole = members;
    for (uint32_t i = 0; whole && i < world->instance_count; i++) {
        members[i] = (struct tree_member){world->instances[i].mesh->tree, world->instances[i].map};
        whole = members[i].tree;
    }
    if (whole) world->coarseness = MAX(thin_out(world, members) / ORDINARY_TANGLE, 1);
    if (whole) world->tree = tree_of_trees(tracer, members, world->instance_count);
    free(members);
    return world->tree;
}

/* A lone mesh is traced in its own tree, which is faster than through the world's. */
static const struct tree *aim(const struct world *world, struct ray *ray) {
    if (world->instance_count != 1) return world->tree;
    ray->origin = affine_point(&world->instances[0].inverse, ray->origin);
    ray->direction = affine_vector(&world->instances[0].inverse, ray->direction);
    return world->instances[0].mesh->tree;
}

bool world_hit(const struct world *world, const struct ray *ray, struct hit *hit) {
    struct ray aimed = *ray;
    struct tree_hit found;
    if (!tree_first_hit(aim(world, &aimed), &aimed, &found)) return false;
    uint32_t member = world->instance_count == 1 ? 0 : found.member;
    const struct instance *instance = &world->instances[member];
    found.triangle *= instance->mesh->stride;
    uint32_t facet = instance->mesh->triangle_facets[found.triangle];
    vec3 normal =
        vec3_unit(affine_vector(&instance->normal_map, instance->mesh->facets[facet].normal));
    if (vec3_dot(normal, ray->direction) > 0) normal = vec3_scale(normal, -1);
    *hit = (struct hit){
        found.distance, normal, {member, facet}, mesh_material(instance->mesh, found.triangle)};
    return true;
}

bool world_hit_between(const struct world *world, vec3 from, vec3 to, struct hit *hit) {
    vec3 step = vec3_sub(to, from);
    return world_hit(world, &(struct ray){from, vec3_unit(step), vec3_length(step)}, hit);
}

bool world_blocks(const struct world *world, vec3 from, vec3 to) {
    struct ray ray = {from, vec3_sub(to, from), 1};
    return tree_blocks(aim(world, &ray), &ray);
}

vec3 world_lift(const struct world *world, vec3 point, vec3 other, vec3 up) {
    const float reach = 2 * WORLD_CONTACT;
    for (int axis = 0; axis < 3; axis++) {
        struct ray ray = {vec3_add_scaled(point, AXES[axis], -reach), AXES[axis], 2 * reach};
        struct hit hit;
        if (!world_hit(world, &ray, &hit)) continue;
        float height = (reach - hit.distance) * vec3_dot(ray.direction, hit.normal);
        if (fabsf(height) > WORLD_CONTACT) continue;
        float side = vec3_dot(vec3_sub(other, point), hit.normal) + height;
        float upward = vec3_dot(vec3_unit(up), hit.normal);
        if (fabsf(side) <= WORLD_CONTACT) side = fabsf(upward) > FLOOR_COSINE ? upward : height;
        point = vec3_add_scaled(point, hit.normal, copysignf(1.1f * WORLD_CONTACT, side) - height);
    }
    return point;
}

float world_free_distance(const struct world *world, vec3 from, vec3 direction, float limit) {
    struct hit hit;
    return world_hit(world, &(struct ray){from, direction, limit}, &hit) ? hit.distance : limit;
}

vec3 world_keep_clear(const struct world *world, vec3 point, float distance) {
    for (int axis = 0; axis < 3; axis++) {
        float ahead = world_free_distance(world, point, AXES[axis], 2 * distance);
        float behind = world_free_distance(world, point, vec3_scale(AXES[axis], -1), 2 * distance);
        float step = ahead + behind < 2 * distance ? (ahead - behind) / 2
                                                   : clampf(0, distance - behind, ahead - distance);
        point = vec3_add_scaled(point, AXES[axis], step);
    }
    return point;
}

uint64_t world_surface_key(const struct world *world, struct surface surface) {
    return key_extend(0, world->instances[surface.instance].mesh->id << 32 | surface.facet);
}
