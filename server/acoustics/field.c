#include "acoustics/patches.h"

enum { FULL_BOUNCES = 14, HASTY_FULL_BOUNCES = 5, MOST_FLIGHT_POINTS = 24 };
/* Shares of the rays that the conditions ask for: after a fresh start, and in each refinement. */
static const float FIRST_SHARE = 0.25f, REFINING_SHARE = 0.125f;
/* What is left of those shares while things move, since the rays will soon be forgotten. */
static const float HASTE = 0.2f;
/* In free paths: a cell's size, and the walk over which old rays fade to 1/e. */
static const float CELL = 0.5f, MEMORY = 0.6f;
/* In cells from the anchor: past this their size doubles, and again at each doubling. */
static const float FINE_REACH = 8;
/* In cells: a zone's size, and how far a ray that escapes is followed. */
static const float ZONE = 2, ESCAPE = 8;
/* A mesh that meets a smaller share of the energy than this may move unnoticed. */
static const float NOTICEABLE = 3e-4f;
/* Metres in a tick: a listener who goes further has leapt, and is not walking. */
static const float LONGEST_STEP = 2.5f;
static const float SMALLEST_CELL = 0.2f, FORGOTTEN = 1e-8f, MOST_SPLIT = 4;

struct field *field_create(void) {
    struct field *field = calloc(1, sizeof *field);
    if (field && key_table_init(&field->cells, MAX_PATCHES) &&
        key_table_init(&field->zone_cells, MAX_ZONES))
        return field;
    field_destroy(field);
    return NULL;
}

void field_destroy(struct field *field) {
    if (!field) return;
    key_table_destroy(&field->cells);
    key_table_destroy(&field->zone_cells);
    free(field);
}

uint64_t field_generation(const struct field *field) {
    return field->generation;
}

bool field_is_settled(const struct field *field) {
    return field->is_settled;
}

float field_enclosure(const struct field *field) {
    return field->rays.surroundings.enclosure;
}

static int facing(vec3 normal) {
    float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
    if (x >= y && x >= z) return normal.x > 0;
    return y >= z ? 2 + (normal.y > 0) : 4 + (normal.z > 0);
}

/* The key of a point's cell, for a `kind` under 8. `size` grows from the finest to that cell's. */
static uint64_t cell_key(const struct field *field, vec3 point, int kind, float *size) {
    vec3 offset = vec3_sub(point, field->anchor);
    float reach = MAX(MAX(fabsf(offset.x), fabsf(offset.y)), fabsf(offset.z));
    uint64_t place = kind;
    for (; reach > FINE_REACH * *size; place += 8) *size *= 2;
    float along[3];
    vec3_store(along, vec3_scale(offset, 1 / *size));
    for (int axis = 0; axis < 3; axis++) place = place << 8 | (int)(along[axis] + 2 * FINE_REACH);
    return key_extend(0, place);
}

static struct patch *patch_at(struct field *field, const struct bounce *bounce) {
    float size = field->cell;
    uint64_t key = cell_key(field, bounce->point, facing(bounce->normal), &size);
    int32_t *index = key_table_enter(&field->cells, key);
    if (!index) return NULL;
    if (*index == KEY_ABSENT) {
        *index = field->patch_count++;
        field->patches[*index] = (struct patch){.key = key, .size = size, .shortest = INFINITY};
    }
    return &field->patches[*index];
}

static void deposit(void *context, const struct bounce *bounce) {
    struct field *field = context;
    float share = bounce->mirrored + bounce->reverberant, weight = 0;
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++)
        weight += share * bounce->energy[octave];
    struct patch *patch = weight > 0 ? patch_at(field, bounce) : NULL;
    if (!patch) return;
    patch->weight += weight;
    if (random_between(&field->random, 0, patch->weight) <= weight)
        patch->point = bounce->point, patch->normal = bounce->normal;
    patch->centre = vec3_lerp(patch->centre, bounce->point, weight / patch->weight);
    patch->flow = vec3_add_scaled(patch->flow, bounce->departure, weight);
    patch->shortest = MIN(patch->shortest, bounce->length);

    float reverberant[OCTAVES], mirrored[OCTAVES];
    for (int octave = 0; octave < OCTAVES; octave++) {
        reverberant[octave] = bounce->energy[octave] * bounce->reverberant;
        mirrored[octave] = bounce->energy[octave] * bounce->mirrored;
    }
    for (int octave = 0; octave < OCTAVES; octave++) {
        patch->reverberant[octave] += reverberant[octave];
        patch->mirrored[octave] += mirrored[octave];
    }
}

static uint64_t zone_key(const struct field *field, vec3 point) {
    float size = ZONE * field->cell;
    return cell_key(field, point, 0, &size);
}

struct zone *field_find_zone(struct field *field, vec3 point) {
    int32_t index = key_table_find(&field->zone_cells, zone_key(field, point));
    return index == KEY_ABSENT ? NULL : &field->zones[index];
}

