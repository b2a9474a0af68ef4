/* One slice of a simulated voice: its delay line, its main path, and the scale of its taps. */
#include <string.h>

#include "base/numbers.h"
#include "mix/acoustics/return.h"
#include "mix/acoustics/taps.h"

bool acoustics_voice_is_ringing(const struct acoustics_voice *voice) {
    return voice->next_slice &&
           (voice->quiet_frames < voice->memory || acoustics_voice_can_catch_up(voice));
}

static void start_afresh(struct acoustics_voice *voice) {
    if (voice->next_slice) {
        memset(voice->line->samples, 0, line_bytes(voice->line->size) - sizeof *voice->line);
        voice->joins = true;
        voice->main = voice->main_target;
        voice->main_frames_left = 0;
        acoustics_taps_advance(voice, INT32_MAX);
    }
    voice->age = 0;
    voice->quiet_frames = INT32_MAX / 2;
    voice->is_equalised = false;
}

/* Slices are of any length, so one may straddle the ring's end. */
static void write_line(struct acoustics_voice *voice, const float *mono, int frames) {
    struct acoustics_line *line = voice->line;
    float *to = line->samples + voice->position;
    if (voice->joins && voice->age < JOINING_FRAMES) {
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

/* What the low-pass of a bypassed bus would do to one band of the reflections. */
static float lowpass_gain(float cutoff, int band) {
    float ratio = cutoff > 0 ? octave_hertz(2 * band) * sqrtf(2) / cutoff : 0;
    return 1 / sqrtf(1 + ratio * ratio * ratio * ratio);
}

static void find_scales(const struct acoustics_input *input, const struct acoustics_route *route,
                        float scales[2][WIDE_BANDS]) {
    float to_physical = input->distance_gain * MAX(input->meters, 1);
    for (int band = 0; band < WIDE_BANDS; band++) {
        float gain = input->occlusion_gain * route->bypassed_gain *
                     (route->bypassed_cutoff ? lowpass_gain(route->bypassed_cutoff, band) : 1);
        scales[0][band] = gain * to_physical * input->cone_gain;
        scales[1][band] = gain * MIN(to_physical, ACOUSTICS_MAX_BOOST);
    }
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

struct acoustics_direct acoustics_voice_render(struct acoustics_voice *voice,
                                               const struct acoustics_input *input, float *mono) {
    struct mix_acoustics *acoustics = voice->acoustics;
    int frames = acoustics->frames;
    float scales[2][WIDE_BANDS];
    struct acoustics_route route = acoustics_route_from(acoustics, input->bus);
    find_scales(input, &route, scales);
    if (voice->next_slice != acoustics->slice) {
        start_afresh(voice);
        memcpy(voice->scales, scales, sizeof scales);
    }
    voice->next_slice = acoustics->slice + 1;

    float peak = acoustics->blend->peak(mono, frames);
    bool is_heard = peak > 0 || acoustics_voice_is_ringing(voice);
    voice->quiet_frames = peak > 0 ? 0 : MIN(voice->quiet_frames + frames, INT32_MAX / 2);
    write_line(voice, mono, frames);
    if (is_heard) {
        acoustics_taps_render_main(voice, mono);
        acoustics_taps_prefetch(voice);
    }
    equalise_main(voice, mono, is_heard);
    if (is_heard)
        acoustics_taps_render_rest(voice, route.to, (const float(*)[WIDE_BANDS])scales, peak);
    else
        acoustics_taps_advance(voice, frames);

    memcpy(voice->scales, scales, sizeof scales);
    voice->position = (voice->position + frames) & (voice->line->size - 1);
    voice->age = MIN(voice->age + frames, acoustics->rate);
    return (struct acoustics_direct){voice->main.gain, main_direction(voice, input->direction)};
}
