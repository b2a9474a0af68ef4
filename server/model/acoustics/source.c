/* A source is a voice as the acoustics see it: where it is, how loud, and its latest result. */
#include <stdlib.h>

#include "mix/readback.h"
#include "model/acoustics/state.h"
#include "model/voices/voice.h"

/* A gain: the reflections of a quieter voice are not simulated. */
static const float INAUDIBLE = 1e-5f;
/* Metres: a reflection is about so much longer than the straight line. */
static const float TYPICAL_DETOUR = 4;
/* Metres: a relative voice this near is the listener's own, such as a footstep. */
static const float REACH = 2.5f;

static enum wire_acoustics_model model_for(const struct voice *voice,
                                           const struct acoustics *acoustics) {
    bool is_positional = voice->properties.positional || voice->emitter;
    return voice->properties.use_geometry && is_positional ? acoustics->model
                                                           : WIRE_ACOUSTICS_MODEL_OFF;
}

void acoustics_voice_changed(struct voice *voice) {
    struct acoustics *acoustics = voice->object.scene->acoustics;
    if (!acoustics || !voice->mix) return;
    struct acoustics_source *source = voice->acoustics;
    enum wire_acoustics_model model = model_for(voice, acoustics);
    if (model == (source ? source->asked_model : WIRE_ACOUSTICS_MODEL_OFF)) return;
    if (!source) {
        source = voice->acoustics = malloc(sizeof *source);
        if (!source) return;
        *source = (struct acoustics_source){.acoustics = acoustics, .voice = voice};
        list_init(&source->in_queue);
        list_append(&acoustics->sources, &source->in_acoustics);
    }
    source->asked_model = model;
    source->outdated = true;
    source->is_first_due = false;
    list_remove(&source->in_queue);
    list_append(&acoustics->fresh, &source->in_queue);
}

void acoustics_source_end(struct acoustics_source *source) {
    if (source->voice) source->voice->acoustics = NULL;
    size_t bytes = source->audio ? acoustics_voice_bytes(source->audio) : 0;
    source->acoustics->line_bytes -= bytes;
    source->acoustics->simulator->line_bytes -= bytes;
    acoustics_voice_release(source->audio);
    list_remove(&source->in_acoustics);
    list_remove(&source->in_queue);
    source->ended = true;
    if (!source->in_job) free(source);
}

void acoustics_voice_ended(struct voice *voice) {
    struct acoustics_source *source = voice->acoustics;
    if (!source) return;
    /* A click can be over before its first result, and must still get its reflections and
     * reverb. */
    bool awaits_result = source->in_job ? !source->outdated : source->is_first_due;
    if (source->model != WIRE_ACOUSTICS_MODEL_FULL || source->has_result || !awaits_result) {
        acoustics_source_end(source);
        return;
    }
    voice->acoustics = NULL;
    source->voice = NULL;
}

static struct bounds box_of(const struct voice_properties *voice) {
    return (struct bounds){vec3_add_scaled(voice->pose.position, voice->size, -0.5f),
                           vec3_add_scaled(voice->pose.position, voice->size, 0.5f)};
}

/* From the frame of a relative voice to the world. */
static struct affine listener_frame(const struct scene *scene) {
    const struct listener_properties *listener = &scene->listener.properties;
    vec3 forward = vec3_unit(listener->forward);
    vec3 side = vec3_unit(vec3_cross(forward, listener->up));
    float sign = scene->properties.handedness == SCENE_HANDEDNESS_LEFT ? -1 : 1;
    return (struct affine){vec3_scale(side, sign), vec3_cross(side, forward),
                           vec3_scale(forward, -sign), listener->position};
}

/* Where in the world the voice is heard from, and which way it points. */
static void locate(const struct scene *scene, const struct voice_properties *voice,
                   struct source_inputs *inputs) {
    vec3 direction = voice->pose.direction;
    inputs->box = box_of(voice);
    inputs->position = bounds_nearest(
        &inputs->box, voice->relative ? (vec3){0} : scene->listener.properties.position);
    if (voice->relative) {
        struct affine frame = listener_frame(scene);
        inputs->position = affine_point(&frame, inputs->position);
        inputs->box = (struct bounds){inputs->position, inputs->position};
        direction = affine_vector(&frame, direction);
    }
    inputs->cone =
        cone_make(direction, voice->cone.inner, voice->cone.outer, voice->cone.outer_gain);
}

