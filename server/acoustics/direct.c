#include "acoustics/direct.h"

#include "acoustics/diffraction.h"

enum { KEY_THROUGH = 1, KEY_ROUND };
/* In energy: how much louder one way must be to take over from the other, and the least share of
 * the main path that is worth a tap. */
static const float HYSTERESIS = 1.6f, AUDIBLE_SHARE = 1e-3f;

/* The points of any run of indices are spread evenly through the box: the R3 sequence. */
static vec3 point_in(const struct bounds *box, uint32_t index) {
    vec3 size = vec3_scale(bounds_size(box), 0x1p-32f);
    return (vec3){box->low.x + size.x * (float)(index * 3518319155u + 0x80000000u),
                  box->low.y + size.y * (float)(index * 2882110345u + 0x80000000u),
                  box->low.z + size.z * (float)(index * 2360945575u + 0x80000000u)};
}

static vec3 nearest_to(vec3 target, const vec3 *points, int count) {
    vec3 nearest = points[0];
    for (int i = 1; i < count; i++)
        if (vec3_distance(points[i], target) < vec3_distance(nearest, target)) nearest = points[i];
    return nearest;
}

/* Near points count for more. Those that the box's middle cannot see are sunk in a floor or a wall.
 * The hidden part is heard from its middle, and from the nearest point once it is the whole. */
void direct_find_walls(struct direct *direct, const struct world *world, const struct bounds *box) {
    enum { POINTS = 32 };
    const float well_in_view = 0.25f;
    direct->walls = walls_between(world, direct->source, direct->listener, true);
    if (bounds_longest_side(box) == 0 || bounds_contain(box, direct->listener)) return;
    vec3 middle = world_lift(world, bounds_center(box), direct->listener, (vec3){0});
    vec3 hidden[POINTS], hidden_middle = {0};
    int hidden_count = 0;
    float seen = 0, unseen = 0;
    for (int i = 0; i < world_afford(world, POINTS); i++) {
        vec3 point = world_lift(world, point_in(box, i), middle, (vec3){0});
        vec3 line = vec3_sub(point, direct->listener);
        float weight = 1 / (1 + vec3_dot(line, line));
        if (!world_blocks(world, direct->listener, point)) {
            seen += weight;
        } else if (weight > 0 && !world_blocks(world, middle, point)) {
            unseen += weight;
            hidden[hidden_count++] = point;
            hidden_middle = vec3_lerp(hidden_middle, point, weight / unseen);
        }
    }
    direct->exposure = seen > 0 ? seen / (seen + unseen) : 0;
    if (!hidden_count || (direct->walls.count && seen == 0)) return;
    vec3 target = vec3_lerp(direct->source, hidden_middle, MIN(direct->exposure / well_in_view, 1));
    direct->source = nearest_to(target, hidden, hidden_count);
    direct->walls = walls_between(world, direct->source, direct->listener, true);
}

float direct_delay(const struct direct *direct, const struct conditions *conditions, float length) {
    if (!conditions->travel_time) length -= vec3_distance(direct->source, direct->listener);
    return clampf(length / conditions->speed_of_sound, 0, ACOUSTICS_MAX_DELAY);
}

void response_add_path(struct acoustics_response *response, struct acoustics_path path,
                       float length, const float energy[OCTAVES]) {
    for (int band = 0; band < WIDE_BANDS; band++)
        path.gains[band] = sqrtf((energy[2 * band] + energy[2 * band + 1]) / 2) / MAX(length, 1);
    response->paths[response->path_count++] = path;
}

struct direct_path {
    struct acoustics_path path;
    float energy[OCTAVES], total;
};

static void finish_path(struct direct_path *path, const struct direct *direct,
                        const struct conditions *conditions, float length) {
    path->path.delay = direct_delay(direct, conditions, length);
    if (conditions->air) air_absorb(path->energy, length);
}

/* Shares the energy between the two. Only what the walls stop goes round them, so that they add up
 * to 1 at the shadow's edge. The hidden part of a large source adds its energy to the part in view,
 * but the mixer adds their amplitudes. */
static void share_out(const struct direct *direct, struct direct_path *through,
                      struct direct_path *round) {
    for (int octave = 0; octave < OCTAVES; octave++) {
        float gain = direct->walls.count ? gain_from_db(-direct->walls.loss[octave]) : 1;
        through->energy[octave] = lerpf(gain * gain, 1, direct->exposure);
        float hidden = round->energy[octave] * (1 - gain) * (1 - gain) * (1 - direct->exposure);
        float added = sqrtf(direct->exposure + hidden) - sqrtf(direct->exposure);
        round->energy[octave] = added * added;
    }
}

/* Chooses the main path, and gives the way round what is guided onto it. */
static bool prefers_round(const struct direct *direct, struct direct_path *through,
                          struct direct_path *round) {
    float guided[OCTAVES];
    for (int octave = 0; octave < OCTAVES; octave++) {
        guided[octave] = direct->guided[octave] + direct->guide * through->energy[octave];
        through->energy[octave] *= 1 - direct->guide;
    }
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) {
        through->total += through->energy[octave];
        round->total += round->energy[octave] + guided[octave];
    }
    bool bent = round->total > through->total * (direct->was_bent ? 1 / HYSTERESIS : HYSTERESIS);
    /* The mixer gives a tap, but not a bent main path, the cone's gain toward the listener. */
    float cone = bent ? direct->way_cone * direct->way_cone : 1;
    for (int octave = 0; octave < OCTAVES; octave++)
        round->energy[octave] = cone * round->energy[octave] + guided[octave];
    return bent;
}

struct direct_summary direct_respond(const struct direct *direct,
                                     const struct conditions *conditions,
                                     const struct octave_eq_bank *bank,
                                     struct acoustics_response *response) {
    vec3 line = vec3_sub(direct->source, direct->listener);
    float straight = vec3_length(line), length = MAX(direct->way_length, straight);
    struct direct_path through = {.path = {.key = KEY_THROUGH, .direction = vec3_unit(line)}};
    struct direct_path round = {.path = {.key = KEY_ROUND, .direction = direct->way_direction}};
    if (direct->way_length > 0)
        diffraction_energy(straight, length, conditions->speed_of_sound, round.energy);
    share_out(direct, &through, &round);
    finish_path(&through, direct, conditions, straight);
    finish_path(&round, direct, conditions, length);

    struct direct_summary summary = {.walls = direct->walls.count,
                                     .bent = prefers_round(direct, &through, &round)};
    float air[OCTAVES] = {[OCTAVE_1_KHZ] = 1};
    if (conditions->air) air_absorb(air, summary.bent ? length : straight);
    summary.air = MAX(air[OCTAVE_1_KHZ], 1e-12f);
    summary.through = through.energy[OCTAVE_1_KHZ] / summary.air;
    summary.round = round.energy[OCTAVE_1_KHZ] / summary.air;
    struct direct_path *main_way = summary.bent ? &round : &through;
    const struct direct_path *other = summary.bent ? &through : &round;
    response->travels = conditions->travel_time;
    response->bent = summary.bent;
    response->direction = main_way->path.direction;
    response->delay = main_way->path.delay;
    for (int octave = 0; octave < OCTAVES; octave++)
        main_way->energy[octave] = MAX(main_way->energy[octave], direct->floor * direct->floor);
    response->gain = octave_eq_fit(bank, main_way->energy, &response->eq);
    if (other->total > AUDIBLE_SHARE * main_way->total)
        response_add_path(response, other->path, straight, other->energy);
    return summary;
}
