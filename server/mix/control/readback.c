#include "mix/readback.h"

#include "mix/voices/voice.h"

struct mixer_meters mixer_read_meters(const struct mixer *mixer) {
    return (struct mixer_meters){.audible = SHOWN(mixer->shown.audible),
                                 .shed = SHOWN(mixer->shown.shed),
                                 .peak = SHOWN(mixer->shown.peak),
                                 .faded_out = SHOWN(mixer->shown.faded_out)};
}

struct scene_reading scene_read(const struct mix_scene *scene) {
    float own = SHOWN(scene->cost.mean_ticks), all = SHOWN(scene->mixer->meter.mean_ticks);
    return (struct scene_reading){.share = own > 0 ? own / fmaxf(all, own) : 0,
                                  .audible = SHOWN(scene->shown.audible),
                                  .shed = SHOWN(scene->shown.shed),
                                  .shed_buses = SHOWN(scene->shown.shed_buses),
                                  .suspended = SHOWN(scene->shown.suspended)};
}

struct voice_reading voice_read(const struct mix_voice *voice) {
    int flags = SHOWN(voice->control.shown_flags);
    return (struct voice_reading){.frame = SHOWN(voice->shown.frame),
                                  .loudness = SHOWN(voice->shown.loudness),
                                  .volume = SHOWN(voice->shown.volume),
                                  .started = flags & SHOWN_STARTED,
                                  .audible = flags & SHOWN_AUDIBLE,
                                  .shed = flags & SHOWN_SHED,
                                  .awaits_beat = flags & SHOWN_AWAITS_BEAT,
                                  .has_leader = flags & SHOWN_HAS_LEADER};
}

struct bus_reading bus_read(const struct mix_bus *bus) {
    return (struct bus_reading){.gain = SHOWN(bus->shown.gain),
                                .duck = SHOWN(bus->shown.duck),
                                .snapshot_gain = SHOWN(bus->shown.snapshot_gain),
                                .effects_db = SHOWN(bus->shown.effects_db),
                                .peak = SHOWN(bus->shown.peak)};
}

double bus_read_beat(const struct mix_bus *bus) {
    return bus->control.clock ? SHOWN(bus->control.clock->shown_beat) : 0;
}

bool bus_take_beat(struct mix_bus *bus, struct beat *beat) {
    return bus->control.clock && ring_read(&bus->control.clock->beats, beat, 1);
}

struct scene_gains scene_read_gains(const struct mix_scene *scene) {
    return (struct scene_gains){.volume = SHOWN(scene->root->shown.gain),
                                .ducked = 1 - SHOWN(scene->ducking.shown_depth),
                                .ducked_by = SHOWN(scene->ducking.shown_bus),
                                .limiter = 1 - SHOWN(scene->shown_limiting),
                                .output = 1 - SHOWN(scene->mixer->shown.limiting)};
}

struct voice_geometry voice_measure(const struct mixer *mixer, const struct voice_properties *voice,
                                    const struct scene_properties *scene,
                                    const struct listener_properties *listener) {
    if (!voice->positional) {
        float gain = occlusion_gain(voice->occlusion);
        return (struct voice_geometry){
            .occlusion_gain = gain,
            .gain = gain_within_bounds(gain, voice->source_gain, voice->min_gain, voice->max_gain),
            .doppler = 1};
    }
    struct mix_listener standing;
    mix_listener_init(&standing);
    mix_listener_set(&standing, listener, LISTENER_ALL);
    mix_listener_advance(&standing, 1);
    struct spatial_listener spatial = {.frames = 1, .follow = 1, .detailed = true};
    mix_listener_describe(&standing, scene, NULL, &spatial);

    struct spatial_lanes lanes = {.occlusion_gain = {occlusion_gain(voice->occlusion)}};
    struct spatial_masks masks = {.fresh = 1};
    lanes_configure(&lanes, &masks, 0, voice, VOICE_ALL);
    lanes_aim(&lanes, 0, &voice->pose, POSE_POSITION | POSE_VELOCITY | POSE_DIRECTION, 0);
    mixer->spatial->step(&lanes, masks, &spatial);
    return (struct voice_geometry){.distance = lanes.distance[0],
                                   .distance_gain = lanes.distance_gain[0],
                                   .cone_gain = lanes.cone_gain[0],
                                   .occlusion_gain = lanes.occlusion_gain[0],
                                   .gain = lanes.gain.to[0],
                                   .doppler = lanes.doppler[0],
                                   .spread = lanes_spread(&lanes, masks, 0, spatial.position,
                                                          voice->spread, voice->size_spreads),
                                   .direction = spatial_bearing(&lanes, 0)};
}

bool loudness_is_audible(float loudness) {
    return loudness >= AUDIBLE_GAIN;
}
