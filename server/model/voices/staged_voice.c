#include "model/voices/staged_voice.h"

#include "model/core/property_conversions.h"
#include "model/scenes/bus.h"
#include "model/voices/emitter.h"
#include "model/voices/voice_sends.h"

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
    bool fades = given->distance_limits == WIRE_DISTANCE_LIMITS_FADE;
    if (fades && given->min_distance == 0)
        return fail(fault, FAULT_INVALID,
                    "min_distance must be above 0 while distance_limits is \"fade\"");
    if (fades && given->min_distance >= given->max_distance)
        return fail(fault, FAULT_INVALID, "min_distance (%g) must be below max_distance (%g)",
                    given->min_distance, given->max_distance);
    if (given->cone.inner > given->cone.outer)
        return fail(fault, FAULT_INVALID, "cone.inner (%g) must not be above cone.outer (%g)",
                    given->cone.inner, given->cone.outer);
    return check_loop(given, sound, fault);
}

bool voice_stage(struct staged_voice *staged, const struct wire_voice_properties *given,
                 const struct scene *scene, const struct sound *sound, struct fault *fault) {
    *staged = (struct staged_voice){.properties = voice_properties_from_wire(given)};
    if (given->has.bus) {
        staged->bus = bus_find(scene, given->bus, fault);
        if (!staged->bus) return false;
    }
    if (given->emitter) {
        staged->emitter = emitter_find(scene, given->emitter, fault);
        if (!staged->emitter) return fault_prefix(fault, "emitter"), false;
    }
    return check(given, sound, fault) && voice_sends_check(scene, given, fault);
}

void voice_commit(struct voice *layer, const struct staged_voice *staged) {
    voice_set_properties(layer, &staged->properties);
    voice_link_bus(layer, staged->bus);
    voice_link_emitter(layer, staged->emitter);
}

struct wire_voice_properties voice_report(const struct voice *layer) {
    struct voice_properties held = layer->properties;
    held.pose = voice_pose(layer);
    struct wire_voice_properties report = voice_properties_to_wire(&held);
    report.has.bus = layer->bus != NULL;
    report.has.emitter = layer->emitter != NULL;
    if (layer->bus) memcpy(report.bus, layer->bus->name, sizeof report.bus);
    if (layer->emitter) report.emitter = layer->emitter->object.handle;
    voice_sends_report(layer, &report);
    return report;
}
