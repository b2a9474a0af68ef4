/* One source's reflected sound: taps for its loudest reflections, and the rest to the reverb. */
#include "acoustics/simulation_state.h"

/* Multiplies the rays of a source that has no average yet. */
enum { FIRST_EFFORT = 4 };
/* In energy: geometry that changes the diffuse field by more than this is heard at once. */
static const float SUDDEN = 3;
/* Seconds: the reverb's onset changes by a crossfade, so small changes are not worth making. */
static const float ONSET_TOLERANCE = 0.025f;

/* Adds up the energy of the reflections that get a tap. Returns whether those are all there are. */
static bool add_reflections(struct simulation *simulation, struct source_task *task,
                            const struct direct *direct, float tapped[OCTAVES]) {
    const struct conditions *conditions = &simulation->run->conditions;
    struct source_memory *memory = task->memory;
    struct reflection found[ACOUSTICS_MAX_REFLECTIONS];
    struct reflection_request request = {.source = direct->source,
                                         .wanted = task->allowance,
                                         .attempts = 3 * task->allowance + 2,
                                         .favoured = memory->keys,
                                         .favoured_count = memory->key_count};
    bool complete;
    int count = images_reflect(simulation->images, &request, found, &complete);
    memory->key_count = 0;
    for (struct reflection *path = found; path < found + count; path++) {
        float delay = direct_delay(direct, conditions, path->length), total = 0;
        if (conditions->air) air_absorb(path->kept, path->length);
        for (int octave = 0; octave < OCTAVES; octave++) total += path->kept[octave];
        if (total <= 0 || delay >= ACOUSTICS_MAX_DELAY) continue;
        for (int octave = 0; octave < OCTAVES; octave++)
            tapped[octave] += path->kept[octave] / MAX(path->length * path->length, 1);
        for (int octave = 0; octave < OCTAVES; octave++)
            path->kept[octave] *= task->cone * task->cone;
        struct acoustics_path tap = {path->key, true, delay, path->direction, {0}};
        response_add_path(&task->response, tap, path->length, path->kept);
        memory->keys[memory->key_count++] = path->key;
    }
    return complete;
}

static float total_energy(const struct diffuse *diffuse) {
    float total = 0;
    for (int octave = 0; octave < OCTAVES; octave++)
        total += diffuse->reverberant[octave] + diffuse->mirrored[octave];
    return total;
}

static void average_diffuse(struct simulation *simulation, struct source_task *task, vec3 source,
                            float share) {
    struct diffuse *mean = &task->memory->diffuse;
    float power = task->loudness * task->loudness;
    struct diffuse now =
        field_join(simulation->field, source, share == 1 ? FIRST_EFFORT : 1, share * power);
    float old_energy = total_energy(mean), new_energy = total_energy(&now);
    bool is_new_field = task->memory->generation != field_generation(simulation->field);
    if (is_new_field && MAX(old_energy, new_energy) > SUDDEN * MIN(old_energy, new_energy))
        share = 1;
    old_energy *= 1 - share, new_energy *= share;
    task->reverb_weight = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {

        mean->reverberant[octave] =
            lerpf(mean->reverberant[octave], now.reverberant[octave], share);
        mean->mirrored[octave] = lerpf(mean->mirrored[octave], now.mirrored[octave], share);
        task->reverb_weight += power * mean->reverberant[octave];
    }
    simulation->fresh_weight += share * task->reverb_weight;
    if (!(new_energy > 0)) return;
    float new_share = new_energy / (old_energy + new_energy);
    mean->flow = vec3_lerp(mean->flow, now.flow, new_share);
    mean->onset = lerpf(mean->onset, now.onset, new_share);
}

void simulation_reflect(struct simulation *simulation, struct source_task *task,
                        const struct direct *direct, float share) {
    struct source_memory *memory = task->memory;
    struct acoustics_response *response = &task->response;
    float tapped[OCTAVES] = {0};
    bool complete = add_reflections(simulation, task, direct, tapped);
    average_diffuse(simulation, task, direct->source, share);
    for (int octave = 0; octave < OCTAVES; octave++) {
        float left_out = complete ? 0 : MAX(memory->diffuse.mirrored[octave] - tapped[octave], 0);
        float energy = memory->diffuse.reverberant[octave] + left_out;
        response->send[octave] = task->cone * sqrtf(energy);
        if (octave == OCTAVE_1_KHZ)
            task->reflected = task->cone * task->cone * (energy + tapped[octave]);
    }
    float onset = direct_delay(direct, &simulation->run->conditions, memory->diffuse.onset);
    onset = MAX(onset, response->delay);
    if (!memory->reflects || fabsf(onset - memory->send_delay) > ONSET_TOLERANCE)
        memory->send_delay = onset;
    response->send_delay = memory->send_delay;
    response->send_direction = memory->diffuse.flow;
}
