#include "acoustics/grouping.h"

#include "acoustics/clusters.h"

static const float LONGEST_SPACE = 32, LONGEST_ROOM = 96;
/* Lumps of air merge if they touch over this share of the smaller's surface. Two cubes touch over a
 * sixth, and a doorway is a few hundredths of a room. */
static const float LEAST_SHARES[] = {[SPACES_COMPACT] = 0.17f, [SPACES_WHOLE_ROOMS] = 0.09f};
/* Cubic metres: less air than this is no space. */
static const float LEAST_VOLUME = 0.9f;
/* A space whose walls have grown or shrunk by more than this factor is another space. */
static const float SAME_WALLS = 1.3f;

struct grouping {
    struct spaces *spaces;
    struct clusters clusters;
    struct key_table pairs;
    struct cell **cells;
    struct group {
        struct space space;
        uint32_t former;     /* the space that most of it was in, */
        float former_margin; /* by so many cubic metres */
        float room_volume;
        uint32_t room_wall_count;
    } * groups; /* by root */
};

/* Counts the window's cells and passages, and takes the cells outside it out of their spaces. */
static bool link_window(struct spaces *spaces, struct air *air, struct clusters *clusters) {
    for (int i = 0; i < air->count; i++) {
        struct brick *brick = air->bricks[i];
        bool is_inside = range_holds(&spaces->window, brick->at);
        if (is_inside && !air_link(air, brick)) return false;
        for (struct cell *cell = brick->cells; cell < brick->cells + brick->cell_count; cell++) {
            if (!is_inside) {
                cell->is_assigned = false;
                continue;
            }
            cell->grouping = spaces->grouping;
            cell->cluster = clusters->count++;
            clusters->contact_count += cell->passage_count;
        }
    }
    return true;
}

static void list_cells(struct grouping *grouping, const struct air *air) {
    for (int i = 0; i < air->count; i++) {
        struct brick *brick = air->bricks[i];
        for (struct cell *cell = brick->cells; cell < brick->cells + brick->cell_count; cell++) {
            if (cell->grouping != grouping->spaces->grouping) continue;
            grouping->cells[cell->cluster] = cell;
            grouping->clusters.items[cell->cluster] = (struct cluster){
                .parent = cell->cluster, .surface = cell->surface, .bounds = cell->bounds};
        }
    }
}

/* Cells that were in one space, and still touch, stay together. */
static void list_contacts(struct grouping *grouping) {
    struct clusters *clusters = &grouping->clusters;
    clusters->contact_count = 0;
    for (uint32_t a = 0; a < clusters->count; a++) {
        const struct cell *cell = grouping->cells[a];
        const struct passage *passage = cell_passages(cell);
        for (int i = 0; i < cell->passage_count; i++, passage++) {
            uint32_t b = passage->to->cluster;
            if (passage->to->grouping != cell->grouping || b < a) continue;
            clusters->contacts[clusters->contact_count++] =
                (struct contact){a, b, passage->area, passage->facing};
            if (cell_space(cell) && cell_space(cell) == cell_space(passage->to))
                clusters_join(clusters, a, b);
        }
    }
}

static void measure_groups(struct grouping *grouping) {
    for (uint32_t i = 0; i < grouping->clusters.count; i++) {
        const struct cell *cell = grouping->cells[i];
        uint32_t root = clusters_root(&grouping->clusters, i);
        struct group *group = &grouping->groups[root];
        group->space.bounds = grouping->clusters.items[root].bounds;
        group->space.volume += cell->volume;
        group->space.wall_count += cell->wall_count;
        group->space.cell_count++;
        /* Boyer and Moore's vote finds a majority with no table. */
        group->former_margin += cell->space == group->former ? cell->volume : -cell->volume;
        if (group->former_margin < 0)
            group->former = cell->space, group->former_margin = -group->former_margin;
    }
}

/* A slot whose `cell_count` is 0 has not been taken in this grouping. */
static void keep_ids(struct grouping *grouping) {
    struct spaces *spaces = grouping->spaces;
    for (int i = 0; i < spaces->slot_count; i++) spaces->slots[i].cell_count = 0;
    for (struct group *group = grouping->groups;
         group < grouping->groups + grouping->clusters.count; group++) {
        struct space *old = &spaces->slots[group->former % MAX_SPACES];
        float walls = (float)group->space.wall_count;
        if (!spaces_find(spaces, group->former) || old->cell_count ||
            walls > SAME_WALLS * old->first_wall_count ||
            walls * SAME_WALLS < old->first_wall_count)
            continue;
        group->space.id = old->id;
        group->space.first_wall_count = old->first_wall_count;
        *old = group->space;
    }
    for (struct space *space = spaces->slots; space < spaces->slots + spaces->slot_count; space++) {
        if (space->cell_count || space->id == NO_SPACE) continue;
        space->id = NO_SPACE;
        spaces->reshapes++;
    }
}

static void give_new_ids(struct grouping *grouping) {
    struct spaces *spaces = grouping->spaces;
    int slot = 0;
    for (uint32_t i = 0; i < grouping->clusters.count; i++) {
        struct space *space = &grouping->groups[i].space;
        if (space->id != NO_SPACE || space->volume < LEAST_VOLUME || !space->wall_count) continue;
        while (slot < MAX_SPACES && spaces->slots[slot].id != NO_SPACE) slot++;
        if (slot == MAX_SPACES) return;
        spaces->serial = spaces->serial % (UINT32_MAX / MAX_SPACES - 1) + 1;
        space->id = spaces->serial * MAX_SPACES + slot;
        space->first_wall_count = space->wall_count;
        spaces->slots[slot] = *space;
        spaces->slot_count = MAX(spaces->slot_count, slot + 1);
        spaces->reshapes++;
    }
}

