/* Shares a source's reverberant energy among the reverbs, with an onset and a direction in each. */
#include "acoustics/reflecting.h"

/* Seconds: a reverb's onset changes by a crossfade, so small changes are not worth making. */
static const float ONSET_TOLERANCE = 0.025f;
/* In dB under the direct sound at 1 m: where the far part begins to fade and where it is gone. */
static const float FAR_DB[] = {-54, -60};

static void bind(struct reflecting *reflecting, int reverb, const float energy[OCTAVES],
                 float share, vec3 direction, float onset) {
    struct bound_send *send = &reflecting->sends[reverb];
    float weight = share * sum_of(energy);
    if (!(weight > 0)) return;
    for (int octave = 0; octave < OCTAVES; octave++) send->energy[octave] += share * energy[octave];
    send->flow = vec3_add_scaled(send->flow, direction, weight);
    send->onset += weight * onset;
    send->weight += weight;
}

/* What comes straight from the opening rings like the space behind it. The rest has been reflected
 * round the listener as well, and rings like the slower of the two spaces. */
static void send_part(struct reflecting *reflecting, const struct arrival *part, vec3 direction,
                      float apartness, float onset) {
    struct simulation *simulation = reflecting->simulation;
    const struct flow *flow = simulation->flow;
    const struct spread *ring = flow_spread(flow, part->ring);
    const struct spread *home = flow_spread(flow, flow_home(flow));
    float focus = MIN(vec3_length(direction), 1), away = 0;
    if (ring) {
        float ratio =
            home ? ring->decay_meters[OCTAVE_1_KHZ] / home->decay_meters[OCTAVE_1_KHZ] : 1;
        away = apartness * lerpf(focus, 1, clampf((ratio - 0.5f) / 0.3f, 0, 1));
    }
    float steered = MIN(focus, away), loudness = reflecting->task->inputs.loudness;
    vec3 unit = vec3_unit(direction);
    if (away < 1)
        bind(reflecting, simulation->reverbs.home, part->energy, 1 - away,
             vec3_scale(unit, (focus - steered) / (1 - away)), onset);
    float demand = loudness * loudness * away * part->energy[OCTAVE_1_KHZ];
    if (!(demand > 0)) return;
    int reverb = reverbs_choose(&simulation->reverbs, flow, part->ring, direction, demand,
                                simulation->run->conditions.speed_of_sound);
    bind(reflecting, reverb, part->energy, away, vec3_scale(unit, steered / away), onset);
}

static vec3 direction_of(const struct arrival *part) {
    float energy = part->energy[OCTAVE_1_KHZ];
    return energy > 1e-20f ? vec3_scale(part->flow, 1 / energy) : (vec3){0};
}

/* The flow knows nothing of taps, so their energy is taken out of it. */
static void discount_taps(struct reflecting *reflecting) {
    const float least_left = 0.3f;
    const struct source_memory *memory = reflecting->task->memory;
    float *near = reflecting->heard[FLOW_NEAR].energy, *far = reflecting->heard[FLOW_FAR].energy;
    for (int octave = 0; octave < OCTAVES; octave++) {
        near[octave] *= 1 - memory->trust;
        float excess =
            reflecting->tapped[octave] - memory->trust * memory->diffuse.mirrored[octave];
        if (reflecting->is_at_home || excess <= 0 || near[octave] + far[octave] <= 0) continue;
        float left = MAX(1 - excess / (near[octave] + far[octave]), least_left);
        near[octave] *= left, far[octave] *= left;
    }
}

static void send_both_parts(struct reflecting *reflecting, const float reverberant[OCTAVES]) {
    const struct source_memory *memory = reflecting->task->memory;
    const struct direct *direct = reflecting->direct;
    struct arrival *near = &reflecting->heard[FLOW_NEAR], *far = &reflecting->heard[FLOW_FAR];
    vec3 near_direction = direction_of(near), far_direction = direction_of(far);
    float far_gain = 1 - fall(far->energy[OCTAVE_1_KHZ], FAR_DB);
    float straight = vec3_distance(direct->source, direct->listener);
    float shortest = MAX(straight, direct->way_length);
    discount_taps(reflecting);

    float from_flow = sum_of(near->energy);
    for (int octave = 0; octave < OCTAVES; octave++) {
        float left_out = MAX(memory->diffuse.mirrored[octave] - reflecting->tapped[octave], 0);
        near->energy[octave] +=
            memory->trust * (reverberant[octave] + (reflecting->is_complete ? 0 : left_out));
        far->energy[octave] *= far_gain;
    }
    float field_share = from_flow > 0 ? 1 - from_flow / sum_of(near->energy) : 1;
    float onset = lerpf(shortest, memory->diffuse.onset, field_share);
    send_part(reflecting, near, vec3_lerp(near_direction, memory->diffuse.flow, field_share),
              memory->apartness, MAX(onset, shortest));
    const struct spread *ring = flow_spread(reflecting->simulation->flow, far->ring);
    bool is_by_air =
        direct->way_length > 0 && flow_lingers_in(reflecting->simulation->flow, far->ring);
    send_part(reflecting, far, far_direction, 1,
              (is_by_air ? shortest : straight) + (ring ? ring->free_path / 2 : 0));
}

static void finish_sends(struct reflecting *reflecting) {
    const struct conditions *conditions = &reflecting->simulation->run->conditions;
    const struct source_inputs *inputs = &reflecting->task->inputs;
    struct source_memory *memory = reflecting->task->memory;
    struct acoustics_response *response = &reflecting->task->response;
    float cone = inputs->cone.mean * inputs->cone.mean, unguided = 1 - reflecting->direct->guide;
    for (int reverb = 0; reverb < ACOUSTICS_REVERBS; reverb++) {
        const struct bound_send *bound = &reflecting->sends[reverb];
        bool was_sent = memory->demands[reverb] > 0 && !reflecting->is_fresh;
        memory->demands[reverb] = inputs->loudness * inputs->loudness * bound->energy[OCTAVE_1_KHZ];
        for (int octave = 0; octave < OCTAVES; octave++)
            reflecting->total[octave] += cone * bound->energy[octave];
        if (!(bound->weight * cone * unguided > 0) || response->send_count == ACOUSTICS_MAX_SENDS)
            continue;
        float onset = direct_delay(reflecting->direct, conditions, bound->onset / bound->weight);
        if (!was_sent || fabsf(onset - memory->onsets[reverb]) > ONSET_TOLERANCE)
            memory->onsets[reverb] = onset;
        struct acoustics_send *send = &response->sends[response->send_count++];
        *send = (struct acoustics_send){.reverb = reverb,
                                        .delay = memory->onsets[reverb],
                                        .direction = vec3_scale(bound->flow, 1 / bound->weight)};
        for (int octave = 0; octave < OCTAVES; octave++)
            send->gains[octave] = sqrtf(cone * unguided * bound->energy[octave]);
    }
}

void reflecting_send(struct reflecting *reflecting, const float reverberant[OCTAVES]) {
    send_both_parts(reflecting, reverberant);
    finish_sends(reflecting);
}
