#include "acoustics/directions.h"
#include "acoustics/image_tree.h"

enum { MAX_HEIRS = 768 };
/* Of a surface that no ray has hit, so that its material is not known. */
static const float UNKNOWN_SHARE = 0.5f;

struct images *images_create(int capacity) {
    struct images *images = calloc(1, sizeof *images);
    if (!images) return NULL;
    images->capacity = capacity;
    images->nodes = malloc(capacity * sizeof *images->nodes);
    images->candidates = malloc(capacity * sizeof *images->candidates);
    if (images->nodes && images->candidates && key_table_init(&images->keys, capacity - 1))
        return images;
    images_destroy(images);
    return NULL;
}

void images_destroy(struct images *images) {
    if (!images) return;
    key_table_destroy(&images->keys);
    free(images->nodes);
    free(images->candidates);
    free(images);
}

static vec3 mirror_point(const struct image *image, vec3 point) {
    return vec3_add_scaled(point, image->normal, -2 * image_height(image, point));
}

/* Whether any of the box is on the side of the image's mirror that reflects. */
static bool is_in_front(const struct image *image, const struct bounds *bounds) {
    int furthest = (image->normal.x > 0) | (image->normal.y > 0) << 1 | (image->normal.z > 0) << 2;
    return image_height(image, bounds_corner(bounds, furthest)) > 4 * WORLD_CONTACT;
}

static float mirrored_share(const struct material *material) {
    float kept = 0;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) kept += material->kept[octave];
    return kept / MATERIAL_OCTAVES * (1 - material->scattering);
}

/* The image of `parent` in a surface, which is added if it is new; KEY_ABSENT if there is none. */
static int reflect(struct images *images, int parent_index, struct surface surface, float share) {
    const struct world *world = images->world;
    const struct image *parent = &images->nodes[parent_index];
    uint64_t key = key_extend(parent->key, world_surface_key(world, surface));
    int32_t *index = key_table_enter(&images->keys, key);
    if (!index || *index != KEY_ABSENT) return index ? *index : KEY_ABSENT;

    const struct facet *facet = world_facet(world, surface);
    const struct affine *map = &world->instances[surface.instance].map;
    vec3 center = affine_point(map, facet->center);
    vec3 normal = vec3_unit(world_facet_area(world, surface));
    if (vec3_dot(normal, vec3_sub(parent->position, center)) < 0) normal = vec3_scale(normal, -1);
    struct image image = {.normal = normal,
                          .offset = vec3_dot(normal, center),
                          .bounds = bounds_map(&facet->bounds, map, WORLD_CONTACT),
                          .strength = parent->strength * share,
                          .parent = parent_index,
                          .order = parent->order + 1,
                          .key = key,
                          .surface = surface,
                          .share = share};
    if (parent_index != IMAGE_ROOT && !is_in_front(parent, &image.bounds)) return KEY_ABSENT;
    image.position = mirror_point(&image, parent->position);
    images->nodes[images->count] = image;
    return *index = images->count++;
}

static void follow_ray(struct images *images, vec3 direction, const struct image_search *search) {
    struct ray ray = {images->nodes[IMAGE_ROOT].position, direction, INFINITY};
    struct hit hit;
    int image = IMAGE_ROOT;
    for (int order = 0; order < search->order && image != KEY_ABSENT; order++) {
        if (!world_hit(images->world, &ray, &hit) ||
            vec3_length(world_facet_area(images->world, hit.surface)) < search->least_area)
            return;
        image = reflect(images, image, hit.surface, mirrored_share(hit.material));
        ray.origin = world_leave(images->world, &ray, &hit);
        ray.direction = direction_mirrored(ray.direction, hit.normal);
    }
}

struct prominent {
    float size; /* roughly the solid angle that it could fill */
    struct surface surface;
};

/* Keeps the list sorted, largest first. */
static int insert_prominent(struct prominent *list, int count, int most, struct prominent entry) {
    if (count == most && entry.size <= list[count - 1].size) return count;
    int to = MIN(count, most - 1);
    for (; to > 0 && list[to - 1].size < entry.size; to--) list[to] = list[to - 1];
    list[to] = entry;
    return MIN(count + 1, most);
}