/* What the voice's attenuation curve scales its reflected sound by. */
static float reflected_scale(const struct acoustics_source *source) {
    return MIN(source->distance_gain * MAX(source->meters, 1), ACOUSTICS_MAX_BOOST);
}

void acoustics_source_read(struct acoustics_source *source, uint64_t now) {
    const struct scene *scene = source->acoustics->scene;
    struct voice_properties voice = voice_effective(source->voice);
    struct voice_geometry geometry = voice_geometry_of(source->voice, &voice);
    source->read_at = now;
    source->meters = geometry.distance * scene->properties.meters_per_unit;
    source->distance_gain = geometry.distance_gain;
    source->cone_gain = geometry.cone_gain;
    /* A voice that is fading out is still as loud as the mixer says. */
    float volume = MAX(voice.muted ? 0 : voice.volume, voice_read(source->voice->mix).volume);
    float loudness = volume * voice.source_gain * geometry.occlusion_gain * reflected_scale(source);
    float to_physical = source->distance_gain * MAX(source->meters, 1);

    struct source_inputs *inputs = &source->inputs;
    locate(scene, &voice, inputs);
    inputs->carried = voice.relative && source->meters < REACH;
    inputs->floor = voice.min_gain > 0 && geometry.gain > 0 ? voice.min_gain / geometry.gain : 0;
    inputs->loudness = loudness > INAUDIBLE ? loudness : 0;
    inputs->reflected_gain = ACOUSTICS_MAX_BOOST / MAX(to_physical, ACOUSTICS_MAX_BOOST);
    inputs->walls_only = source->model == WIRE_ACOUSTICS_MODEL_WALLS;
    source->importance = inputs->loudness / (source->meters + TYPICAL_DETOUR);
}

int acoustics_source_allowance(const struct acoustics_source *source) {
    if (source->model != WIRE_ACOUSTICS_MODEL_FULL || !source->importance) return 0;
    float share = source->importance / MAX(source->acoustics->total_importance, source->importance);
    float fair = MIN(SIMULATION_TAP_BUDGET * share, ACOUSTICS_MAX_REFLECTIONS);
    int old = source->inputs.allowance;
    bool is_stale = fair == ACOUSTICS_MAX_REFLECTIONS || fair < 0.9f * old || fair > 1.2f * old + 1;
    return is_stale ? (int)fair : old;
}

bool acoustics_source_is_at_rest(const struct acoustics_source *source) {
    struct source_inputs inputs = source->inputs;
    inputs.allowance = acoustics_source_allowance(source);
    return source->has_result && source->is_settled && !source->outdated &&
           source_inputs_are_alike(&source->result_inputs, inputs);
}

static void apply_walls(struct acoustics_source *source, int walls) {
    float obstruction = source->acoustics->scene->settings->acoustics.obstruction;
    float occlusion = 1 - powf(obstruction, walls);
    if (occlusion != source->occlusion && command_set_walls(source->voice->mix, occlusion))
        source->occlusion = occlusion;
}

static void send_one(struct acoustics_source *source, const struct acoustics_response *response) {
    struct acoustics_update *update =
        mix_acoustics_update_create(source->acoustics->audio, 1, NULL);
    if (!update) return;
    acoustics_update_add(update, source, response);
    acoustics_update_send(update, source->acoustics);
}

/* The straight line alone, found on this thread. False when out of memory. */
static bool trace_direct(const struct acoustics_source *source, struct direct_summary *summary,
                         struct acoustics_response *response) {
    const struct world *world = acoustics_world(source->acoustics);
    if (!world) return false;
    struct conditions conditions = acoustics_conditions(source->acoustics);
    struct direct direct = {.source = world_point(world, source->inputs.position),
                            .listener = world_point(world, conditions.listener),
                            .floor = source->inputs.floor};
    if (!source->inputs.carried)
        direct.walls = walls_between(world, direct.source, direct.listener, false);
    *response = (struct acoustics_response){.provisional = true};
    *summary = direct_respond(&direct, &conditions, &source->acoustics->simulator->bank, response);
    return true;
}

