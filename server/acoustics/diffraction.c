#include "acoustics/diffraction.h"

#include "acoustics/bends.h"
#include "acoustics/key_table.h"

enum { LEADS_PER_STEP = 24, MAX_RIMS_TRIED = 24, RAYS_PER_STEP = 12 };
/* Edges that lead nowhere would be tried in every order, so a route may have only one bend that is
 * not yet known to be reachable; or so many, if that finds no way. */
enum { MAX_UNPROVEN = 2 };

static const float SHORTER = 0.002f; /* metres by which a route must beat the last one */

/* A route that has been traced, and the leg of it that is blocked. */
struct blocked {
    struct bends route;
    int leg;
};

/* Something to try: a blocked route with one more edge. Until it is `taut`, `length` is a guess. */
struct lead {
    float length;
    bool taut;
    int blocked;
    const struct edge *edge;
};

struct diffraction {
    const struct world *world;
    struct edges *edges;
    struct key_table seen; /* routes, and faces tried on a blocked route */
    struct blocked *blocked;
    struct lead *leads; /* a heap, shortest first */
    int blocked_count, lead_count, lead_capacity;
    int max_unproven; /* bends on the source's side of a blocked leg */
    struct bends best;
    int rays_left;
};

struct diffraction *diffraction_create(int max_steps) {
    struct diffraction *search = calloc(1, sizeof *search);
    if (!search) return NULL;
    search->lead_capacity = max_steps * LEADS_PER_STEP;
    search->edges = edges_create();
    search->blocked = malloc((max_steps + 2) * sizeof *search->blocked);
    search->leads = malloc(search->lead_capacity * sizeof *search->leads);
    if (search->edges && search->blocked && search->leads &&
        key_table_init(&search->seen, 4 * max_steps + 8))
        return search;
    diffraction_destroy(search);
    return NULL;
}

void diffraction_destroy(struct diffraction *search) {
    if (!search) return;
    edges_destroy(search->edges);
    key_table_destroy(&search->seen);
    free(search->blocked);
    free(search->leads);
    free(search);
}

void diffraction_enter(struct diffraction *search, const struct world *world, int rays) {
    search->world = world;
    search->rays_left = rays;
}

int diffraction_rays_left(const struct diffraction *search) {
    return search->rays_left;
}

static void push(struct diffraction *search, struct lead lead) {
    if (search->lead_count == search->lead_capacity) return;
    int at = search->lead_count++;
    for (; at && search->leads[(at - 1) / 2].length > lead.length; at = (at - 1) / 2)
        search->leads[at] = search->leads[(at - 1) / 2];
    search->leads[at] = lead;
}

static struct lead pop(struct diffraction *search) {
    struct lead *leads = search->leads, first = leads[0], last = leads[--search->lead_count];
    int at = 0;
    for (int child; (child = 2 * at + 1) < search->lead_count; at = child) {
        if (child + 1 < search->lead_count && leads[child + 1].length < leads[child].length)
            child++;
        if (leads[child].length >= last.length) break;
        leads[at] = leads[child];
    }
    leads[at] = last;
    return first;
}

static float length_by(const struct edge *edge, vec3 from, vec3 to) {
    vec3 point = bends_touch(edge, from, to);
    return vec3_distance(from, point) + vec3_distance(point, to);
}

/* The rims of a face that lengthen a leg least. */
static int choose_rims(const struct world *world, struct face face, vec3 from, vec3 to,
                       uint32_t rims[MAX_RIMS_TRIED]) {
    uint32_t total = world_facet(world, face.surface)->rim_count;
    float lengths[MAX_RIMS_TRIED];
    int count = 0;
    for (uint32_t rim = 0; rim < total; rim++) {
        float length = 0;
        if (total > MAX_RIMS_TRIED) {
            struct edge line = face_rim_line(world, face, rim);
            length = length_by(&line, from, to);
        }
        if (count == MAX_RIMS_TRIED && !(length < lengths[count - 1])) continue;
        int at = count < MAX_RIMS_TRIED ? count++ : count - 1;
        for (; at && lengths[at - 1] > length; at--)
            lengths[at] = lengths[at - 1], rims[at] = rims[at - 1];
        lengths[at] = length, rims[at] = rim;
    }
    return count;
}

static uint64_t attempt_key(const struct diffraction *search, int blocked, struct face face) {
    return key_extend(face_key(search->world, face), blocked);
}

static void try_face(struct diffraction *search, int index, struct face face, float at_least) {
    if (!key_table_add(&search->seen, attempt_key(search, index, face))) return;
    const struct blocked *blocked = &search->blocked[index];
    const vec3 *points = blocked->route.points;
    uint32_t rims[MAX_RIMS_TRIED];
    int rim_count =
        choose_rims(search->world, face, points[blocked->leg], points[blocked->leg + 1], rims);
    for (int i = 0; i < rim_count; i++) {
        const struct edge *edges;
        int count = edges_of_rim(search->edges, face, rims[i], &edges, &search->rays_left);
        for (int k = 0; k < count; k++) {
            /* No route over this edge is shorter than the one over it alone. */
            float alone = length_by(&edges[k], points[0], points[blocked->route.count + 1]);
            float length = MAX(alone, at_least);
            if (length < search->best.length - SHORTER)
                push(search, (struct lead){length, !blocked->route.count, index, &edges[k]});
        }
    }
}

