/* One slice of a simulated voice: its delay line, its main path, the routes of its other taps, and
 * the pause that holds them all. */
#include <string.h>

#include "base/numbers.h"
#include "mix/acoustics/return.h"
#include "mix/acoustics/taps.h"

/* Frames for which reflections crossfade from one return to another. */
enum { ROUTE_FADE_FRAMES = 512 };

static bool has_sound_on_its_way(const struct acoustics_voice *voice) {
    return voice->next_slice &&
           (voice->quiet_frames < voice->memory || acoustics_voice_can_catch_up(voice));
}

static bool stands_still(const struct acoustics_voice *voice) {
    return ramp_ceiling(&voice->hold.gate) == 0;
}

bool acoustics_voice_is_ringing(const struct acoustics_voice *voice) {
    return has_sound_on_its_way(voice) && !stands_still(voice);
}

bool acoustics_voice_holds_sound(const struct acoustics_voice *voice) {
    return has_sound_on_its_way(voice) && stands_still(voice);
}

void acoustics_voice_hold(struct acoustics_voice *voice, int frame, uint32_t fade) {
    struct acoustics_hold *hold = &voice->hold;
    if (hold->gate.target == 0 || voice->next_slice != voice->acoustics->slice) return;
    ramp_start(&hold->gate, 0, fade);
    hold->waits = frame;
    hold->overrun = -frame;
}

bool acoustics_voice_resume(struct acoustics_voice *voice, int frame, uint32_t fade) {
    struct acoustics_hold *hold = &voice->hold;
    if (hold->gate.target == 1) return false;
    bool held_sound = acoustics_voice_holds_sound(voice);
    if (stands_still(voice)) {
        hold->overlap = MAX(hold->overrun, 0) + frame;
        voice->position = (voice->position - hold->overlap) & (voice->line->size - 1);
        voice->quiet_frames -= hold->overlap;
        voice->next_slice = voice->acoustics->slice;
        voice->is_equalised = false;
        voice->routes[0].to = NULL;
    }
    ramp_start(&hold->gate, 1, fade);
    hold->waits = frame;
    return held_sound;
}

/* Fills `envelope` with the gate, if that is moving. */
static void move_gate(struct acoustics_voice *voice, float *envelope) {
    const struct mix_acoustics *acoustics = voice->acoustics;
    struct acoustics_hold *hold = &voice->hold;
    if (!hold->gate.frames) return;
    struct ramp before = ramp_at((float)hold->gate.value);
    envelope_fill(hold->envelope = envelope, acoustics->frames);
    ramp_apply(&before, acoustics->blend, envelope, hold->waits);
    ramp_apply(&hold->gate, acoustics->blend, envelope + hold->waits,
               acoustics->frames - hold->waits);
    hold->waits = 0;
    hold->overrun += acoustics->frames;
}

static void start_afresh(struct acoustics_voice *voice) {
    if (voice->next_slice) {
        memset(voice->line->samples, 0, line_bytes(voice->line->size) - sizeof *voice->line);
        voice->joins = true;
        voice->main = voice->main_target;
        voice->main_frames_left = 0;
        acoustics_taps_advance(voice, INT32_MAX);
    }
    voice->hold = (struct acoustics_hold){.gate = ramp_at(1)};
    voice->routes[0].to = NULL;
    voice->age = 0;
    voice->quiet_frames = INT32_MAX / 2;
    voice->is_equalised = false;
}

/* Slices are of any length, so one may straddle the ring's end. */
static void write_line(struct acoustics_voice *voice, const float *mono, int frames) {
    struct acoustics_line *line = voice->line;
    float *to = line->samples + voice->position;
    if (voice->hold.overlap) {
        int overlap = MIN(voice->hold.overlap, frames);
        for (int i = 0; i < frames; i++) to[i] = mono[i] + (i < overlap ? to[i] : 0);
        voice->hold.overlap -= overlap;
    } else if (voice->joins && voice->age < JOINING_FRAMES) {
        for (int i = 0; i < frames; i++)
            to[i] = mono[i] * MIN((float)(voice->age + i) / JOINING_FRAMES, 1);
    } else {
        voice->acoustics->blend->scale(mono, frames, &(struct blend_target){to, 1, 0});
    }
    uint32_t end = voice->position + frames;
    if (end > line->size)
        memcpy(line->samples, line->samples + line->size, (end - line->size) * sizeof *to);
    if (voice->position < LINE_OVERHANG)
        memcpy(to + line->size, to, (MIN(end, LINE_OVERHANG) - voice->position) * sizeof *to);
}

static void scale_route(struct acoustics_route *route, const struct acoustics_input *input,
                        float share, bool jumps) {
    float to_physical = input->distance_gain * MAX(input->meters, 1);
    float gain = input->occlusion_gain * route->bypassed_gain * share;
    const float scales[] = {gain * to_physical * input->cone_gain,
                            gain * MIN(to_physical, ACOUSTICS_MAX_BOOST)};
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        route->scales[i] = (struct gain_span){jumps ? scales[i] : route->scales[i].to, scales[i]};
}

