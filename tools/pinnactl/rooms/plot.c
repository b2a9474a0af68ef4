#include "rooms/plot.h"

#include <stdio.h>

#include "base/numbers.h"
#include "common/output_file.h"

/* Pixels. */
enum { WIDTH = 1000, HEIGHT = 480, TOP = 48, PANEL_HEIGHT = 370 };
enum { PLAN_LEFT = 24, PLAN_WIDTH = 500, DECAY_LEFT = 600, DECAY_WIDTH = 376, KEY_Y = 466 };
enum { OCTAVE_COUNT = 6, RANGE_DB = 60 };

static const struct {
    const char *name, *style;
} ORDERS[] = {
    {"direct", "stroke='#111' stroke-width='2.4'"},
    {"order 1", "stroke='#0072b2' stroke-width='1.6'"},
    {"order 2", "stroke='#009e73' stroke-opacity='.6'"},
    {"order 3", "stroke='#999' stroke-opacity='.45' stroke-width='.8'"},
    {"order 4", "stroke='#bbb' stroke-opacity='.35' stroke-width='.6'"},
};
static const char DIFFRACTED_STYLE[] = "stroke='#d55e00' stroke-width='2.4' stroke-dasharray='7 4'";
static const char OPENING_STYLE[] = "stroke='#aa4499' stroke-width='5'";
static const char OTHER_STOREY_STYLE[] = "stroke='#999' stroke-width='1.5'";
static const char *const OCTAVE_COLOURS[OCTAVE_COUNT] = {"#332288", "#0072b2", "#009e73",
                                                         "#999933", "#d55e00", "#aa4499"};

/* Seen from above, with +X to the right and -Z at the top. */
struct plan {
    FILE *file;
    vec3 middle;
    float scale;
    vec3 source, listener;
};

static float plan_x(const struct plan *plan, vec3 point) {
    return PLAN_LEFT + PLAN_WIDTH * 0.5f + (point.x - plan->middle.x) * plan->scale;
}

static float plan_y(const struct plan *plan, vec3 point) {
    return TOP + PANEL_HEIGHT * 0.5f + (point.z - plan->middle.z) * plan->scale;
}

static void put_point(const struct plan *plan, char command, vec3 point) {
    fprintf(plan->file, "%c%.1f %.1f", command, plan_x(plan, point), plan_y(plan, point));
}

/* Where a triangle crosses a height. */
static bool cut(const struct level *level, size_t triangle, float height, vec3 ends[2]) {
    int count = 0;
    for (int i = 0; i < 3; i++) {
        vec3 a = level->vertices[level->triangles[triangle][i]];
        vec3 b = level->vertices[level->triangles[triangle][(i + 1) % 3]];
        if ((a.y > height) != (b.y > height) && count < 2)
            ends[count++] = vec3_lerp(a, b, (height - a.y) / (b.y - a.y));
    }
    return count == 2;
}

static void widen(vec3 corners[2], vec3 point) {
    corners[0] = (vec3){MIN(corners[0].x, point.x), 0, MIN(corners[0].z, point.z)};
    corners[1] = (vec3){MAX(corners[1].x, point.x), 0, MAX(corners[1].z, point.z)};
}

static vec3 box_corner(const float center[3], const float size[3], float side) {
    return vec3_add_scaled(vec3_from(center), vec3_from(size), side / 2);
}

static void frame(struct plan *plan, const struct level *level,
                  const struct wire_acoustics_probe_result *probe) {
    vec3 corners[2] = {plan->source, plan->source}, ends[2];
    widen(corners, plan->listener);
    for (size_t i = 0; i < probe->spaces.count; i++)
        for (int side = -1; side <= 1; side += 2)
            widen(corners,
                  box_corner(probe->spaces.items[i].center, probe->spaces.items[i].size, side));
    for (size_t i = 0; i < level->triangle_count; i++)
        if (cut(level, i, plan->listener.y, ends)) widen(corners, ends[0]), widen(corners, ends[1]);
    vec3 size = vec3_sub(corners[1], corners[0]);
    plan->middle = vec3_lerp(corners[0], corners[1], 0.5f);
    plan->scale = 0.94f * MIN(PLAN_WIDTH / MAX(size.x, 1), PANEL_HEIGHT / MAX(size.z, 1));
}

