/* The passages from a brick's cells to one another, and to those of its neighbours. */
#include "acoustics/brick_workshop.h"

/* The first pass over the links measures each passage, and the second picks its point. */
struct linking {
    struct brick *brick;
    struct brick_workshop *workshop;
    bool picks_points;
    struct drafted_passage *last; /* the next link is often of the same passage */
};

static struct drafted_passage *find_draft(struct linking *linking, int from, struct cell *to) {
    struct brick_workshop *workshop = linking->workshop;
    if (linking->last && linking->last->from == from && linking->last->passage.to == to)
        return linking->last;
    int32_t *index = key_table_enter(&workshop->pairs, key_extend(from, (uintptr_t)to << 16));
    if (!index || (*index == KEY_ABSENT && workshop->passage_count == MAX_PASSAGES)) return NULL;
    if (*index == KEY_ABSENT)
        workshop->passages[ *index = workshop->passage_count++] =
            (struct drafted_passage){{.to = to, .bounds = BOUNDS_EMPTY}, from, INFINITY};
    return linking->last = &workshop->passages[*index];
}

static void add_link(struct linking *linking, int point, vec3 direction, struct cell *to,
                     float area) {
    int from = linking->brick->cell_of[point];
    struct drafted_passage *draft = from != NO_CELL && to ? find_draft(linking, from, to) : NULL;
    if (!draft) return;
    struct passage *passage = &draft->passage;
    vec3 middle =
        vec3_add_scaled(brick_position(linking->brick, point), direction, LATTICE_STEP / 2);
    if (linking->picks_points) {
        vec3 off = vec3_sub(middle, bounds_center(&passage->bounds));
        if (vec3_dot(off, off) < draft->off_center)
            draft->off_center = vec3_dot(off, off), passage->point = middle;
        return;
    }
    bounds_include(&passage->bounds, middle);
    passage->area += area;
    passage->facing = vec3_add_scaled(passage->facing, direction, area);
}

/* Most rows along x lie in the same cells as the row beside them, and are passed over whole. */
static void add_inner_links(struct linking *linking, int axis, bool toward_greater) {
    const struct brick *brick = linking->brick;
    int step = toward_greater ? point_stride(axis) : -point_stride(axis);
    int edge = toward_greater ? BRICK_SIDE - 1 : 0;
    vec3 direction = vec3_scale(axis_vector(axis), toward_greater ? 1 : -1);
    for (int row = 0; row < BRICK_POINTS; row += BRICK_SIDE) {
        const uint8_t *cells = brick->cell_of + row;
        if (axis ? point_coordinate(row, axis) == edge || !memcmp(cells, cells + step, BRICK_SIDE)
                 : !memcmp(cells, cells + 1, BRICK_SIDE - 1))
            continue;
        for (int point = row; point < row + BRICK_SIDE; point++)
            if (point_coordinate(point, axis) != edge &&
                brick->cell_of[point] != brick->cell_of[point + step] &&
                !brick_is_blocked(brick, point, axis, toward_greater))
                add_link(linking, point, direction, brick_cell(brick, point + step), LINK_AREA);
    }
}

/* Between two empty bricks, the first link, the last and one in the middle stand for all. */
static void add_outer_links(struct linking *linking, int axis, bool toward_greater,
                            const struct brick *neighbour) {
    enum { LINKS = BRICK_SIDE * BRICK_SIDE, MIDDLE = (BRICK_SIDE / 2 - 1) * (BRICK_SIDE + 1) };
    int across = (BRICK_SIDE - 1) * point_stride(axis);
    vec3 direction = vec3_scale(axis_vector(axis), toward_greater ? 1 : -1);
    bool is_open = !linking->brick->walls && !neighbour->walls;
    const int samples[] = {0, MIDDLE, LINKS - 1};
    int count = is_open ? (int)COUNT_OF(samples) : LINKS;
    for (int k = 0; k < count; k++) {
        int i = is_open ? samples[k] : k;
        int low = i % BRICK_SIDE * point_stride((axis + 1) % 3) +
                  i / BRICK_SIDE * point_stride((axis + 2) % 3);
        int own = low + (toward_greater ? across : 0), other = low + (toward_greater ? 0 : across);
        if (!brick_is_blocked(linking->brick, own, axis, toward_greater) &&
            !brick_is_blocked(neighbour, other, axis, !toward_greater))
            add_link(linking, own, direction, brick_cell(neighbour, other),
                     LINK_AREA * LINKS / (float)count);
    }
}

static void file_passages(struct brick *brick, const struct brick_workshop *workshop) {
    for (int i = 0; i < workshop->passage_count; i++)
        brick->cells[workshop->passages[i].from].passage_count++;
    for (int i = 0, first = 0; i < brick->cell_count; i++) {
        brick->cells[i].first_passage = first;
        first += brick->cells[i].passage_count;
        brick->cells[i].passage_count = 0;
    }
    for (int i = 0; i < workshop->passage_count; i++) {
        struct cell *cell = &brick->cells[workshop->passages[i].from];
        cell_passages(cell)[cell->passage_count++] = workshop->passages[i].passage;
    }
}

bool brick_link(struct brick *brick, struct brick *const neighbours[6],
                struct brick_workshop *workshop) {
    struct linking linking = {brick, workshop, false, NULL};
    key_table_clear(&workshop->pairs);
    workshop->passage_count = 0;
    for (int pass = 0; pass < 2; pass++, linking.picks_points = true) {
        for (int side = 0; side < 6; side++) {
            if (brick->walls) add_inner_links(&linking, side / 2, side % 2);
            if (neighbours[side]) add_outer_links(&linking, side / 2, side % 2, neighbours[side]);
        }
    }
    for (int i = 0; i < brick->cell_count; i++) brick->cells[i].passage_count = 0;
    free(brick->passages);
    brick->passages = malloc((workshop->passage_count + 1) * sizeof *brick->passages);
    if (brick->passages) file_passages(brick, workshop);
    return brick->is_linked = brick->passages;
}