static struct zone *zone_at(struct field *field, vec3 point) {
    uint64_t key = zone_key(field, point);
    int32_t *index = key_table_enter(&field->zone_cells, key);
    if (!index) return NULL;
    if (*index == KEY_ABSENT) {
        *index = field->zone_count++;
        field->zones[*index] = (struct zone){.key = key};
    }
    return &field->zones[*index];
}

/* Leaves a ray's energy at evenly spaced points of its flight, each for the length it stands for.
 */
static void fly(void *context, const struct bounce *bounce, const struct ray *ray) {
    struct field *field = context;
    if (bounce->mirrored && !bounce->scatters) return;
    float length = isinf(ray->length) ? ESCAPE * field->cell : ray->length;
    float spacing = MAX(ZONE * field->cell, length / MOST_FLIGHT_POINTS);
    float share = spacing * bounce->indoors, energy[OCTAVES], weight = 0;
    for (int octave = 0; octave < OCTAVES; octave++)
        energy[octave] = share * bounce->energy[octave];
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) weight += energy[octave];
    if (!(weight > 0)) return;
    float offset = random_between(&field->random, 0, 1);
    for (int i = 0; (i + offset) * spacing < length; i++) {
        float along = (i + offset) * spacing;
        struct zone *zone = zone_at(field, vec3_add_scaled(ray->origin, ray->direction, along));
        if (!zone) continue;
        zone->weight += weight;
        decay_add(&zone->decay, (bounce->length + along) / field->speed_of_sound, energy);
    }
}

static void forget_zones(struct field *field, float keep) {
    key_table_clear(&field->zone_cells);
    int kept = 0;
    for (int i = 0; i < field->zone_count; i++) {
        struct zone *zone = &field->zones[kept];
        if (field->zones[i].weight * keep < FORGOTTEN * field->ray_count * field->cell) continue;
        if (i != kept) *zone = field->zones[i];
        zone->weight *= keep;
        decay_mix(&zone->decay, keep, &zone->decay, 0);
        int32_t *index = key_table_enter(&field->zone_cells, zone->key);
        if (index) *index = kept++;
    }
    field->zone_count = kept;
}

/* Scales the old rays down, and drops the patches that are left with next to nothing. */
static void forget(struct field *field, float keep) {
    field->ray_count *= keep;
    key_table_clear(&field->cells);
    int kept = 0;
    for (int i = 0; i < field->patch_count; i++) {
        struct patch *patch = &field->patches[kept];
        if (field->patches[i].weight * keep < FORGOTTEN * field->ray_count) continue;
        if (i != kept) *patch = field->patches[i];
        patch->weight *= keep;
        patch->flow = vec3_scale(patch->flow, keep);
        for (int octave = 0; octave < OCTAVES; octave++)
            patch->reverberant[octave] *= keep, patch->mirrored[octave] *= keep;
        int32_t *index = key_table_enter(&field->cells, patch->key);
        if (index) *index = kept++;
    }
    field->patch_count = kept;
    forget_zones(field, keep);
}

static void lay_out(struct field *field) {
    if (field->patch_count % PATCH_BLOCK)
        field->blocks[field->patch_count / PATCH_BLOCK] = (struct patch_block){0};
    for (int i = 0; i < field->patch_count; i++) {
        const struct patch *patch = &field->patches[i];
        struct patch_block *block = &field->blocks[i / PATCH_BLOCK];
        int lane = i % PATCH_BLOCK;
        /* The centre, in the plane of the picked hit, since a cell may hold several surfaces. The
         * hit itself would make a near source's reverb a matter of luck. */
        float height = vec3_dot(vec3_sub(patch->centre, patch->point), patch->normal);
        vec3 centre = vec3_add_scaled(patch->centre, patch->normal, -height);
        block->x[lane] = centre.x, block->normal_x[lane] = patch->normal.x;
        block->y[lane] = centre.y, block->normal_y[lane] = patch->normal.y;
        block->z[lane] = centre.z, block->normal_z[lane] = patch->normal.z;
        block->blur[lane] = patch->size * patch->size / (2 * PI_F);
        block->weight[lane] = patch->weight;
        /* By the root of brightness: else a source next door would spend all its rays on the
         * bright patches round the listener, which it cannot see. */
        block->appeal[lane] = sqrtf(patch->weight) * patch->size;
    }
}

static void add_rays(struct field *field, float count) {
    rays_trace(&field->rays, (int)count);
    field->ray_count += floorf(count);
    lay_out(field);
}