static void assign_cells(struct grouping *grouping) {
    struct spaces *spaces = grouping->spaces;
    for (int i = 0, first = 0; i < spaces->slot_count; i++) {
        spaces->slots[i].first_cell = first;
        first += (int)spaces->slots[i].cell_count;
        spaces->slots[i].cell_count = 0;
    }
    for (uint32_t i = 0; i < grouping->clusters.count; i++) {
        struct cell *cell = grouping->cells[i];
        uint32_t id = grouping->groups[clusters_root(&grouping->clusters, i)].space.id;
        if (cell->space != id && spaces_find(spaces, cell->space))
            cell->other_space = cell->space, cell->other_points = BRICK_POINTS;
        cell->space = id;
        cell->is_assigned = true;
        struct space *space = &spaces->slots[cell->space % MAX_SPACES];
        if (cell->space != NO_SPACE) spaces->cells[space->first_cell + space->cell_count++] = cell;
    }
}

static void find_rooms(struct grouping *grouping) {
    clusters_merge(&grouping->clusters, LEAST_SHARES[SPACES_WHOLE_ROOMS], LONGEST_ROOM);
    for (uint32_t i = 0; i < grouping->clusters.count; i++) {
        struct group *room = &grouping->groups[clusters_root(&grouping->clusters, i)];
        room->room_volume += grouping->cells[i]->volume;
        room->room_wall_count += grouping->cells[i]->wall_count;
    }
    for (uint32_t i = 0; i < grouping->clusters.count; i++) {
        grouping->cells[i]->room = clusters_root(&grouping->clusters, i);
        if (grouping->cells[i]->space == NO_SPACE) continue;
        struct space *space = &grouping->spaces->slots[grouping->cells[i]->space % MAX_SPACES];
        space->room = grouping->cells[i]->room;
        const struct group *room = &grouping->groups[space->room];
        space->room_depth = room->room_volume / (float)room->room_wall_count;
    }
}

/* Rays that have landed in air which has passed to another room must be traced again. */
static void note_shifts(struct grouping *grouping) {
    enum { FEW_POINTS = 12 };
    struct spaces *spaces = grouping->spaces;
    struct changes shifted = {0};
    for (uint32_t i = 0; i < grouping->clusters.count; i++) {
        struct cell *cell = grouping->cells[i];
        const struct space *other = spaces_find(spaces, cell->other_space);
        if (cell->other_points > FEW_POINTS && other && other->room != cell->room) {
            struct bounds with_walls = bounds_grown(&cell->bounds, LATTICE_STEP);
            changes_add_box(&shifted, &with_walls, true);
        }
        cell->other_points = 0;
    }
    if (shifted.count) spaces->shifted = shifted, spaces->shifts++;
}

static bool borders_unknown_air(const struct brick *brick, const struct brick_range *window,
                                const struct brick_range *level) {
    for (int axis = 0; axis < 3; axis++)
        if ((brick->at[axis] == window->low[axis] && window->low[axis] > level->low[axis]) ||
            (brick->at[axis] == window->high[axis] && window->high[axis] < level->high[axis]))
            return true;
    return false;
}

static void find_regions(struct grouping *grouping, const struct air *air) {
    struct clusters *clusters = &grouping->clusters;
    struct cell **cells = grouping->cells;
    for (uint32_t i = 0; i < clusters->contact_count; i++)
        clusters_join(clusters, clusters->contacts[i].a, clusters->contacts[i].b);
    for (uint32_t i = 0; i < clusters->count; i++) {
        cells[i]->region = clusters_root(clusters, i);
        cells[i]->is_sealed = true;
    }
    for (uint32_t i = 0; i < clusters->count; i++)
        if (borders_unknown_air(cells[i]->brick, &grouping->spaces->window, &air->level))
            cells[cells[i]->region]->is_sealed = false;
    for (uint32_t i = 0; i < clusters->count; i++)
        cells[i]->is_sealed = cells[cells[i]->region]->is_sealed;
}

bool group_cells(struct spaces *spaces, struct air *air) {
    struct grouping grouping = {.spaces = spaces, .clusters.pairs = &grouping.pairs};
    struct clusters *clusters = &grouping.clusters;
    spaces->grouping++;
    if (!link_window(spaces, air, clusters)) return false;
    size_t count = clusters->count + (size_t)1;
    free(spaces->cells);
    spaces->cells = malloc(count * sizeof(struct cell *));
    grouping.cells = calloc(count, sizeof(struct cell *));
    grouping.groups = calloc(count, sizeof *grouping.groups);
    clusters->items = malloc(count * sizeof *clusters->items);
    clusters->contacts = malloc((clusters->contact_count + 1) * sizeof *clusters->contacts);
    bool has_memory = spaces->cells && grouping.cells && grouping.groups && clusters->items &&
                      clusters->contacts &&
                      key_table_init(&grouping.pairs, clusters->contact_count / 2 + 1);
    if (has_memory) {
        list_cells(&grouping, air);
        list_contacts(&grouping);
        clusters_merge(clusters, LEAST_SHARES[spaces->grain], LONGEST_SPACE + LATTICE_STEP / 2);
        measure_groups(&grouping);
        keep_ids(&grouping);
        give_new_ids(&grouping);
        assign_cells(&grouping);
        find_rooms(&grouping);
        note_shifts(&grouping);
        find_regions(&grouping, air);
    }
    key_table_destroy(&grouping.pairs);
    free(grouping.cells);
    free(grouping.groups);
    free(clusters->items);
    free(clusters->contacts);
    return has_memory;
}
