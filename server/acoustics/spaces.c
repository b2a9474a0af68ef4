#include "acoustics/spaces.h"

#include "acoustics/grouping.h"

enum { MOST_BRICKS = 1400 };
/* Metres: how far the window reaches, and how far the listener goes before it is moved. */
static const float REACH = 72, HOLD = 20;
struct spaces *spaces_create(enum spaces_grain grain) {
    struct spaces *spaces = calloc(1, sizeof *spaces);
    if (spaces) spaces->grain = grain;
    return spaces;
}

void spaces_destroy(struct spaces *spaces) {
    if (spaces) free(spaces->cells);
    free(spaces);
}

static int64_t range_size(const struct brick_range *range) {
    int64_t size = 1;
    for (int axis = 0; axis < 3; axis++) size *= MAX(range->high[axis] - range->low[axis] + 1, 0);
    return size;
}

static bool make_room_for(struct air *air, const struct brick_range *window, const int at[3]) {
    if (air->count == AIR_MAX_BRICKS && !air_find(air, at)) air_keep_only(air, window);
    return air_need(air, at);
}

/* False if the rays ran out. */
static bool survey_window(const struct brick_range *window, struct air *air) {
    int at[3];
    for (at[0] = window->low[0]; at[0] <= window->high[0]; at[0]++)
        for (at[1] = window->low[1]; at[1] <= window->high[1]; at[1]++)
            for (at[2] = window->low[2]; at[2] <= window->high[2]; at[2]++)
                if (!make_room_for(air, window, at)) return false;
    return true;
}

/* The spaces of the old window serve until the new one is surveyed, unless cells have been freed.
 */
static void move_window(struct spaces *spaces, struct air *air, struct brick_range window) {
    bool is_same = !memcmp(&window, &spaces->window, sizeof window);
    if (is_same && spaces->is_ready && spaces->air_version == air->version) return;
    if (survey_window(&window, air)) {
        spaces->window = window;
        spaces->moves += !is_same;
        spaces->is_ready = group_cells(spaces, air);
    } else if (spaces->air_version != air->version) {
        spaces->is_ready = false;
    }
    spaces->air_version = air->version;
}

void spaces_follow(struct spaces *spaces, struct air *air, vec3 listener) {
    if (!spaces->grouping || !(vec3_distance(listener, spaces->center) < HOLD))
        spaces->center = listener;
    struct bounds bounds = bounds_grown(&(struct bounds){spaces->center, spaces->center}, REACH);
    struct brick_range window = air_range(air, &bounds);
    while (range_size(&window) > MOST_BRICKS) {
        bounds = bounds_grown(&bounds, -BRICK_SIDE * LATTICE_STEP / 2);
        window = air_range(air, &bounds);
    }
    move_window(spaces, air, window);
}

void spaces_cover(struct spaces *spaces, struct air *air, const struct bounds *bounds) {
    struct brick_range window = air_range(air, bounds);
    if (range_size(&window) <= MOST_BRICKS) move_window(spaces, air, window);
}