static float box_area(const struct bounds *bounds) {
    vec3 size = bounds_size(bounds);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* About the share of the field's energy that meets a box, going by the surfaces round it. */
static float share_meeting(const struct field *field, const struct bounds *box) {
    const float plain_to_see = 0.3f; /* its size over its distance */
    vec3 listener = field->rays.listener;
    float distance = vec3_distance(listener, bounds_nearest(box, listener));
    struct bounds around = bounds_grown(box, field->rays.surroundings.free_path);
    float near = 0, total = 0;
    for (const struct patch *patch = field->patches; patch < field->patches + field->patch_count;
         patch++) {
        total += patch->weight;
        if (bounds_contain(&around, patch->point)) near += patch->weight;
    }
    float share = near > 0 ? near / total * box_area(box) / box_area(&around) : 0;
    return bounds_longest_side(box) > plain_to_see * distance ? MAX(share, NOTICEABLE) : share;
}

/* The share of the old rays that outlive the changes. A mesh that creeps along wears them out
 * gradually, and the field starts afresh once it has come to rest. */
static float weather(struct field *field, const struct changes *changes) {
    const float wear = 30, most_wear = 0.4f;
    float disturbance = 0;
    for (int i = 0; i < changes->count && field->generation; i++) {
        float share = share_meeting(field, &changes->boxes[i].bounds);
        if (share >= NOTICEABLE && changes->boxes[i].is_abrupt) return 0;
        if (share >= NOTICEABLE) disturbance += share;
    }
    if (changes->everything ||
        (disturbance == 0 && field->disturbance > 0 && field->update->refine))
        return 0;
    field->disturbance += disturbance;
    return 1 - MIN(wear * disturbance, most_wear);
}

static bool still_holds(const struct field *field, const struct field_update *update) {
    const struct rays *rays = &field->rays;
    const struct conditions *conditions = update->conditions;
    return field->generation && !update->restart && rays->order == conditions->order &&
           rays->air == conditions->air && field->travel_time == conditions->travel_time &&
           field->speed_of_sound == conditions->speed_of_sound &&
           vec3_distance(update->listener, rays->listener) < 2 * MAX(field->cell, 1) &&
           !world_blocks(update->world, update->listener, rays->listener);
}

static bool admits(void *context, vec3 point, vec3 normal) {
    const struct field_update *update = ((const struct field *)context)->update;
    return update->admits(update->context, point, normal);
}

/* Lays a new grid, since the old one no longer suits where the listener is. */
static void regrid(struct field *field, float cell) {
    field->anchor = field->rays.listener;
    field->cell = cell;
    field->ray_count = 0;
    field->patch_count = field->zone_count = 0;
    key_table_clear(&field->zone_cells);
    key_table_clear(&field->cells);
}

bool field_update(struct field *field, const struct field_update *update) {
    const struct world *world = field->rays.world = update->world;
    const struct conditions *conditions = update->conditions;
    vec3 listener = update->listener;
    field->update = update;
    float keep = weather(field, update->changes), wanted = world_afford(world, conditions->rays);
    bool holds = keep > 0 && still_holds(field, update);
    float step = vec3_distance(listener, field->last_seen);
    bool is_walking = step > 0 && step < LONGEST_STEP;
    if (update->refine) field->last_seen = listener;
    keep *= expf(-vec3_distance(listener, field->rays.listener) / (MEMORY / CELL * field->cell));
    bool is_full = field->ray_count * keep > (1 - REFINING_SHARE / 2) * wanted;
    field->is_settled = holds && is_full && field->disturbance == 0;
    if (holds && (!update->refine || is_full)) return false;

    bool is_first = !field->generation;
    bool is_hasty = !is_first && (is_walking || (holds && field->disturbance > 0));
    if (!is_hasty || !holds || vec3_distance(listener, field->surveyed_at) > field->cell) {
        field->rays.surroundings = rays_survey(world, listener);
        field->surveyed_at = listener;
    }
    field->rays = (struct rays){.world = world,
                                .listener = listener,
                                .surroundings = field->rays.surroundings,
                                .order = conditions->order,
                                .least_area = RAYS_LEAST_MIRROR,
                                .air = conditions->air,
                                .full_bounces = is_hasty ? HASTY_FULL_BOUNCES : FULL_BOUNCES,
                                .random = field->rays.random,
                                .traced = field->rays.traced,
                                .admits = update->admits ? admits : NULL,
                                .visit = deposit,
                                .visit_flight = fly,
                                .context = field};
    field->rays.split =
        is_hasty ? 1 : clampf(rays_elongation(&field->rays.surroundings), 1, MOST_SPLIT);
    field->speed_of_sound = conditions->speed_of_sound;
    field->travel_time = conditions->travel_time;
    field->generation += !holds;
    if (!holds) field->disturbance = 0;

    float cell = MAX(CELL * field->rays.surroundings.free_path, SMALLEST_CELL);
    bool grid_suits = holds && cell < 2 * field->cell && field->cell < 2 * cell &&
                      vec3_distance(listener, field->anchor) < FINE_REACH * field->cell;
    if (!grid_suits) regrid(field, cell);
    if (grid_suits && keep < 1) forget(field, keep);
    float share = is_first ? 1 : grid_suits ? REFINING_SHARE : FIRST_SHARE;
    add_rays(field, ceilf(wanted * share * (is_hasty ? HASTE : 1)));
    return true;
}

void field_take_decay(struct field *field, struct decay *decay) {
    *decay = (struct decay){0};
    for (struct zone *zone = field->zones; zone < field->zones + field->zone_count; zone++) {
        if (zone->usage > 0) decay_mix(decay, 1, &zone->decay, zone->usage / zone->weight);
        zone->usage = 0;
    }
}
