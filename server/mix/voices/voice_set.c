/* Applies a voice's properties. A voice that is not being heard takes them at once. A pose that is
 * set, unlike a transform, is a jump: its gains glide, but it passes through no place between. */
#include "mix/scene.h"
#include "mix/voices/emitter.h"
#include "mix/voices/voice.h"

#define RADIANS_A_HALF_DEGREE (PI_F / 360)
#define SMALLEST_DISTANCE 1e-12f
#define OCCLUSION_OPEN_HZ 20000.0f
#define OCCLUSION_SHUT_HZ 400.0f

_Static_assert((int)VOICE_ATTENUATION_NONE == (int)ATTENUATION_NONE,
               "the spatial kernel numbers the curves as the schema does");

void lanes_configure(struct spatial_lanes *lanes, struct spatial_masks *masks, int lane,
                     const struct voice_properties *properties, property_mask changed) {
    if (changed & VOICE_MIN_DISTANCE)
        lanes->min_distance[lane] = MAX(properties->min_distance, SMALLEST_DISTANCE);
    if (changed & VOICE_MAX_DISTANCE) lanes->max_distance[lane] = properties->max_distance;
    if (changed & VOICE_ROLLOFF) lanes->rolloff[lane] = properties->rolloff;
    if (changed & VOICE_MIN_GAIN) lanes->min_gain[lane] = properties->min_gain;
    if (changed & VOICE_DOPPLER) lanes->doppler_scale[lane] = properties->doppler;
    if (changed & VOICE_RELATIVE) lane_mark(&masks->relative, lane, properties->relative);
    if (changed & VOICE_ATTENUATION) {
        lanes->attenuation[lane] = properties->attenuation;
        lane_mark(&masks->curved, lane, properties->attenuation != VOICE_ATTENUATION_NATURAL);
    }
    if (changed & VOICE_SIZE) {
        vec3 size = properties->size;
        spatial_put(lanes->half_size, lane, vec3_scale(size, 0.5f));
        lane_mark(&masks->boxed, lane, size.x > 0 || size.y > 0 || size.z > 0);
    }
    if (changed & VOICE_CONE) {
        const struct cone_settings *cone = &properties->cone;
        bool coned = cone->inner < 360;
        lanes->cone_inner[lane] = cone->inner * RADIANS_A_HALF_DEGREE;
        lanes->cone_outer[lane] = cone->outer * RADIANS_A_HALF_DEGREE;
        lanes->cone_outer_gain[lane] = coned ? cone->outer_gain : 1;
        lane_mark(&masks->coned, lane, coned);
    }
}

static uint32_t quick_frames(const struct mix_voice *voice) {
    return voice->audible ? voice->pack->scene->mixer->quick_frames : 0;
}

static void set_cutoff(struct mix_voice *voice, int which, float cutoff) {
    float rate = (float)voice->pack->scene->mixer->options.rate;
    voice->filters[which].asked = lowpass_warp(cutoff, rate);
    voice->filtered |= voice->filters[which].asked < LOWPASS_OPEN;
}

void mix_voice_refresh_occlusion(struct mix_voice *voice) {
    float clear = (1 - voice->occlusion) * (1 - voice->walls);
    if (voice->emitter) clear *= 1 - voice->emitter->occlusion;
    float occlusion = 1 - clear, gain = occlusion_gain(occlusion), cutoff = 0;
    if (occlusion > 0)
        cutoff = OCCLUSION_OPEN_HZ * powf(OCCLUSION_SHUT_HZ / OCCLUSION_OPEN_HZ, occlusion);
    set_cutoff(voice, FILTER_OCCLUSION, cutoff);
    struct spatial_lanes *lanes = &voice->pack->lanes;
    lanes->occlusion_gain[voice->lane] = gain;
    ramp_aim(&voice->flat_gain, MAX(gain, lanes->min_gain[voice->lane]), quick_frames(voice));
    mix_voice_wake(voice);
}

void voice_set_walls(struct mix_voice *voice, float occlusion) {
    if (!mix_voice_is_live(voice) || voice->walls == occlusion) return;
    voice->walls = occlusion;
    mix_voice_refresh_occlusion(voice);
}