static void draw_path(const struct plan *plan, const float (*points)[3], size_t count,
                      const char *style) {
    fprintf(plan->file, "<path %s d='", style);
    put_point(plan, 'M', plan->source);
    for (size_t i = 0; i < count; i++) put_point(plan, 'L', vec3_from(points[i]));
    put_point(plan, 'L', plan->listener);
    fputs("'/>\n", plan->file);
}

static void draw_end(const struct plan *plan, vec3 point, const char *letter) {
    float x = plan_x(plan, point), y = plan_y(plan, point);
    fprintf(plan->file,
            "<circle cx='%.1f' cy='%.1f' r='10' fill='#111'/><text x='%.1f' y='%.1f' fill='#fff' "
            "text-anchor='middle'>%s</text>\n",
            x, y, x, y + 4.5f, letter);
}

static void draw_key(FILE *file, int place, const char *name, const char *style) {
    int x = PLAN_LEFT + 86 * place;
    fprintf(file, "<path %s d='M%d %dh18'/><text x='%d' y='%d' fill='#111'>%s</text>\n", style, x,
            KEY_Y - 4, x + 23, KEY_Y, name);
}

static void draw_box(const struct plan *plan, const char *class, const float center[3],
                     const float size[3], const char *style) {
    vec3 low = box_corner(center, size, -1);
    fprintf(plan->file, "<rect class='%s' %s x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>\n",
            class, style, plan_x(plan, low), plan_y(plan, low), MAX(size[0] * plan->scale, 1),
            MAX(size[2] * plan->scale, 1));
}

/* Each is labelled in its top left corner, below the labels of any that lie over or under it. */
static void draw_spaces(const struct plan *plan, const struct wire_acoustics_probe_result *probe) {
    enum { AT_1_KHZ = 3, LABEL_WIDTH = 60, LABEL_HEIGHT = 16 };
    const struct wire_probed_space *spaces = probe->spaces.items;
    for (size_t i = 0; i < probe->spaces.count; i++) {
        draw_box(plan, "space", spaces[i].center, spaces[i].size,
                 "fill='#e6a000' fill-opacity='.13'");
        vec3 corner = box_corner(spaces[i].center, spaces[i].size, -1);
        int line = 1;
        for (size_t k = 0; k < i; k++) {
            vec3 apart = vec3_sub(box_corner(spaces[k].center, spaces[k].size, -1), corner);
            line += fabsf(apart.x) * plan->scale < LABEL_WIDTH &&
                    fabsf(apart.z) * plan->scale < LABEL_HEIGHT;
        }
        fprintf(plan->file, "<text x='%.1f' y='%.1f' fill='#7a5500'>%zu: %.2f s</text>\n",
                plan_x(plan, corner) + 7, plan_y(plan, corner) + 3 + line * LABEL_HEIGHT, i + 1,
                spaces[i].t30[AT_1_KHZ]);
    }
}

/* Returns whether there were any: a wall between two spaces is none. */
static bool draw_openings(const struct plan *plan,
                          const struct wire_acoustics_probe_result *probe) {
    bool drawn = false;
    for (size_t i = 0; i < probe->openings.count; i++) {
        const struct wire_probed_opening *opening = &probe->openings.items[i];
        if (opening->area > 0)
            draw_box(plan, "opening", opening->center, opening->size, OPENING_STYLE);
        drawn |= opening->area > 0;
    }
    return drawn;
}

static void draw_walls(const struct plan *plan, const struct level *level, float height,
                       const char *style) {
    fprintf(plan->file, "<path %s stroke-linecap='round' d='M0 -9", style);
    vec3 ends[2];
    for (size_t i = 0; i < level->triangle_count; i++)
        if (cut(level, i, height, ends))
            put_point(plan, 'M', ends[0]), put_point(plan, 'L', ends[1]);
    fputs("'/>\n", plan->file);
}