/* A change of return is a crossfade, which waits for any that is under way. */
static void update_routes(struct acoustics_voice *voice, const struct acoustics_input *input) {
    struct acoustics_route wanted = acoustics_route_from(voice->acoustics, input->bus);
    struct acoustics_route *route = &voice->routes[0], *old = &voice->routes[1];
    bool is_first = !route->to;
    if (is_first) *route = wanted, voice->route_share = ramp_at(1);
    if (!voice->route_share.frames) old->to = NULL;
    if (wanted.to == route->to) {
        route->bypassed_gain = wanted.bypassed_gain;
    } else if (!old->to) {
        *old = *route, *route = wanted;
        voice->route_share = ramp_at(0);
        ramp_start(&voice->route_share, 1, ROUTE_FADE_FRAMES);
    }
    float share = ramp_advance(&voice->route_share, voice->acoustics->frames);
    scale_route(route, input, share, is_first);
    if (old->to) scale_route(old, input, 1 - share, false);
}

static void glide_main(struct acoustics_voice *voice, int frames) {
    struct main_path *now = &voice->main, *target = &voice->main_target;
    if (voice->main_frames_left <= frames) {
        *now = *target;
        voice->main_frames_left = 0;
        return;
    }
    float share = (float)frames / voice->main_frames_left;
    voice->main_frames_left -= frames;
    now->gain = lerpf(now->gain, target->gain, share);
    now->bend = lerpf(now->bend, target->bend, share);
    now->direction = vec3_lerp(now->direction, target->direction, share);
    for (int i = 0; i < OCTAVE_EQ_STAGES; i++)
        now->eq.values[i] = lerpf(now->eq.values[i], target->eq.values[i], share);
}

/* A flat EQ is skipped, so that a clear path leaves the voice's samples unchanged. */
static void equalise_main(struct acoustics_voice *voice, float *mono, bool is_heard) {
    const struct mix_acoustics *acoustics = voice->acoustics;
    bool glides = voice->main_frames_left, was_flat = octave_eq_is_flat(&voice->main.eq);
    if (!voice->is_equalised && !(was_flat && !glides)) {
        voice->octave_eq_state = (struct octave_eq_state){0};
        voice->mix = octave_eq_mix(&acoustics->bank, &voice->main.eq);
    }
    if (glides) glide_main(voice, acoustics->frames);
    voice->is_equalised = is_heard && !(was_flat && octave_eq_is_flat(&voice->main.eq));
    if (!voice->is_equalised) return;
    struct octave_eq_mix from = voice->mix;
    if (glides) voice->mix = octave_eq_mix(&acoustics->bank, &voice->main.eq);
    acoustics->eq->run(&voice->octave_eq_state, &from, &voice->mix, mono, acoustics->frames);
}

static vec3 main_direction(const struct acoustics_voice *voice, vec3 straight) {
    if (voice->main.bend == 0) return straight;
    const struct acoustics_axes *axes = &voice->acoustics->axes;
    vec3 world = voice->main.direction;
    vec3 bent = {vec3_dot(world, axes->right), vec3_dot(world, axes->up),
                 vec3_dot(world, axes->back)};
    return vec3_lerp(straight, bent, voice->main.bend);
}

static void render(struct acoustics_voice *voice, const struct acoustics_input *input,
                   float *mono) {
    struct mix_acoustics *acoustics = voice->acoustics;
    int frames = acoustics->frames;
    if (voice->next_slice != acoustics->slice) start_afresh(voice);
    voice->next_slice = acoustics->slice + 1;

    float peak = acoustics->blend->peak(mono, frames), envelope[MIX_MAX_SLICE];
    bool is_heard = peak > 0 || has_sound_on_its_way(voice);
    voice->quiet_frames = peak > 0 ? 0 : MIN(voice->quiet_frames + frames, INT32_MAX / 2);
    write_line(voice, mono, frames);
    move_gate(voice, envelope);
    if (is_heard) {
        acoustics_taps_render_main(voice, mono);
        acoustics_taps_prefetch(voice);
    }
    equalise_main(voice, mono, is_heard);
    if (is_heard) {
        update_routes(voice, input);
        acoustics_taps_render_rest(voice, peak);
    } else {
        voice->routes[0].to = NULL;
        acoustics_taps_advance(voice, frames);
    }

    voice->hold.envelope = NULL;
    voice->position = (voice->position + frames) & (voice->line->size - 1);
    voice->age = MIN(voice->age + frames, acoustics->rate);
}

struct acoustics_direct acoustics_voice_render(struct acoustics_voice *voice,
                                               const struct acoustics_input *input, float *mono) {
    if (stands_still(voice))
        equalise_main(voice, mono, true);
    else
        render(voice, input, mono);
    /* A path round an edge leaves the source in another direction, and has its own cone gain. */
    float gain = voice->main.gain * lerpf(input->cone_gain, 1, voice->main.bend);
    return (struct acoustics_direct){gain, main_direction(voice, input->direction)};
}

float acoustics_voice_clarity(const struct acoustics_voice *voice) {
    for (const struct acoustics_tap *tap = voice->taps; tap < voice->taps + voice->tap_count; tap++)
        if (tap->kind == TAP_MAIN && tap->target_delay > 0) return 0;
    /* The top shelf is left out: air alone works there. */
    float octaves = voice->main.eq.values[OCTAVE_EQ_SHELVES];
    for (int i = 0; i < OCTAVE_EQ_SHELVES - 1; i++) octaves += 4 * voice->main.eq.values[i];
    return exp2f(2 * MIN(octaves, 0));
}
