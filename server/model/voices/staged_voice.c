#include "model/voices/staged_voice.h"

#include "model/scenes/bus.h"
#include "model/voices/emitter.h"

/* What the mixer takes for "the source's own loop point". */
#define OWN_LOOP_POINT (-1.0)

static bool check_loop(const struct wire_voice_properties *given, const struct sound *sound,
                       struct fault *fault) {
    double start = given->has.loop_start ? given->loop_start : 0;
    if (given->has.loop_end && given->loop_end <= start)
        return fail(fault, FAULT_INVALID, "loop_end (%g) must be after loop_start (%g)",
                    given->loop_end, start);
    if (start == 0 || !sound || sound_state(sound) != SOUND_READY) return true;
    const struct sound_info *info = sound_info(sound);
    if (info->kind == SOUND_FEED || llround(start * info->rate) < info->frames) return true;
    return fail(fault, FAULT_INVALID, "loop_start (%g) must be before the sound's end (%g)", start,
                (double)info->frames / info->rate);
}

static bool check(const struct wire_voice_properties *given, const struct sound *sound,
                  struct fault *fault) {
    if (given->min_distance >= given->max_distance)
        return fail(fault, FAULT_INVALID, "min_distance (%g) must be below max_distance (%g)",
                    given->min_distance, given->max_distance);
    if (given->cone.inner > given->cone.outer)
        return fail(fault, FAULT_INVALID, "cone.inner (%g) must not be above cone.outer (%g)",
                    given->cone.inner, given->cone.outer);
    return check_loop(given, sound, fault);
}

static struct voice_properties convert(const struct wire_voice_properties *given) {
    return (struct voice_properties){
        .loop_start = given->has.loop_start ? given->loop_start : OWN_LOOP_POINT,
        .loop_end = given->has.loop_end ? given->loop_end : OWN_LOOP_POINT,
        .pose = {vec3_from(given->position), vec3_from(given->velocity),
                 vec3_from(given->direction)},
        .size = vec3_from(given->size),
        .cone = {given->cone.inner, given->cone.outer, given->cone.outer_gain},
        .volume = given->volume,
        .pan = given->pan,
        .pitch = given->pitch,
        .lowpass = given->lowpass,
        .occlusion = given->occlusion,
        .reverb_send = given->reverb_send,
        .min_distance = given->min_distance,
        .max_distance = given->max_distance,
        .rolloff = given->rolloff,
        .min_gain = given->min_gain,
        .doppler = given->doppler,
        .priority = (int32_t)given->priority,
        .attenuation = (enum attenuation)given->attenuation,
        .positional = given->has.position,
        .relative = given->relative,
        .loop = given->loop,
        .paused = given->paused,
        .muted = given->muted,
        .solo = given->solo,
    };
}

bool voice_stage(struct staged_voice *staged, const struct wire_voice_properties *given,
                 const struct scene *scene, const struct sound *sound, struct fault *fault) {
    *staged = (struct staged_voice){convert(given), .use_geometry = given->use_geometry};
    if (given->has.bus) {
        staged->bus = bus_find(scene, given->bus, fault);
        if (!staged->bus) return false;
    }
    if (given->emitter) {
        staged->emitter = emitter_find(scene, given->emitter, fault);
        if (!staged->emitter) return fault_prefix(fault, "emitter"), false;
    }
    return check(given, sound, fault);
}

void voice_commit(struct voice *layer, const struct staged_voice *staged) {
    layer->properties = staged->properties;
    layer->use_geometry = staged->use_geometry;
    voice_link_bus(layer, staged->bus);
    voice_link_emitter(layer, staged->emitter);
}

uint32_t voice_changed_fields(const struct wire_voice_properties *change) {
    /* Values that were checked against each other travel together, whatever their times. */
    bool loop_range = change->named.loop_start || change->named.loop_end;
    bool distances = change->named.min_distance || change->named.max_distance;
    return loop_range * (VOICE_LOOP_START | VOICE_LOOP_END) |
           distances * (VOICE_MIN_DISTANCE | VOICE_MAX_DISTANCE) |
           change->named.volume * VOICE_VOLUME | change->named.pan * VOICE_PAN |
           change->named.pitch * VOICE_PITCH | change->named.loop * VOICE_LOOP |
           change->named.priority * VOICE_PRIORITY | change->named.bus * VOICE_BUS |
           change->named.paused * VOICE_PAUSED | change->named.muted * VOICE_MUTED |
           change->named.solo * VOICE_SOLO | change->named.lowpass * VOICE_LOWPASS |
           change->named.occlusion * VOICE_OCCLUSION |
           change->named.reverb_send * VOICE_REVERB_SEND | change->named.position * VOICE_POSITION |
           change->named.velocity * VOICE_VELOCITY | change->named.direction * VOICE_DIRECTION |
           change->named.relative * VOICE_RELATIVE | change->named.attenuation * VOICE_ATTENUATION |
           change->named.rolloff * VOICE_ROLLOFF | change->named.cone * VOICE_CONE |
           change->named.emitter * VOICE_EMITTER | change->named.min_gain * VOICE_MIN_GAIN |
           change->named.size * VOICE_SIZE | change->named.doppler * VOICE_DOPPLER;
}

struct wire_voice_properties voice_report(const struct voice *layer) {
    const struct voice_properties *kept = &layer->properties;
    struct wire_voice_properties report = {
        .volume = kept->volume,
        .pan = kept->pan,
        .pitch = kept->pitch,
        .loop = kept->loop,
        .loop_start = kept->loop_start,
        .loop_end = kept->loop_end,
        .priority = kept->priority,
        .paused = kept->paused,
        .muted = kept->muted,
        .solo = kept->solo,
        .lowpass = kept->lowpass,
        .occlusion = kept->occlusion,
        .reverb_send = kept->reverb_send,
        .relative = kept->relative,
        .min_distance = kept->min_distance,
        .max_distance = kept->max_distance,
        .attenuation = (enum wire_attenuation)kept->attenuation,
        .rolloff = kept->rolloff,
        .cone = {.inner = kept->cone.inner,
                 .outer = kept->cone.outer,
                 .outer_gain = kept->cone.outer_gain},
        .emitter = layer->emitter ? layer->emitter->object.handle : 0,
        .min_gain = kept->min_gain,
        .doppler = kept->doppler,
        .use_geometry = layer->use_geometry,
        .has.loop_start = kept->loop_start >= 0,
        .has.loop_end = kept->loop_end >= 0,
        .has.bus = layer->bus != NULL,
        .has.position = kept->positional,
        .has.emitter = layer->emitter != NULL,
    };
    if (layer->bus) memcpy(report.bus, layer->bus->name, sizeof report.bus);
    struct pose pose = voice_pose(layer);
    vec3_store(report.position, pose.position);
    vec3_store(report.velocity, pose.velocity);
    vec3_store(report.direction, pose.direction);
    vec3_store(report.size, kept->size);
    return report;
}