void mix_voice_set_route(struct mix_voice *voice, struct route route) {
    voice->wanted_route = route;
    voice->follows_transforms = mix_voice_is_live(voice) && route.positional && !voice->emitter;
    if (!voice->audible) voice->route = route, voice->handover = 1;
    if (route.positional && !(voice->pack->positional >> voice->lane & 1)) {
        lane_mark(&voice->pack->positional, voice->lane, true);
        lane_mark(&voice->pack->masks.fresh, voice->lane, true);
    }
    mix_voice_wake(voice);
}

static void set_route_and_pose(struct mix_voice *voice, const struct voice_properties *properties,
                               property_mask changed) {
    struct mix_scene *scene = voice->pack->scene;
    struct route route = voice->wanted_route;
    if (changed & VOICE_BUS) {
        struct mix_bus *bus = properties->bus ? properties->bus : scene->root;
        if (!bus->freed) route.bus = bus;
    }
    if (changed & VOICE_EMITTER) {
        mix_emitter_take_voice(properties->emitter, voice);
        if (!properties->emitter) changed |= VOICE_POSITION | VOICE_VELOCITY | VOICE_DIRECTION;
        route.positional = true;
    }
    property_mask moved = changed & (VOICE_POSITION | VOICE_VELOCITY | VOICE_DIRECTION);
    if (moved && !voice->emitter && !(changed & VOICE_EMITTER && properties->emitter)) {
        if (changed & VOICE_POSITION) route.positional = properties->positional;
        /* One that loses its position fades out of the place where it was. */
        if (!route.positional) moved &= ~VOICE_POSITION;
        lanes_aim(&voice->pack->lanes, voice->lane, &properties->pose, moved, 0);
    }
    mix_voice_set_route(voice, route);
}

static void set_ramps(struct mix_voice *voice, const struct voice_properties *properties,
                      property_mask changed, float fade) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    uint32_t quick = quick_frames(voice);
    uint32_t frames = fade > 0 ? mixer_fade_frames(mixer, fade, mixer->cut_frames) : quick;
    if (changed & VOICE_VOLUME) ramp_start(&voice->volume, properties->volume, frames);
    if (changed & VOICE_PAN) ramp_start(&voice->pan, properties->pan, frames);
    /* A jump in pitch makes no step. */
    if (changed & VOICE_PITCH) ramp_start(&voice->pitch, properties->pitch, fade > 0 ? frames : 0);
    if (changed & VOICE_REVERB_SEND) ramp_aim(&voice->reverb_send, properties->reverb_send, quick);
}

static void set_loop(struct reader *reader, const struct voice_properties *properties,
                     property_mask changed) {
    if (changed & VOICE_LOOP) reader->looping = properties->loop;
    if (changed & VOICE_LOOP_START) reader->loop_start = properties->loop_start;
    if (changed & VOICE_LOOP_END) reader->loop_end = properties->loop_end;
    if (changed & (VOICE_LOOP | VOICE_LOOP_START | VOICE_LOOP_END)) reader_refresh(reader);
}

static void set_gates(struct mix_voice *voice, const struct voice_properties *properties,
                      property_mask changed) {
    struct mix_scene *scene = voice->pack->scene;
    if (changed & VOICE_PAUSED) voice->paused = properties->paused;
    if (changed & VOICE_MUTED) voice->muted = properties->muted;
    if (changed & VOICE_SOLO && voice->solo != properties->solo) {
        voice->solo = properties->solo;
        scene->solos += voice->solo ? 1 : -1;
        mix_scene_regate(scene, 0);
    }
    if (changed & (VOICE_PAUSED | VOICE_MUTED | VOICE_SOLO | VOICE_BUS))
        mix_voice_regate_at(voice, scene->mixer->time);
}

void mix_voice_set(struct mix_voice *voice, const struct voice_properties *properties,
                   property_mask changed, float fade) {
    lanes_configure(&voice->pack->lanes, &voice->pack->masks, voice->lane, properties, changed);
    set_route_and_pose(voice, properties, changed);
    set_ramps(voice, properties, changed, fade);
    set_loop(&voice->reader, properties, changed);
    set_gates(voice, properties, changed);
    if (changed & VOICE_PRIORITY) voice->priority = properties->priority;
    if (changed & VOICE_LOWPASS) set_cutoff(voice, FILTER_LOWPASS, properties->lowpass);
    if (changed & VOICE_OCCLUSION) voice->occlusion = properties->occlusion;
    if (changed & (VOICE_OCCLUSION | VOICE_EMITTER | VOICE_MIN_GAIN))
        mix_voice_refresh_occlusion(voice);
    mix_voice_show(voice);
}
