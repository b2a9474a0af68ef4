#include "mix/voices/glides.h"

#include "mix/voices/muffling.h"
#include "mix/voices/paths.h"
#include "mix/voices/spread.h"

#define IN_LANES(row) offsetof(struct spatial_lanes, row)

static const struct {
    property_mask property;
    int louder; /* the way that the value goes to make the voice louder, or 0 */
    size_t row; /* for the glides before GLIDE_OCCLUSION */
} table[GLIDES] = {
    [GLIDE_MIN_DISTANCE] = {VOICE_MIN_DISTANCE, 1, IN_LANES(min_distance)},
    [GLIDE_MAX_DISTANCE] = {VOICE_MAX_DISTANCE, 1, IN_LANES(max_distance)},
    [GLIDE_ROLLOFF] = {VOICE_ROLLOFF, -1, IN_LANES(rolloff)},
    [GLIDE_MIN_GAIN] = {VOICE_MIN_GAIN, 1, IN_LANES(min_gain)},
    [GLIDE_MAX_GAIN] = {VOICE_MAX_GAIN, 1, IN_LANES(max_gain)},
    [GLIDE_SOURCE_GAIN] = {VOICE_SOURCE_GAIN, 1, IN_LANES(source_gain)},
    [GLIDE_DOPPLER] = {VOICE_DOPPLER, 0, IN_LANES(doppler_scale)},
    [GLIDE_CONE_INNER] = {VOICE_CONE, 1, IN_LANES(cone_inner)},
    [GLIDE_CONE_OUTER] = {VOICE_CONE, 1, IN_LANES(cone_outer)},
    [GLIDE_CONE_OUTER_GAIN] = {VOICE_CONE, 1, IN_LANES(cone_outer_gain)},
    [GLIDE_WIDTH] = {VOICE_SIZE, 1, IN_LANES(half_size[0])},
    [GLIDE_HEIGHT] = {VOICE_SIZE, 1, IN_LANES(half_size[1])},
    [GLIDE_DEPTH] = {VOICE_SIZE, 1, IN_LANES(half_size[2])},
    [GLIDE_NEAR_DISTANCE] = {VOICE_NEAR_DISTANCE, 0, IN_LANES(near_distance)},
    [GLIDE_SPREAD] = {VOICE_SPREAD, 0, 0},
    [GLIDE_OCCLUSION] = {VOICE_OCCLUSION, -1, 0},
    [GLIDE_REVERB_SEND] = {VOICE_REVERB_SEND, 1, 0},
};

bool glides_are_asked(const struct voice_properties *properties, property_mask changed,
                      float fade) {
    if (changed & VOICE_HIGHPASS && properties->highpass > 0) return true;
    if (spread_is_asked(properties, changed) || paths_are_asked(properties, changed)) return true;
    property_mask gliding = VOICE_LOWPASS;
    for (int i = 0; i < GLIDES; i++) gliding |= table[i].property;
    return fade > 0 && changed & gliding;
}

/* Where a value is kept. Once the reverb send's has been written, settle() starts its ramp. */
static float *value_of(struct mix_voice *voice, enum glide glide, float *send) {
    if (glide == GLIDE_OCCLUSION) return &voice->occlusion;
    if (glide == GLIDE_REVERB_SEND) return send;
    if (glide == GLIDE_SPREAD) return &mix_voice_extras(voice)->spread.asked;
    return (float *)((char *)&voice->pack->lanes + table[glide].row) + voice->lane;
}

/* Brings up to date what follows from the values that have moved. */
static void settle(struct mix_voice *voice, property_mask moved, float send, uint32_t send_frames) {
    if (moved & LANES_REVIEWED) lanes_review(&voice->pack->lanes, &voice->pack->masks, voice->lane);
    if (moved & VOICE_REVERB_SEND) ramp_aim(&voice->reverb_send, send, send_frames);
    if (moved & (VOICE_OCCLUSION | VOICE_MIN_GAIN | VOICE_MAX_GAIN | VOICE_SOURCE_GAIN))
        mix_voice_refresh_occlusion(voice);
    voice->filtered |= voice->filters[FILTER_LOWPASS].asked < LOWPASS_OPEN;
}

