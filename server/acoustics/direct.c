#include "acoustics/direct.h"

enum { KEY_THROUGH = 1, KEY_ROUND };
/* In energy: how much louder one way must be to take over from the other, and the least share of
 * the main path that is worth a tap. */
static const float HYSTERESIS = 1.6f, AUDIBLE_SHARE = 1e-3f;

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

struct way {
    struct acoustics_path path;
    float energy[OCTAVES], total;
};

static void finish_way(struct way *way, const struct direct *direct,
                       const struct conditions *conditions, float length) {
    way->path.delay = direct_delay(direct, conditions, length);
    if (conditions->air) air_absorb(way->energy, length);
    for (int octave = 0; octave < MATERIAL_OCTAVES; octave++) way->total += way->energy[octave];
}

struct direct_summary direct_respond(const struct direct *direct,
                                     const struct conditions *conditions,
                                     const struct octave_eq_bank *bank,
                                     struct acoustics_response *response) {
    vec3 line = vec3_sub(direct->source, direct->listener);
    float straight = vec3_length(line), length = straight;
    struct way through = {.path = {.key = KEY_THROUGH, .direction = vec3_unit(line)}};
    struct way round = {.path = {.key = KEY_ROUND}};
    if (direct->walls.count && direct->detour && direct->detour->bend_count &&
        direct_delay(direct, conditions, direct->detour->length) < ACOUSTICS_MAX_DELAY) {
        length = direct->detour->length;
        round.path.direction = direct->detour->direction;
        diffraction_energy(straight, length, conditions->speed_of_sound, round.energy);
    }
    for (int octave = 0; octave < OCTAVES; octave++) {
        float gain = direct->walls.count ? gain_from_db(-direct->walls.loss[octave]) : 1;
        through.energy[octave] = gain * gain;
        /* Only what the walls stop goes round them, so the two add up to 1 at the shadow's edge. */
        round.energy[octave] *= (1 - gain) * (1 - gain);
    }
    struct direct_summary summary = {.walls = direct->walls.count,
                                     .through = through.energy[OCTAVE_1_KHZ],
                                     .round = round.energy[OCTAVE_1_KHZ]};
    finish_way(&through, direct, conditions, straight);
    finish_way(&round, direct, conditions, length);

    summary.bent = round.total > through.total * (direct->was_bent ? 1 / HYSTERESIS : HYSTERESIS);
    struct way *main_way = summary.bent ? &round : &through;
    const struct way *other = summary.bent ? &through : &round;
    float before_air = summary.bent ? summary.round : summary.through;
    summary.air = before_air > 0 ? main_way->energy[OCTAVE_1_KHZ] / before_air : 1;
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
