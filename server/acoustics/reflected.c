/* One source's reflected sound: taps for its loudest reflections and echoes, and the rest to the
 * reverbs. */
#include "acoustics/reflecting.h"

enum { MAX_ECHOES = 12 };
/* A faint source with more bends in its way round is too deep in hiding for image sources. */
enum { MOST_BENDS = 2 };
/* Metres moved between runs, after which the last results say nothing. */
static const float LEAP = 2.5f;
/* Shares of a source's reverb: what an echo needs to be heard apart from it, and an early
 * reflection to be worth a tap. */
static const float DISTINCT = 0.02f, MASKED = 0.004f;

/* Adds its energy, were the source as loud all round, to `sum`. False if it cannot be heard. */
static bool add_tap(struct reflecting *reflecting, struct reflection *path, float sum[OCTAVES]) {
    const struct conditions *conditions = &reflecting->simulation->run->conditions;
    float delay = direct_delay(reflecting->direct, conditions, path->length);
    if (conditions->air) air_absorb(path->kept, path->length);
    if (sum_of(path->kept) <= 0 || delay >= ACOUSTICS_MAX_DELAY) return false;
    float cone = cone_gain(&reflecting->task->inputs.cone, reflecting->source, path->points[0]);
    float spreading = 1 / MAX(path->length * path->length, 1);
    for (int octave = 0; octave < OCTAVES; octave++) {
        sum[octave] += path->kept[octave] * spreading;
        reflecting->total[octave] += cone * cone * path->kept[octave] * spreading;
        path->kept[octave] *= cone * cone * (1 - reflecting->direct->guide);
    }
    struct acoustics_path tap = {path->key, true, delay, path->direction, {0}};
    if (cone > 0 && reflecting->direct->guide < 1)
        response_add_path(&reflecting->task->response, tap, path->length, path->kept);
    return true;
}

static void add_reflections(struct reflecting *reflecting, int wanted) {
    struct source_memory *memory = reflecting->task->memory;
    struct reflection found[ACOUSTICS_MAX_REFLECTIONS];
    struct reflection_request request = {.source = reflecting->source,
                                         .is_hidden = reflecting->direct->walls.count,
                                         .wanted = wanted,
                                         .faintest = MASKED * memory->trust *
                                                     memory->diffuse.reverberant[OCTAVE_1_KHZ],
                                         .attempts = 3 * wanted + 2,
                                         .favoured = memory->keys,
                                         .favoured_count = memory->key_count};
    int count =
        images_reflect(reflecting->simulation->images, &request, found, &reflecting->is_complete);
    memory->key_count = 0;
    for (struct reflection *path = found; path < found + count; path++)
        if (add_tap(reflecting, path, reflecting->tapped))
            memory->keys[memory->key_count++] = path->key;
}

/* Takes their energy out of `reverberant`, which holds it if the listener is indoors. Returns their
 * number. */
static int add_echoes(struct reflecting *reflecting, float reverberant[OCTAVES]) {
    const struct simulation *simulation = reflecting->simulation;
    struct reflection found[MAX_ECHOES];
    float echoed[OCTAVES] = {0}, enclosure = field_enclosure(simulation->field);
    float faintest =
        DISTINCT * (reverberant[OCTAVE_1_KHZ] + reflecting->heard[FLOW_FAR].energy[OCTAVE_1_KHZ]);
    int count = echoes_reflect(&simulation->echoes, simulation->run->world, simulation->listener,
                               reflecting->source, faintest,
                               MIN(reflecting->task->inputs.allowance / 2, MAX_ECHOES), found);
    for (int i = 0; i < count; i++) add_tap(reflecting, &found[i], echoed);
    for (int octave = 0; octave < OCTAVES; octave++)
        reverberant[octave] -= MIN(enclosure * echoed[octave], reverberant[octave] / 2);
    return count;
}

void simulation_reflect(struct simulation *simulation, struct source_task *task,
                        const struct changes *changes, struct direct *direct, vec3 source,
                        float moved) {
    struct source_memory *memory = task->memory;
    struct reflecting reflecting = {simulation, task, direct, source,
                                    .is_fresh = !(memory->inputs.loudness > 0) || moved > LEAP};
    reflecting_estimate(&reflecting, changes, moved == 0);
    float reverberant[OCTAVES];
    memcpy(reverberant, memory->diffuse.reverberant, sizeof reverberant);
    int echo_count = memory->trust > 0 ? add_echoes(&reflecting, reverberant) : 0;
    bool is_remote = memory->trust == 0 && (!memory->way.count || memory->way.count > MOST_BENDS);
    add_reflections(&reflecting, is_remote ? 0 : task->inputs.allowance - echo_count);
    reflecting_send(&reflecting, reverberant);

    float scale =
        task->inputs.reflected_gain * MAX(vec3_distance(direct->source, direct->listener), 1);
    for (int octave = 0; octave < OCTAVES; octave++)
        direct->guided[octave] = direct->guide * reflecting.total[octave] * scale * scale;
    task->reflected = (1 - direct->guide) * reflecting.total[OCTAVE_1_KHZ];
}
