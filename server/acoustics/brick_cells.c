/* A brick's cells. Its points are first packed into boxes with no wall inside, which
 * end where a doorway begins. The boxes are then merged into cells. */
#include "acoustics/brick_workshop.h"

enum { NO_BOX = UINT16_MAX, LONGEST_BOX = 8 };
static const float LEAST_SHARE = 0.13f, LONGEST_CELL = 10 * LATTICE_STEP;

struct brick_workshop *brick_workshop_create(void) {
    struct brick_workshop *workshop = malloc(sizeof *workshop);
    if (workshop && key_table_init(&workshop->pairs, COUNT_OF(workshop->contacts))) return workshop;
    free(workshop);
    return NULL;
}

void brick_workshop_destroy(struct brick_workshop *workshop) {
    if (workshop) key_table_destroy(&workshop->pairs);
    free(workshop);
}

/* Returns the number of walls. */
static int list_walls(const struct brick *brick, uint8_t walls_at[BRICK_POINTS]) {
    int count = 0;
    memset(walls_at, 0, BRICK_POINTS);
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < BRICK_SIDE * BRICK_SIDE; row++) {
            int u = row % BRICK_SIDE, v = row / BRICK_SIDE, stride = point_stride(axis);
            int first = u * point_stride((axis + 1) % 3) + v * point_stride((axis + 2) % 3);
            for (uint32_t bits = brick->blocked[axis][v][u]; bits; bits &= bits - 1) {
                int link = __builtin_ctz(bits);
                if (link < BRICK_SIDE) walls_at[first + link * stride] |= 1 << 2 * axis, count++;
                if (link) walls_at[first + (link - 1) * stride] |= 2 << 2 * axis, count++;
            }
        }
    }
    return count;
}

/* Adds a layer to the box at `first`, if all of the layer is free and linked. */
static bool grow_box(struct brick_workshop *workshop, int first, int size[3], int axis) {
    if (size[axis] == LONGEST_BOX || point_coordinate(first, axis) + size[axis] == BRICK_SIDE)
        return false;
    int a = (axis + 1) % 3, b = (axis + 2) % 3, layer = first + size[axis] * point_stride(axis);
    for (int j = 0; j < size[b]; j++) {
        for (int i = 0; i < size[a]; i++) {
            int point = layer + i * point_stride(a) + j * point_stride(b);
            int inward = 1 << 2 * axis | (i > 0) << 2 * a | (j > 0) << 2 * b;
            if (workshop->box_of[point] != NO_BOX || workshop->walls_at[point] & inward)
                return false;
        }
    }
    for (int j = 0; j < size[b]; j++)
        for (int i = 0; i < size[a]; i++)
            workshop->box_of[layer + i * point_stride(a) + j * point_stride(b)] =
                workshop->box_of[first];
    size[axis]++;
    return true;
}

static uint32_t pack_boxes(const struct brick *brick, struct brick_workshop *workshop) {
    uint32_t count = 0;
    memset(workshop->box_of, 0xff, sizeof workshop->box_of);
    for (int first = 0; first < BRICK_POINTS; first++) {
        if (workshop->box_of[first] != NO_BOX) continue;
        workshop->box_of[first] = count;
        int size[3] = {1, 1, 1};
        for (int growing = 7; growing;)
            for (int axis = 0; axis < 3; axis++)
                if (growing >> axis & 1 && !grow_box(workshop, first, size, axis))
                    growing &= ~(1 << axis);
        vec3 low =
            vec3_add_scaled(brick_position(brick, first), (vec3){1, 1, 1}, -LATTICE_STEP / 2);
        vec3 sides = vec3_scale((vec3){size[0], size[1], size[2]}, LATTICE_STEP);
        workshop->boxes[count] = (struct cluster){
            .parent = count,
            .surface = 2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x),
            .bounds = {low, vec3_add(low, sides)}};
        count++;
    }
    return count;
}

static uint32_t list_contacts(struct brick_workshop *workshop) {
    uint32_t count = 0;
    for (int axis = 0; axis < 3; axis++) {
        vec3 facing = vec3_scale(axis_vector(axis), LINK_AREA);
        struct contact *last = NULL;
        for (int point = point_stride(axis); point < BRICK_POINTS; point++) {
            uint32_t a = workshop->box_of[point - point_stride(axis)], b = workshop->box_of[point];
            if (a == b || !point_coordinate(point, axis) ||
                workshop->walls_at[point] >> 2 * axis & 1)
                continue;
            if (!last || last->a != a || last->b != b)
                *(last = &workshop->contacts[count++]) = (struct contact){.a = a, .b = b};
            last->area += LINK_AREA;
            last->facing = vec3_add(last->facing, facing);
        }
    }
    return count;
}

