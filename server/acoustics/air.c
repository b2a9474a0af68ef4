#include "acoustics/air.h"

/* Metres from the world's origin, past which floats are too coarse for a lattice. */
static const float FURTHEST = 50000;
/* Metres of air round the level, for the ways round its outside. */
static const float SURROUND = 2 * LATTICE_STEP;
/* In rays: the work of finding a brick's cells and passages. */
enum { BRICK_WORK = 800 };

struct air *air_create(void) {
    struct air *air = calloc(1, sizeof *air);
    if (!air) return NULL;
    air->workshop = brick_workshop_create();
    if (air->workshop && key_table_init(&air->index, AIR_MAX_BRICKS)) return air;
    air_destroy(air);
    return NULL;
}

void air_destroy(struct air *air) {
    if (!air) return;
    for (int i = 0; i < air->count; i++) brick_destroy(air->bricks[i]);
    brick_workshop_destroy(air->workshop);
    key_table_destroy(&air->index);
    free(air);
}

static uint64_t brick_key(const int at[3]) {
    return key_extend(0, (uint64_t)(uint16_t)at[0] << 32 | (uint64_t)(uint16_t)at[1] << 16 |
                             (uint16_t)at[2]);
}

struct brick *air_find(const struct air *air, const int at[3]) {
    int32_t index = key_table_find(&air->index, brick_key(at));
    return index == KEY_ABSENT ? NULL : air->bricks[index];
}

static void neighbour_at(const struct brick *brick, int side, int at[3]) {
    memcpy(at, brick->at, sizeof brick->at);
    at[side / 2] += side % 2 ? 1 : -1;
}

static void unlink_neighbours(struct air *air, const struct brick *brick) {
    for (int side = 0; side < 6; side++) {
        int at[3];
        neighbour_at(brick, side, at);
        struct brick *neighbour = air_find(air, at);
        if (neighbour) neighbour->is_linked = neighbour->is_enclosed = false;
    }
}

/* Frees the bricks whose `cell_count` has been made negative. */
static void sweep(struct air *air) {
    int kept = 0;
    for (int i = 0; i < air->count; i++)
        if (air->bricks[i]->cell_count < 0) unlink_neighbours(air, air->bricks[i]);
    key_table_clear(&air->index);
    for (int i = 0; i < air->count; i++) {
        struct brick *brick = air->bricks[i];
        int32_t *index =
            brick->cell_count < 0 ? NULL : key_table_enter(&air->index, brick_key(brick->at));
        if (index)
            air->bricks[ *index = kept++] = brick;
        else
            brick_destroy(brick);
    }
    air->version += kept != air->count;
    air->count = kept;
}

void air_keep_only(struct air *air, const struct brick_range *range) {
    for (int i = 0; i < air->count; i++)
        if (!range_holds(range, air->bricks[i]->at)) air->bricks[i]->cell_count = -1;
    sweep(air);
}

/* In steps of the lattice, which has its points at whole numbers. */
static void to_lattice(vec3 point, float steps[3]) {
    vec3_store(steps, vec3_sub(point, LATTICE_SHIFT));
    for (int axis = 0; axis < 3; axis++)
        steps[axis] = clampf(steps[axis], -FURTHEST, FURTHEST) / LATTICE_STEP;
}

static int round_down(float value) {
    int whole = (int)value;
    return whole - (value < whole);
}

static struct brick_range range_of(const struct bounds *bounds) {
    struct brick_range range;
    float low[3], high[3];
    to_lattice(bounds->low, low);
    to_lattice(bounds->high, high);
    for (int axis = 0; axis < 3; axis++) {
        range.low[axis] = round_down(low[axis] / BRICK_SIDE);
        range.high[axis] = round_down((high[axis] + 1) / BRICK_SIDE);
    }
    return range;
}

struct brick_range air_range(const struct air *air, const struct bounds *bounds) {
    struct brick_range range = range_of(bounds);
    for (int axis = 0; axis < 3; axis++) {
        range.low[axis] = MAX(range.low[axis], air->level.low[axis]);
        range.high[axis] = MIN(range.high[axis], air->level.high[axis]);
    }
    return range;
}

static struct brick *survey(struct air *air, const int at[3], const struct brick *old,
                            const struct changes *changes) {
    struct brick *brick = brick_survey(air->world, at, old, changes);
    if (brick) air->rays_left -= brick->rays + BRICK_WORK;
    return brick;
}

/* New cells are told what space was there, so that a space outlives a door that swings in it. */
static void inherit_spaces(struct brick *new, const struct brick *old) {
    for (int point = 0; point < BRICK_POINTS; point++) {
        struct cell *cell = brick_cell(new, point);
        const struct cell *before = brick_cell(old, point);
        if (!cell || !before) continue;
        if (!cell->space || bounds_contain(&before->bounds, cell->center))
            cell->space = before->space;
    }
    for (int point = 0; point < BRICK_POINTS; point++) {
        struct cell *cell = brick_cell(new, point);
        const struct cell *before = brick_cell(old, point);
        if (cell && before && before->space && before->space != cell->space)
            cell->other_space = before->space, cell->other_points++;
    }
}

/* False if the brick must be dropped. */
static bool survey_again(struct air *air, struct brick **brick, const struct changes *changes) {
    struct brick *old = *brick,
                 *new = air->rays_left > 0 ? survey(air, old->at, old, changes) : NULL;
    bool is_same = new && !memcmp(new->blocked, old->blocked, sizeof old->blocked);
    if (is_same) memcpy(old->struck, new->struck, sizeof old->struck);
    if (!new || is_same || !brick_find_cells(new, air->workshop)) {
        brick_destroy(new);
        return is_same;
    }
    inherit_spaces(new, old);
    unlink_neighbours(air, old);
    brick_destroy(old);
    *brick = new;
    air->version++;
    return true;
}

