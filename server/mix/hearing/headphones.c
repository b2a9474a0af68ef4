#include "mix/hearing/headphones.h"

#include "base/numbers.h"

/* The most that a source may move in EARS_STEP frames and still glide. Beyond either, the sound
 * from the old position is crossfaded with that from the new. */
#define GLIDE_MAX_TURN 0.035f /* radians */
#define GLIDE_MAX_DELAY 1.0f  /* frames */

#define LARGE_HUMAN_RADIUS 0.1f

#define NEAR_FIELD_METRES 1.0f
#define NEAREST_METRES 0.13f

static int history_for(int taps, int longest_delay) {
    int overshoot = (int)ceilf(GLIDE_MAX_DELAY * taps / EARS_STEP);
    return taps + longest_delay + overshoot + EARS_DELAY_TAPS;
}

int headphones_history(const struct headphones *headphones) {
    const struct hrtf *hrtf = headphones->hrtf;
    const struct head_model *head = headphones->head;
    if (hrtf) return history_for(hrtf->taps, (int)ceilf(hrtf->longest_lead));
    return history_for(head->taps, head_model_longest_delay(head->rate, headphones->head_radius));
}

int headphones_usual_history(int rate) {
    return history_for(ears_taps(rate), head_model_longest_delay(rate, LARGE_HUMAN_RADIUS));
}

int headphones_longest_history(int rate) {
    return history_for(ears_taps(rate), head_model_longest_delay(rate, HEAD_MAX_RADIUS));
}

/* The ears for the first `count` of the directions. */
static void look_up(const struct headphones *headphones, const vec3 directions[2], int count,
                    struct ears ears[2]) {
    if (!headphones->hrtf) {
        for (int i = 0; i < count; i++)
            head_model_look_up(headphones->head, headphones->kernels, directions[i],
                               headphones->head_radius, &ears[i]);
        return;
    }
    struct hrtf_place places[2];
    hrtf_locate(directions, places);
    for (int i = 0; i < count; i++)
        hrtf_look_up(headphones->hrtf, headphones->kernels, &places[i], &ears[i]);
}

/* Close by, one ear is much nearer than the other, and the head hides more from the far one: at the
 * side, 6 dB more between them at 25 cm. */
static float gain_at_ear(const struct source_pose *pose, int ear) {
    if (pose->distance >= NEAR_FIELD_METRES) return pose->gain;
    float closeness = 1 / MAX(pose->distance, NEAREST_METRES) - 1 / NEAR_FIELD_METRES;
    float facing = ear == EAR_RIGHT ? pose->direction.x : -pose->direction.x;
    float lead = facing * closeness * HEAD_USUAL_RADIUS;
    return pose->gain * (lead > 0 ? 1 + 0.7f * lead : 1 / (1 - 2.5f * lead));
}

struct block {
    const struct ears_kernels *kernels;
    const float *input;
    float *const *output;
    int frames, taps;
};

/* Returns the delay's drift in this block. */
static float render_ear(const struct block *block, int ear, const struct ears *from,
                        const struct ears *to, float old_drift, float gain_from, float gain_to) {
    _Alignas(SIMD_ALIGNMENT) float delayed[EARS_MAX_TAPS + EARS_MAX_FRAMES];
    int frames = block->frames, taps = block->taps;
    float delay = from->delays[ear], drift = (to->delays[ear] - delay) / frames;
    const float *heard = block->input - EARS_DELAY_LATENCY;
    if (delay > 0 || drift != 0 || old_drift != 0) {
        /* The filter's memory is delayed again, as it was then, instead of being kept. */
        block->kernels->delay(block->input - taps, taps, delay - old_drift * taps, old_drift,
                              delayed);
        block->kernels->delay(block->input, frames, delay, drift, delayed + taps);
        heard = delayed + taps;
    }
    struct blend_target target = {block->output[ear], gain_from, (gain_to - gain_from) / frames};
    block->kernels->convolve(heard, frames, from->filters[ear], to->filters[ear], taps, &target);
    return drift;
}

static bool can_glide(const struct ears *from, const struct ears *to, float turn, int frames) {
    float steps = (float)frames / EARS_STEP;
    float shift = fabsf(to->delays[EAR_LEFT] - from->delays[EAR_LEFT]) +
                  fabsf(to->delays[EAR_RIGHT] - from->delays[EAR_RIGHT]);
    return turn <= GLIDE_MAX_TURN * steps && shift <= GLIDE_MAX_DELAY * steps;
}

void headphones_render(const struct headphones *headphones, const struct source_pose *from,
                       const struct source_pose *to, float drifts[EARS], const float *input,
                       float *const *output, int frames) {
    struct block block = {headphones->kernels, input, output, frames,
                          headphones->hrtf ? headphones->hrtf->taps : headphones->head->taps};
    struct ears ears[2];
    float turn = vec3_distance(from->direction, to->direction);
    bool turns = turn > 0;
    look_up(headphones, (const vec3[]){to->direction, from->direction}, 1 + turns, ears);
    const struct ears *start = &ears[turns], *end = &ears[0];
    bool glides = can_glide(start, end, turn, frames);
    for (int ear = 0; ear < EARS; ear++) {
        float gain_from = gain_at_ear(from, ear), gain_to = gain_at_ear(to, ear);
        if (glides) {
            drifts[ear] = render_ear(&block, ear, start, end, drifts[ear], gain_from, gain_to);
        } else {
            render_ear(&block, ear, start, start, drifts[ear], gain_from, 0);
            drifts[ear] = render_ear(&block, ear, end, end, 0, 0, gain_to);
        }
    }
}
