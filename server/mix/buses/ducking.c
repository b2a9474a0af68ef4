#include "mix/buses/ducking.h"

/* A bus is sounding while its output is above -60 dB, and through the troughs of a waveform. */
#define SOUNDING_PEAK 1e-3f
#define LEAST_HOLD_SECONDS 0.02f

static bool has_sounded_within(const struct mix_bus *bus, float hold) {
    const struct mixer *mixer = bus->scene->mixer;
    uint32_t frames = mixer_fade_frames(mixer, fmaxf(hold, LEAST_HOLD_SECONDS), 1);
    return bus->sounded_until && bus->sounded_until + frames > mixer->time;
}

void ducking_steer_bus(struct mix_bus *bus) {
    const struct mixer *mixer = bus->scene->mixer;
    const struct duck_settings *duck = &bus->duck;
    struct ramp *ramp = &bus->gains[BUS_GAIN_DUCK].ramp;
    float target = 1;
    for (int i = 0; i < duck->by.count; i++)
        if (has_sounded_within(duck->by.buses[i], duck->hold)) target = duck->volume;
    if (target == ramp->target) return;
    float seconds = target < ramp->value ? duck->attack : duck->release;
    ramp_start(ramp, target, mixer_fade_frames(mixer, seconds, mixer->cut_frames));
}

static void add_request(struct duck_requests *all, struct duck_request request) {
    bool same_scene = request.scene == all->deepest.scene;
    if (request.settings.depth > all->deepest.settings.depth) {
        if (!same_scene) all->of_another_scene = all->deepest;
        all->deepest = request;
    } else if (!same_scene && request.settings.depth > all->of_another_scene.settings.depth) {
        all->of_another_scene = request;
    }
}

void ducking_measure_bus(struct mix_bus *bus, float peak) {
    const struct mix_scene *scene = bus->scene;
    struct mixer *mixer = scene->mixer;
    if (peak > SOUNDING_PEAK) bus->sounded_until = mixer->time + mixer->frames;
    if (bus->duck_scenes.depth > 0 && !bus->freed && !scene->quota.suspended &&
        has_sounded_within(bus, bus->duck_scenes.hold))
        add_request(&mixer->next_ducks, (struct duck_request){scene, bus, bus->duck_scenes});
}

void ducking_apply_to_scene(struct mix_scene *scene, bool was_silent) {
    const struct mixer *mixer = scene->mixer;
    struct scene_ducking *own = &scene->ducking;
    const struct duck_requests *all = &mixer->ducks;
    const struct duck_request *request =
        all->deepest.scene == scene ? &all->of_another_scene : &all->deepest;
    float depth = request->settings.depth;
    if (depth == 0 && own->depth.value == 0) return;

    bool sinks = depth > own->depth.value;
    uint32_t frames = mixer_fade_frames(mixer, sinks ? request->settings.attack : own->release,
                                        mixer->cut_frames);
    ramp_aim(&own->depth, depth, sinks && was_silent ? 0 : frames);
    if (depth > 0) {
        own->release = request->settings.release;
        SHOW(own->shown_bus, request->bus);
    }
    struct gain_span span = ramp_span(&own->depth, mixer->frames);
    SHOW(own->shown_depth, span.to);
    for (int i = 0; i < mixer->channels; i++) {
        float *row = scene->root->rows[i];
        struct blend_target ducked = blend_line(row, 1 - span.from, 1 - span.to, mixer->frames);
        mixer->blend->scale(row, mixer->frames, &ducked);
    }
}