static void choose_model(struct acoustics_source *source) {
    bool was_full = source->model == WIRE_ACOUSTICS_MODEL_FULL;
    source->model = source->asked_model;
    if (source->model == WIRE_ACOUSTICS_MODEL_FULL && !source->audio &&
        !acoustics_source_attach_audio(source))
        source->model = WIRE_ACOUSTICS_MODEL_WALLS;
    if (was_full && source->model != WIRE_ACOUSTICS_MODEL_FULL) send_one(source, &ACOUSTICS_CLEAR);
    if (source->model != WIRE_ACOUSTICS_MODEL_WALLS) apply_walls(source, 0);
}

void acoustics_source_begin(struct acoustics_source *source, uint64_t now) {
    struct acoustics *acoustics = source->acoustics;
    list_remove(&source->in_queue);
    source->has_result = false;
    choose_model(source);
    if (source->model == WIRE_ACOUSTICS_MODEL_OFF) return;
    acoustics_source_read(source, now);
    acoustics->total_importance += source->importance;
    list_append(acoustics->due.next, &source->in_queue); /* ahead of those that have a result */
    source->is_first_due = true;

    /* The manual clock waits for the whole result, and a voice under way can glide to it. */
    struct acoustics_response response;
    if (acoustics->simulator->core->manual || voice_read(source->voice->mix).started ||
        !trace_direct(source, &source->direct, &response))
        return;
    if (source->model == WIRE_ACOUSTICS_MODEL_FULL)
        send_one(source, &response);
    else
        apply_walls(source, source->direct.walls);
}

void acoustics_source_take_result(struct acoustics_source *source, const struct source_task *task,
                                  struct acoustics_update *update) {
    if (source->has_result) acoustics_note_age(source->acoustics, source->result_read_at);
    source->has_result = true;
    source->result_read_at = source->job_read_at;
    source->result_inputs = task->inputs;
    source->is_settled = task->is_settled;
    if (!task->changed) return;
    source->direct = task->direct;
    source->reflected = task->reflected;
    source->reflections = task->response.path_count;
    if (source->model == WIRE_ACOUSTICS_MODEL_FULL)
        acoustics_update_add(update, source, &task->response);
    else
        apply_walls(source, task->direct.walls);
}

static float db_from_energy(float energy) {
    return db_from_gain(sqrtf(energy));
}

bool acoustics_report_voice(const struct voice *voice, struct acoustics_report *report) {
    if (!voice->acoustics || voice->acoustics->asked_model == WIRE_ACOUSTICS_MODEL_OFF)
        return false;
    const struct acoustics_source *known = voice->acoustics;
    struct acoustics_source source = {.acoustics = known->acoustics, .voice = known->voice};
    acoustics_source_read(&source, 0);
    bool is_known = known->has_result && !known->outdated;
    struct direct_summary direct = known->direct;
    struct acoustics_response unused;
    if (!is_known && !trace_direct(&source, &direct, &unused)) return false;

    *report = (struct acoustics_report){.walls = direct.walls};
    if ((is_known ? known->model : known->asked_model) == WIRE_ACOUSTICS_MODEL_WALLS) {
        float obstruction = known->acoustics->scene->settings->acoustics.obstruction;
        report->occlusion = 1 - powf(obstruction, direct.walls);
        return true;
    }
    report->transmission_db = db_from_energy(direct.through);
    report->diffracted = direct.bent;
    report->diffraction_db = db_from_energy(direct.round) - db_from_gain(source.cone_gain);
    report->air_db = db_from_energy(direct.air);
    report->reflected = is_known ? reflected_scale(&source) * sqrtf(known->reflected) : 0;
    report->reflections = is_known ? known->reflections : 0;
    return true;
}