void air_enter(struct air *air, const struct world *world, const struct changes *changes,
               int64_t rays) {
    air->world = world;
    air->rays_left = rays;
    if (!changes_exist(changes) && air->count) return;
    struct bounds bounds = bounds_grown(&world->bounds, SURROUND);
    struct brick_range level = range_of(&bounds);
    bool has_resized = memcmp(&level, &air->level, sizeof level) != 0, drops = false;
    air->level = level;
    for (int i = 0; i < air->count; i++) {
        struct bounds links = brick_bounds(air->bricks[i]);
        air->bricks[i]->is_enclosed &= !has_resized;
        if (!changes_overlap(changes, &links)) continue;
        if (!changes->everything && survey_again(air, &air->bricks[i], changes)) continue;
        air->bricks[i]->cell_count = -1;
        drops = true;
    }
    if (drops) sweep(air);
}

struct brick *air_need(struct air *air, const int at[3]) {
    struct brick *brick = air_find(air, at);
    if (brick || !range_holds(&air->level, at) || air->count == AIR_MAX_BRICKS ||
        air->rays_left <= 0 || air->world->abandoned)
        return brick;
    brick = survey(air, at, NULL, NULL);
    int32_t *index = brick && brick_find_cells(brick, air->workshop)
                         ? key_table_enter(&air->index, brick_key(at))
                         : NULL;
    if (!index) {
        brick_destroy(brick);
        return NULL;
    }
    air->bricks[ *index = air->count++] = brick;
    unlink_neighbours(air, brick);
    return brick;
}

bool air_link(struct air *air, struct brick *brick) {
    if (brick->is_linked) return true;
    struct brick *neighbours[6];
    for (int side = 0; side < 6; side++) {
        int at[3];
        neighbour_at(brick, side, at);
        neighbours[side] = air_find(air, at);
    }
    return brick_link(brick, neighbours, air->workshop);
}

bool air_enclose(struct air *air, struct brick *brick) {
    if (brick->is_enclosed) return true;
    for (int side = 0; side < 6; side++) {
        int at[3];
        neighbour_at(brick, side, at);
        if (!air_need(air, at) && air->rays_left <= 0 && range_holds(&air->level, at)) return false;
    }
    brick->is_enclosed = air_link(air, brick);
    return true;
}

static struct cell *cell_at(const struct air *air, const int steps[3]) {
    int at[3], point = 0;
    for (int axis = 0; axis < 3; axis++) {
        int within = (int)((unsigned)steps[axis] % BRICK_SIDE);
        at[axis] = (steps[axis] - within) / BRICK_SIDE;
        point += within * point_stride(axis);
    }
    const struct brick *brick = air_find(air, at);
    return brick ? brick_cell(brick, point) : NULL;
}

struct cell *air_guess(const struct air *air, vec3 point) {
    float exact[3];
    to_lattice(point, exact);
    return cell_at(air, (int[]){round_down(exact[0] + 0.5f), round_down(exact[1] + 0.5f),
                                round_down(exact[2] + 0.5f)});
}

struct cell *air_locate(const struct air *air, vec3 point, vec3 normal) {
    /* The corners of the lattice's cube round the point: bit k flips axis k to the further side. */
    static const int flips[] = {0, 1, 2, 4, 3, 5, 6, 7};
    float exact[3];
    to_lattice(vec3_add_scaled(point, normal, 0.6f * LATTICE_STEP), exact);
    for (size_t i = 0; i < COUNT_OF(flips); i++) {
        int steps[3];
        for (int axis = 0; axis < 3; axis++) {
            int nearest = round_down(exact[axis] + 0.5f);
            steps[axis] = nearest + (flips[i] >> axis & 1) * (exact[axis] > nearest ? 1 : -1);
        }
        struct cell *cell = cell_at(air, steps);
        vec3 corner = lattice_position(steps[0], steps[1], steps[2]);
        if (cell && vec3_dot(vec3_sub(corner, point), normal) >= 0 &&
            !world_blocks(air->world, point, corner))
            return cell;
    }
    return NULL;
}

static struct cell *survey_and_locate(struct air *air, vec3 point) {
    struct brick_range range = range_of(&(struct bounds){point, point});
    for (int corner = 0; corner < 8; corner++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = corner >> axis & 1 ? range.high[axis] : range.low[axis];
        air_need(air, at);
    }
    return air_locate(air, point, (vec3){0});
}

struct cell *air_place(struct air *air, vec3 point) {
    if (!air->world->instance_count || !(vec3_length(point) < FURTHEST)) return NULL;
    struct bounds level = bounds_grown(&air->world->bounds, SURROUND);
    point = bounds_nearest(&level, point);
    struct cell *cell = air_locate(air, point, (vec3){0});
    if (!cell) cell = survey_and_locate(air, point);
    for (int side = 0; !cell && side < 6; side++) {
        vec3 direction = vec3_scale(axis_vector(side / 2), side % 2 ? 1 : -1);
        float free = world_free_distance(air->world, point, direction, 3 * LATTICE_STEP);
        cell = survey_and_locate(air, vec3_add_scaled(point, direction, 0.7f * free));
    }
    return cell;
}