static int list_prominent(const struct world *world, vec3 listener,
                          const struct image_search *search, struct prominent *list) {
    int count = 0;
    for (uint32_t i = 0; i < world->instance_count; i++) {
        const struct instance *instance = &world->instances[i];
        if (instance->mesh->facet_count > search->most_facets) continue;
        for (uint32_t facet = 0; facet < instance->mesh->facet_count; facet++) {
            struct surface surface = {i, facet};
            float area = vec3_length(world_facet_area(world, surface));
            vec3 center = affine_point(&instance->map, world_facet(world, surface)->center);
            float distance = vec3_distance(center, listener);
            if (area > search->least_area)
                count =
                    insert_prominent(list, count, search->prominent,
                                     (struct prominent){area / (1 + distance * distance), surface});
        }
    }
    return count;
}

static void try_sequences(struct images *images, int parent, const struct prominent *list,
                          int count, int depth) {
    int stack[IMAGES_MAX_ORDER] = {parent}, next[IMAGES_MAX_ORDER] = {0};
    for (int level = 0; level >= 0;) {
        if (next[level] == count) {
            level--;
            continue;
        }
        int image = reflect(images, stack[level], list[next[level]++].surface, UNKNOWN_SHARE);
        if (image == KEY_ABSENT || level + 1 == depth) continue;
        stack[++level] = image;
        next[level] = 0;
    }
}

/* The higher the order, the fewer surfaces fit in its share of the tree. */
static void try_prominent(struct images *images, const struct image_search *search) {
    int order = MIN(search->order, search->exhaustive_order);
    struct prominent list[IMAGES_MAX_PROMINENT] = {0};
    int count = list_prominent(images->world, images->nodes[IMAGE_ROOT].position, search, list);
    for (int depth = 1; depth <= order; depth++) {
        float room = (float)(images->keys.capacity - images->keys.count) / (order - depth + 1);
        int fitting = (int)powf(room, 1.0f / depth);
        try_sequences(images, IMAGE_ROOT, list, MIN(count, fitting), depth);
    }
}

/* An image to be carried over into a new tree. */
struct heir {
    int parent; /* among the heirs, or -1 */
    struct surface surface;
    float share;
    uint64_t key;
};

/* Those that are heard, and those that they are images of; parents first. Returns their number. */
static int list_heirs(struct images *images, struct heir heirs[MAX_HEIRS]) {
    int count = 0;
    for (int i = images->count - 1; i > IMAGE_ROOT; i--)
        images->nodes[images->nodes[i].parent].is_heard |= images->nodes[i].is_heard;
    /* The old tree is about to go, so each image's `order` can hold its place among the heirs. */
    images->nodes[IMAGE_ROOT].order = -1;
    for (struct image *image = images->nodes + 1;
         image < images->nodes + images->count && count < MAX_HEIRS; image++) {
        if (!image->is_heard) continue;
        heirs[count] = (struct heir){images->nodes[image->parent].order, image->surface,
                                     image->share, image->key};
        image->order = count++;
    }
    return count;
}

/* An heir is lost if meshes have come or gone, and its surface's number now means another. */
static void carry_over(struct images *images, const struct heir *heirs, int count) {
    const struct world *world = images->world;
    int places[MAX_HEIRS];
    for (int i = 0; i < count; i++) {
        struct surface surface = heirs[i].surface;
        int parent = heirs[i].parent < 0 ? IMAGE_ROOT : places[heirs[i].parent];
        bool exists = parent != KEY_ABSENT && surface.instance < world->instance_count &&
                      key_extend(images->nodes[parent].key, world_surface_key(world, surface)) ==
                          heirs[i].key;
        places[i] = exists ? reflect(images, parent, surface, heirs[i].share) : KEY_ABSENT;
    }
}

void images_search(struct images *images, const struct world *world, vec3 listener,
                   const struct image_search *search) {
    struct heir heirs[MAX_HEIRS];
    int heir_count = search->carries_on ? list_heirs(images, heirs) : 0;
    images->world = world;
    images->nodes[IMAGE_ROOT] = (struct image){.position = listener, .strength = 1};
    images->count = 1;
    key_table_clear(&images->keys);
    carry_over(images, heirs, heir_count);
    if (!search->carries_on) images->next_ray = 0;
    for (int i = 0; i < world_afford(world, search->rays); i++)
        follow_ray(images, direction_spread(images->next_ray++), search);
    try_prominent(images, search);
}

void images_move(struct images *images, const struct world *world, vec3 listener) {
    images->world = world;
    images->nodes[IMAGE_ROOT].position = listener;
    for (int i = 1; i < images->count; i++) {
        struct image *image = &images->nodes[i];
        image->position = mirror_point(image, images->nodes[image->parent].position);
    }
}