/* From the listener's end. It runs on a little, or a waypoint that happened to lie in a surface
 * would be a way through it. */
static bool is_blocked(const struct world *world, const struct bends *route, int leg,
                       struct hit *hit) {
    vec3 from = bends_waypoint(route, leg + 1), step = vec3_sub(bends_waypoint(route, leg), from);
    float length = vec3_length(step) + (leg ? WORLD_CONTACT / 2 : 0);
    return world_hit(world, &(struct ray){from, vec3_unit(step), length}, hit);
}

/* Takes the route as the best if it is clear, or else tries ways round what blocks it. */
static void trace(struct diffraction *search, const struct bends *route) {
    if (!key_table_add(&search->seen, bends_key(route, route->count))) return;
    for (int leg = route->count; leg >= 0; leg--) {
        struct hit hit;
        if (!is_blocked(search->world, route, leg, &hit)) continue;
        /* Of the routes that are clear from one edge on to the listener, the first is shortest. */
        bool is_first = leg == route->count ||
                        key_table_add(&search->seen, key_extend(bends_key(route, leg + 1), 0));
        if (route->count == MAX_BENDS || !is_first || leg > search->max_unproven) return;
        search->blocked[search->blocked_count] = (struct blocked){*route, leg};
        try_face(search, search->blocked_count, face_from_hit(search->world, &hit), route->length);
        /* A leg that turns straight back into a thick corner must go on along its other side. */
        const struct edge *corner = leg < route->count ? route->edges[leg] : NULL;
        if (corner && !corner->thin && is_same_surface(hit.surface, corner->face.surface))
            try_face(search, search->blocked_count, corner->beyond, route->length);
        search->blocked_count++;
        return;
    }
    if (route->length < search->best.length) search->best = *route;
}

/* Returns whether that took a step. */
static bool follow(struct diffraction *search, struct lead lead) {
    const struct blocked *blocked = &search->blocked[lead.blocked];
    if (!lead.edge->open &&
        key_table_has(&search->seen, attempt_key(search, lead.blocked, lead.edge->beyond)))
        return false;
    struct bends route = blocked->route;
    if (lead.edge->open && bends_hold(&route, blocked->leg, lead.edge)) return false;
    bends_insert(&route, blocked->leg, lead.edge);
    bends_tighten(&route);
    bends_release(&route, lead.edge);
    if (!lead.taut && route.length > lead.length + SHORTER) {
        lead.length = route.length, lead.taut = true;
        push(search, lead);
        return false;
    }
    if (lead.edge->open)
        trace(search, &route);
    else
        try_face(search, lead.blocked, lead.edge->beyond, lead.length);
    return true;
}

static void describe(const struct bends *route, struct way *way) {
    way->count = route->count;
    for (int i = 0; i < route->count; i++) {
        const struct edge *edge = route->edges[i];
        way->bends[route->count - 1 - i] = (struct way_bend){
            route->points[i + 1], edge->clearance, edge->start, edge->along, edge->length};
    }
    way_measure(way);
}

static bool may_go_on(const struct diffraction *search, int steps_left) {
    return steps_left > 0 && search->rays_left > 0 && !search->world->abandoned;
}

/* Returns the steps that are left. */
static int explore(struct diffraction *search, const struct bends *straight, int steps) {
    key_table_clear(&search->seen);
    search->blocked_count = search->lead_count = 0;
    trace(search, straight);
    while (may_go_on(search, steps) && search->lead_count &&
           search->leads[0].length < search->best.length - SHORTER) {
        steps -= follow(search, pop(search));
        search->rays_left -= RAYS_PER_STEP;
    }
    return steps;
}

bool diffraction_search(struct diffraction *search, int steps, struct way *way) {
    edges_enter(search->edges, search->world);
    search->best = (struct bends){.length = way->count ? way->length : INFINITY};
    vec3 nudge = world_nudge(search->world); /* as for counting walls */
    struct bends straight = {
        .length = vec3_distance(way->source, way->listener),
        .points = {vec3_add(way->source, nudge), vec3_add(way->listener, nudge)}};
    for (search->max_unproven = 1;
         search->max_unproven <= MAX_UNPROVEN && may_go_on(search, steps) && !search->best.count;
         search->max_unproven++)
        steps = explore(search, &straight, steps);
    if (search->best.count) describe(&search->best, way);
    return search->rays_left > 0;
}

void diffraction_energy(float straight, float length, float speed_of_sound, float energy[OCTAVES]) {
    /* Kurze and Anderson's loss is 5 dB at the shadow's boundary. That is eased in over this much
     * path difference, so that there is no jump. */
    const float boundary_db = 5, penumbra = 0.08f;
    /* Their figure is for a screen of ordinary size: a longer way than this spreads out as well. */
    const float ordinary = 1.2f;
    float difference = MAX(length - straight, 1e-7f);
    float spreading = MIN(ordinary * MAX(straight, 1) / MAX(length, 1), 1);
    float gain = spreading * gain_from_db(-boundary_db * sqrtf(MIN(difference / penumbra, 1)));
    for (int octave = 0; octave < OCTAVES; octave++) {
        float root = sqrtf(4 * PI_F * difference * octave_hertz(octave) / speed_of_sound);
        float amplitude = gain * (root < 4 ? tanhf(root) : 1) / root;
        energy[octave] = amplitude * amplitude;
    }
}