static float rate_of(const struct mix_voice *voice) {
    return (float)voice->pack->scene->mixer->options.rate;
}

void glides_set(struct mix_voice *voice, const struct voice_properties *properties,
                property_mask changed, uint32_t frames) {
    struct voice_extras *extras = mix_voice_extras(voice);
    float before[GLIDES], send = voice->reverb_send.target;
    for (int i = 0; extras && i < GLIDES; i++) before[i] = *value_of(voice, i, &send);

    lanes_configure(&voice->pack->lanes, &voice->pack->masks, voice->lane, properties, changed);
    if (changed & VOICE_OCCLUSION) voice->occlusion = properties->occlusion;
    if (changed & VOICE_SPREAD && extras) extras->spread.asked = properties->spread;
    if (changed & VOICE_SIZE_SPREADS && extras)
        extras->spread.follows_size = properties->size_spreads;
    if (changed & VOICE_REVERB_SEND) send = properties->reverb_send;
    if (changed & VOICE_LOWPASS && extras)
        cutoff_glide_start(&extras->glides.lowpass, &voice->filters[FILTER_LOWPASS],
                           properties->lowpass, frames, rate_of(voice));
    else if (changed & VOICE_LOWPASS)
        mix_voice_set_cutoff(voice, FILTER_LOWPASS, properties->lowpass);

    if (changed & VOICE_HIGHPASS && extras) {
        highpass_set(&extras->highpass, properties->highpass, frames,
                     mix_voice_quick_frames(voice));
        voice->filtered |= highpass_is_needed(&extras->highpass);
        voice->gliding |= highpass_is_moving(&extras->highpass);
    }

    if (extras)
        paths_set_direct(voice, properties, changed, MAX(frames, mix_voice_quick_frames(voice)));

    for (int i = 0; extras && i < GLIDES; i++) {
        if (!(changed & table[i].property)) continue;
        struct ramp *ramp = &extras->glides.ramps[i];
        float *value = value_of(voice, i, &send);
        /* A near_distance of 0 stands for min_distance, which a fade can start from. */
        bool is_near = i == GLIDE_NEAR_DISTANCE;
        *ramp = ramp_at(is_near && before[i] == 0 ? before[GLIDE_MIN_DISTANCE] : before[i]);
        ramp_start(ramp, *value, is_near && *value == 0 ? 0 : frames);
        *value = (float)ramp->value;
    }
    voice->gliding |= extras && frames;
    settle(voice, changed, send, mix_voice_quick_frames(voice));
}

void glides_advance(struct mix_voice *voice) {
    struct glides *glides = &mix_voice_extras(voice)->glides;
    int frames = voice->pack->scene->mixer->frames;
    cutoff_glide_advance(&glides->lowpass, &voice->filters[FILTER_LOWPASS], frames, rate_of(voice));
    struct highpass *highpass = &mix_voice_extras(voice)->highpass;
    highpass_advance(highpass, voice->pack->scene->mixer);
    voice->gliding = glides->lowpass.octaves.frames || highpass_is_moving(highpass);
    voice->gliding |= paths_advance(voice);
    property_mask moved = 0;
    float send = 0;
    for (int i = 0; i < GLIDES; i++) {
        if (!glides->ramps[i].frames) continue;
        *value_of(voice, i, &send) = ramp_advance(&glides->ramps[i], frames);
        moved |= table[i].property;
        voice->gliding |= glides->ramps[i].frames > 0;
    }
    settle(voice, moved, send, voice->audible ? frames : 0);
}

void glides_halt_rising(struct mix_voice *voice) {
    struct glides *glides = &mix_voice_extras(voice)->glides;
    ramp_halt_if_rising(&glides->lowpass.octaves);
    highpass_halt_if_opening(&mix_voice_extras(voice)->highpass);
    for (int i = 0; i < GLIDES; i++) {
        struct ramp *ramp = &glides->ramps[i];
        if ((ramp->target - ramp->value) * table[i].louder > 0) *ramp = ramp_at((float)ramp->value);
    }
}
