#include "acoustics/edges.h"

#include "acoustics/key_table.h"

enum { CAPACITY = 16384, MAX_PER_RIM = 15, MAX_SAMPLES = 48, BISECTIONS = 12, RAYS_TO_FEEL = 3 };
/* In metres. A gap narrower than the clearance is shut. */
static const float CLEARANCE = 0.01f, SAMPLE_SPACING = 0.5f;
/* The cosine above which a surface carries on in the same plane. */
static const float FLAT = 0.9999f;

struct edges {
    const struct world *world;
    uint64_t version;
    struct key_table rims; /* to (MAX_PER_RIM + 1) * first edge + their number */
    int count;
    struct edge all[CAPACITY];
};

struct edges *edges_create(void) {
    struct edges *edges = calloc(1, sizeof *edges);
    if (edges && key_table_init(&edges->rims, CAPACITY)) return edges;
    free(edges);
    return NULL;
}

void edges_destroy(struct edges *edges) {
    if (!edges) return;
    key_table_destroy(&edges->rims);
    free(edges);
}

void edges_enter(struct edges *edges, const struct world *world) {
    bool roomy = MAX(edges->count, (int)edges->rims.count) < CAPACITY * 3 / 4;
    edges->world = world;
    if (edges->version == world->version && roomy) return;
    edges->version = world->version;
    edges->count = 0;
    key_table_clear(&edges->rims);
}

struct face face_from_hit(const struct world *world, const struct hit *hit) {
    return (struct face){hit->surface,
                         vec3_dot(world_facet_area(world, hit->surface), hit->normal) < 0};
}

uint64_t face_key(const struct world *world, struct face face) {
    return world_surface_key(world, face.surface) + face.back;
}

struct edge face_rim_line(const struct world *world, struct face face, uint32_t index) {
    const struct instance *instance = &world->instances[face.surface.instance];
    const struct mesh *mesh = instance->mesh;
    struct rim rim = mesh->rims[world_facet(world, face.surface)->first_rim + index];
    vec3 start = affine_point(&instance->map, mesh->vertices[rim.from]);
    vec3 step = vec3_sub(affine_point(&instance->map, mesh->vertices[rim.to]), start);
    return (struct edge){.start = start,
                         .along = vec3_unit(step),
                         .length = vec3_length(step),
                         .face = face,
                         .rim = index};
}

/* Feels round the rim at one point: over the face, down past the rim, and back under the face. */
static struct edge feel(const struct world *world, const struct edge *rim, float distance) {
    struct edge edge = *rim;
    float step = CLEARANCE + world->margin;
    vec3 point = vec3_add_scaled(rim->start, rim->along, distance);
    vec3 inside = vec3_add_scaled(point, rim->outward, -step);
    vec3 outside = vec3_add_scaled(point, rim->outward, step);
    /* Not as far as `step`, or the rays would run along a wall that meets this at 45 degrees. */
    vec3 lift = vec3_scale(rim->normal, 0.7f * step);
    struct hit hit;
    bool closed = world_hit_between(world, vec3_add(inside, lift), vec3_add(outside, lift), &hit);
    bool sloping =
        !closed && world_hit_between(world, vec3_add(outside, lift), vec3_sub(outside, lift), &hit);
    if (sloping)
        closed =
            vec3_dot(hit.normal, rim->normal) > FLAT || vec3_dot(hit.normal, rim->outward) <= 0;
    edge.open = !closed;
    edge.thin = !closed && !sloping &&
                !world_hit_between(world, vec3_sub(outside, lift), vec3_sub(inside, lift), &hit);
    if (!edge.thin) edge.beyond = face_from_hit(world, &hit);
    edge.clearance = vec3_add_scaled(vec3_scale(rim->outward, step), lift, edge.thin ? 0 : 1);
    return edge;
}

static bool are_alike(const struct edge *a, const struct edge *b) {
    if (a->open || b->open) return a->open == b->open;
    return is_same_surface(a->beyond.surface, b->beyond.surface);
}

/* Where the rim stops being like `kind`, which it is at `from` and is not at `to`. */
static float find_change(const struct world *world, const struct edge *rim, const struct edge *kind,
                         float from, float to) {
    for (int i = 0; i < BISECTIONS && to - from > CLEARANCE / 2; i++) {
        struct edge middle = feel(world, rim, (from + to) / 2);
        *(are_alike(&middle, kind) ? &from : &to) = (from + to) / 2;
    }
    return (from + to) / 2;
}

/* An open edge stops short of its ends, where a path would scrape the floor or the lintel. */
static void keep(struct edges *edges, struct edge edge, float from, float to) {
    float inset = MIN(1.5f * CLEARANCE + edges->world->margin, (to - from) / 2);
    edge.start = vec3_add_scaled(edge.start, edge.along, from + inset);
    edge.length = to - from - 2 * inset;
    edges->all[edges->count++] = edge;
}

/* Returns about how many rays it cast. */
static int survey(struct edges *edges, struct face face, uint32_t index) {
    const struct world *world = edges->world;
    struct edge rim = face_rim_line(world, face, index);
    vec3 normal = vec3_unit(world_facet_area(world, face.surface));
    rim.outward = vec3_cross(rim.along, normal);
    rim.normal = vec3_scale(normal, face.back ? -1 : 1);

    int samples = (int)clampf(rim.length / SAMPLE_SPACING + 1, 1, MAX_SAMPLES);
    int first_edge = edges->count, last_edge = first_edge + MAX_PER_RIM - 1;
    float spacing = rim.length / samples, from = 0;
    struct edge kind = feel(world, &rim, spacing / 2);
    for (int i = 1; i < samples && edges->count < last_edge; i++) {
        float distance = (i + 0.5f) * spacing;
        struct edge next = feel(world, &rim, distance);
        if (are_alike(&next, &kind)) continue;
        float change = find_change(world, &rim, &kind, distance - spacing, distance);
        keep(edges, kind, from, change);
        kind = next, from = change;
    }
    keep(edges, kind, from, rim.length);
    int changes = edges->count - 1 - first_edge;
    return RAYS_TO_FEEL * (samples + changes * BISECTIONS / 2);
}

int edges_of_rim(struct edges *edges, struct face face, uint32_t rim, const struct edge **first,
                 int *rays_left) {
    int32_t *entry = key_table_enter(&edges->rims, key_extend(face_key(edges->world, face), rim));
    if (!entry) return 0;
    if (*entry == KEY_ABSENT) {
        int start = edges->count;
        if (start + MAX_PER_RIM > CAPACITY) return 0;
        *rays_left -= survey(edges, face, rim);
        *entry = (MAX_PER_RIM + 1) * start + edges->count - start;
    }
    *first = &edges->all[*entry / (MAX_PER_RIM + 1)];
    return *entry % (MAX_PER_RIM + 1);
}