/* A lone point with walls on all sides, as inside a small prop, gets no cell. */
static bool make_cells(struct brick *brick, struct brick_workshop *workshop,
                       struct clusters *clusters) {
    const int all_walls = 0x3f;
    uint16_t roots[NO_CELL];
    memset(workshop->cell_of_box, NO_CELL, clusters->count);
    for (uint32_t point = 0, root = 0; point < BRICK_POINTS; point++) {
        if (!point || workshop->box_of[point] != workshop->box_of[point - 1])
            root = clusters_root(clusters, workshop->box_of[point]);
        if (workshop->cell_of_box[root] == NO_CELL && brick->cell_count < NO_CELL &&
            workshop->walls_at[point] != all_walls) {
            roots[brick->cell_count] = root;
            workshop->cell_of_box[root] = brick->cell_count++;
        }
        brick->cell_of[point] = workshop->cell_of_box[root];
    }
    brick->cells = calloc(brick->cell_count + 1, sizeof *brick->cells);
    for (int i = 0; brick->cells && i < brick->cell_count; i++) {
        const struct cluster *root = &workshop->boxes[roots[i]];
        brick->cells[i] =
            (struct cell){.brick = brick, .bounds = root->bounds, .surface = root->surface};
    }
    return brick->cells;
}

/* The cell's point that is nearest to the middle of its box. */
static vec3 find_center(const struct brick *brick, const struct cell *cell) {
    vec3 middle = bounds_center(&cell->bounds), center = middle;
    float steps[3], least = INFINITY;
    vec3_store(steps, vec3_scale(vec3_sub(middle, brick_position(brick, 0)), 1 / LATTICE_STEP));
    int nearest = 0;
    for (int axis = 0; axis < 3; axis++)
        nearest += (int)clampf(steps[axis] + 0.25f, 0, BRICK_SIDE - 1) * point_stride(axis);
    if (brick_cell(brick, nearest) == cell) return brick_position(brick, nearest);
    for (int point = 0; point < BRICK_POINTS; point++) {
        if (brick_cell(brick, point) != cell) continue;
        float off = vec3_distance(brick_position(brick, point), middle);
        if (off < least) least = off, center = brick_position(brick, point);
    }
    return center;
}

/* Each cell's volume, centre and walls. */
static void measure_cells(struct brick *brick, const struct brick_workshop *workshop) {
    uint16_t point_counts[NO_CELL + 1] = {0};
    for (int point = 0; point < BRICK_POINTS; point++) {
        point_counts[brick->cell_of[point]]++;
        struct cell *cell = workshop->walls_at[point] ? brick_cell(brick, point) : NULL;
        for (int bits = workshop->walls_at[point]; cell && bits; bits &= bits - 1)
            cell->wall_count++;
    }
    for (int i = 0; i < brick->cell_count; i++) {
        brick->cells[i].volume = (float)point_counts[i] * LINK_AREA * LATTICE_STEP;
        brick->cells[i].center = find_center(brick, &brick->cells[i]);
    }
    for (int i = 0, first = 0; i < brick->cell_count; i++) {
        brick->cells[i].first_wall = first;
        first += brick->cells[i].wall_count;
        brick->cells[i].wall_count = 0;
    }
    for (int point = 0; point < BRICK_POINTS; point++) {
        struct cell *cell = workshop->walls_at[point] ? brick_cell(brick, point) : NULL;
        for (int bits = workshop->walls_at[point]; cell && bits; bits &= bits - 1)
            brick->walls[cell->first_wall + cell->wall_count++] = 8 * point + __builtin_ctz(bits);
    }
}

static bool make_one_cell(struct brick *brick) {
    const float side = BRICK_SIDE * LATTICE_STEP;
    struct bounds links = brick_bounds(brick);
    brick->cells = malloc(sizeof *brick->cells);
    if (!brick->cells) return false;
    brick->cell_count = 1;
    *brick->cells = (struct cell){.brick = brick,
                                  .center = bounds_center(&links),
                                  .bounds = bounds_grown(&links, -LATTICE_STEP / 2),
                                  .volume = side * side * side,
                                  .surface = 6 * side * side};
    return true;
}

bool brick_find_cells(struct brick *brick, struct brick_workshop *workshop) {
    int wall_count = list_walls(brick, workshop->walls_at);
    if (!wall_count) return make_one_cell(brick);
    struct clusters clusters = {workshop->boxes, workshop->contacts, pack_boxes(brick, workshop),
                                .pairs = &workshop->pairs};
    clusters.contact_count = list_contacts(workshop);
    clusters_merge(&clusters, LEAST_SHARE, LONGEST_CELL + LATTICE_STEP / 2);
    brick->walls = malloc(wall_count * sizeof *brick->walls);
    if (!brick->walls || !make_cells(brick, workshop, &clusters)) return false;
    measure_cells(brick, workshop);
    return true;
}