static void draw_plan(struct plan *plan, const struct level *level,
                      const struct wire_acoustics_probe_result *probe) {
    const float storey = 2; /* metres: the walls round a source so far up or down are drawn too */
    frame(plan, level, probe);
    draw_spaces(plan, probe);
    if (fabsf(plan->source.y - plan->listener.y) > storey)
        draw_walls(plan, level, plan->source.y, OTHER_STOREY_STYLE);
    int keys = 0;
    for (int order = COUNT_OF(ORDERS) - 1; order >= 0; order--) {
        bool drawn = false;
        for (size_t i = 0; i < probe->paths.count; i++) {
            const struct wire_specular_path *path = &probe->paths.items[i];
            if (path->order != order) continue;
            draw_path(plan, path->points.items, path->points.count, ORDERS[order].style);
            drawn = true;
        }
        if (drawn) draw_key(plan->file, keys++, ORDERS[order].name, ORDERS[order].style);
    }
    draw_walls(plan, level, plan->listener.y, "stroke='#111' stroke-width='3'");
    if (draw_openings(plan, probe)) draw_key(plan->file, keys++, "opening", OPENING_STYLE);
    if (probe->has.diffracted) {
        draw_path(plan, probe->diffracted.points.items, probe->diffracted.points.count,
                  DIFFRACTED_STYLE);
        draw_key(plan->file, keys, "diffracted", DIFFRACTED_STYLE);
    }
    draw_end(plan, plan->source, "S");
    draw_end(plan, plan->listener, "L");
}

static void draw_axes(FILE *file, float seconds, float step) {
    for (int db = 0; db <= RANGE_DB; db += 10) {
        int y = TOP + PANEL_HEIGHT * db / RANGE_DB;
        fprintf(file,
                "<path stroke='#ddd' d='M%d %dh%d'/><text x='%d' y='%d' fill='#111' "
                "text-anchor='end'>%d dB</text>\n",
                DECAY_LEFT, y, DECAY_WIDTH, DECAY_LEFT - 6, y + 4, -db);
    }
    for (int i = 0; i * step <= 1.001f * seconds; i++)
        fprintf(file, "<text x='%.1f' y='%d' fill='#111' text-anchor='middle'>%g s</text>\n",
                DECAY_LEFT + DECAY_WIDTH * i * step / seconds, TOP + PANEL_HEIGHT + 20, i * step);
}

static void draw_decay(FILE *file, const struct wire_acoustics_probe_result *probe) {
    float longest = 0.1f;
    for (int octave = 0; octave < OCTAVE_COUNT; octave++)
        longest = MAX(longest, probe->t30[octave]);
    float step = powf(10, floorf(log10f(longest / 2)));
    step *= longest > 10 * step ? 5 : longest > 5 * step ? 2 : 1;
    float seconds = step * ceilf(longest / step);
    draw_axes(file, seconds, step);
    for (int octave = 0; octave < OCTAVE_COUNT; octave++) {
        fprintf(file, "<path clip-path='url(#decay)' stroke='%s' stroke-width='1.8' d='M%d %d",
                OCTAVE_COLOURS[octave], DECAY_LEFT, TOP);
        for (size_t i = 0; i < probe->decay.count; i++) {
            const struct wire_decay_point *point = &probe->decay.items[i];
            fprintf(file, "L%.1f %.1f", DECAY_LEFT + DECAY_WIDTH * point->seconds / seconds,
                    TOP - PANEL_HEIGHT * point->db[octave] / RANGE_DB);
        }
        fprintf(file,
                "'/><text x='%d' y='%d' fill='%s' text-anchor='end'>%d Hz: T30 %.2f s</text>\n",
                DECAY_LEFT + DECAY_WIDTH, TOP + 18 + 18 * octave, OCTAVE_COLOURS[octave],
                125 << octave, probe->t30[octave]);
    }
}

bool plot_probe(const char *path, const struct level *level, vec3 source, vec3 listener,
                const struct wire_acoustics_probe_result *probe) {
    struct output_file output;
    if (!output_file_open(&output, path)) return false;
    FILE *file = output.stream;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "fill='none' font-family='sans-serif' font-size='13'>\n"
            "<title>%zu specular paths on a floor plan, and the decay in six octaves</title>\n"
            "<clipPath id='decay'><rect x='%d' y='%d' width='%d' height='%d'/></clipPath>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<g fill='#111' font-size='15'><text x='%d' y='28'>Spaces with their T30, and paths, "
            "seen from above</text><text x='%d' y='28'>Reflected energy still to come</text></g>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT, probe->paths.count, DECAY_LEFT, TOP - 1, DECAY_WIDTH,
            PANEL_HEIGHT + 1, PLAN_LEFT, DECAY_LEFT);
    draw_plan(&(struct plan){.file = file, .source = source, .listener = listener}, level, probe);
    draw_decay(file, probe);
    fputs("</svg>\n", file);
    return output_file_commit(&output);
}
