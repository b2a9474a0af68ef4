#include "mix/hearing/binaural.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "dsp/rear_cue.h"
#include "dsp/smoothing.h"
#include "dsp/speakers.h"
#include "mix/hearing/headphones.h"

enum {
    MAX_HISTORY = 704,   /* covers headphones_longest_history() at 192 kHz */
    SHORTEST_JUMP = 128, /* frames */
};

/* A value at the start of this block, and at its end. */
struct span {
    float from, to;
};

struct binaural {
    enum layout layout;
    int history, longest_history, fade_frames;
    float rear_pole;
    const struct blend_kernels *blend;
    const struct ears_kernels *ears;
    struct head_model head;

    /* Each has its own reference to its set. A change waits in `wanted` for the fade under way. */
    struct binaural_settings fading, current, wanted;
    struct ramp current_share, rear_cue;
    struct span share, rear;
    /* This block's number, and those in which the last changes began. A voice that began since has
     * nothing to fade from. */
    uint64_t block, fade_block, rear_block;
    bool fade_was_heard; /* in the last block; if not, the fade need not run its course */
    bool current_is_wide, fading_is_wide;
};

struct binaural_voice {
    uint64_t next_block; /* in which it carries on; in any other it starts afresh */
    uint64_t first_block;
    vec3 direction;
    float distance;
    float rear_state;
    float drifts[EARS];
    bool has_older_history;
    float history[];
};

struct binaural *binaural_create(int rate, enum layout layout, enum simd simd) {
    struct binaural *binaural = malloc(sizeof *binaural);
    if (!binaural) return NULL;
    *binaural = (struct binaural){
        .layout = layout,
        .history = layout == LAYOUT_STEREO ? headphones_usual_history(rate) : 0,
        .longest_history = headphones_longest_history(rate),
        .fade_frames = smoothing_frames(rate),
        .rear_pole = rear_cue_pole(rate),
        .blend = SIMD_SELECT(blend_kernels, simd),
        .ears = SIMD_SELECT(ears_kernels, simd),
        .share = {1, 1},
    };
    ramp_aim(&binaural->current_share, 1, 0);
    head_model_init(&binaural->head, rate);
    return binaural;
}

void binaural_destroy(struct binaural *binaural) {
    if (!binaural) return;
    hrtf_release(binaural->fading.hrtf);
    hrtf_release(binaural->current.hrtf);
    hrtf_release(binaural->wanted.hrtf);
    free(binaural);
}

void binaural_set(struct binaural *binaural, const struct binaural_settings *settings) {
    enum binaural_mode mode = settings->mode;
    if (mode == BINAURAL_HRTF && !settings->hrtf) mode = BINAURAL_HEAD;
    if (mode != BINAURAL_CENTRE && binaural->layout != LAYOUT_STEREO) mode = BINAURAL_PAN;

    hrtf_release(binaural->wanted.hrtf);
    binaural->wanted = (struct binaural_settings){.mode = mode};
    if (mode == BINAURAL_HEAD)
        binaural->wanted.head_radius = clampf(settings->head_radius, 0, HEAD_MAX_RADIUS);
    if (mode == BINAURAL_HRTF)
        binaural->wanted.hrtf = settings->hrtf;
    else
        hrtf_release(settings->hrtf);
    float rear_cue = mode == BINAURAL_CENTRE ? 0 : settings->rear_cue;
    if (rear_cue != binaural->rear_cue.target) binaural->rear_block = binaural->block + 1;
    ramp_aim(&binaural->rear_cue, rear_cue, binaural->fade_frames);
}

void binaural_slow_rear_cue(struct binaural *binaural, uint32_t frames) {
    struct ramp *cue = &binaural->rear_cue;
    if (binaural->rear_block != binaural->block + 1 || !cue->frames || frames <= cue->frames)
        return;
    cue->frames = frames;
    binaural->rear_block = UINT64_MAX; /* new voices join the fade, and do not skip to its end */
}

static bool is_for_headphones(const struct binaural_settings *settings) {
    return settings->mode == BINAURAL_HEAD || settings->mode == BINAURAL_HRTF;
}

static struct headphones headphones_for(const struct binaural *binaural,
                                        const struct binaural_settings *settings) {
    return (struct headphones){binaural->ears, &binaural->head,
                               settings->mode == BINAURAL_HRTF ? settings->hrtf : NULL,
                               settings->head_radius};
}

bool binaural_would_be_wide(const struct binaural *binaural,
                            const struct binaural_settings *settings) {
    struct headphones headphones = headphones_for(binaural, settings);
    return binaural->layout == LAYOUT_STEREO && is_for_headphones(settings) &&
           headphones_history(&headphones) > binaural->history;
}

static bool sound_alike(const struct binaural_settings *a, const struct binaural_settings *b) {
    return a->mode == b->mode && a->hrtf == b->hrtf && a->head_radius == b->head_radius;
}

static void start_next_fade(struct binaural *binaural) {
    hrtf_release(binaural->fading.hrtf);
    binaural->fading.hrtf = NULL;
    if (sound_alike(&binaural->current, &binaural->wanted)) return;
    binaural->fading = binaural->current;
    binaural->current = binaural->wanted;
    hrtf_retain(binaural->current.hrtf);
    binaural->fading_is_wide = binaural->current_is_wide;
    binaural->current_is_wide = binaural_would_be_wide(binaural, &binaural->current);
    binaural->fade_block = binaural->block;
    ramp_aim(&binaural->current_share, 0, 0);
    ramp_aim(&binaural->current_share, 1, binaural->fade_frames);
}

static struct span advance(struct ramp *ramp, int frames) {
    float from = ramp->value;
    return (struct span){from, ramp_advance(ramp, frames)};
}

void binaural_begin_block(struct binaural *binaural, int frames) {
    binaural->block++;
    if (!binaural->fade_was_heard) ramp_aim(&binaural->current_share, 1, 0);
    binaural->fade_was_heard = false;
    if (binaural->current_share.frames == 0) start_next_fade(binaural);
    binaural->share = advance(&binaural->current_share, frames);
    binaural->rear = advance(&binaural->rear_cue, frames);
}

static bool is_fading(const struct binaural *binaural) {
    return binaural->share.from < 1;
}

bool binaural_is_plain_pan(const struct binaural *binaural) {
    return binaural->current.mode == BINAURAL_PAN && !is_fading(binaural) &&
           binaural->rear.from == 0 && binaural->rear.to == 0;
}

enum binaural_mode binaural_get_mode(const struct binaural *binaural) {
    return binaural->current.mode;
}

bool binaural_is_wide(const struct binaural *binaural) {
    return binaural->current_is_wide || (binaural->fading_is_wide && is_fading(binaural));
}

int binaural_tail_frames(const struct binaural *binaural) {
    bool rings = is_for_headphones(&binaural->current) || binaural->rear.to > 0 ||
                 (is_fading(binaural) && is_for_headphones(&binaural->fading));
    return rings ? binaural->longest_history : 0;
}

static size_t voice_size(int history) {
    return sizeof(struct binaural_voice) + (history + history % 2) * sizeof(float);
}

size_t binaural_voice_size(int rate) {
    return voice_size(headphones_usual_history(rate));
}

size_t binaural_least_voice_size(const struct binaural *binaural) {
    return voice_size(binaural->history);
}

size_t binaural_wide_size(int rate) {
    return (headphones_longest_history(rate) - headphones_usual_history(rate)) * sizeof(float);
}

static void pan(const struct binaural *binaural, enum layout layout, const struct source_pose *from,
                const struct source_pose *to, const float *input, float *const *output,
                int frames) {
    float before[LAYOUT_MAX_CHANNELS], after[LAYOUT_MAX_CHANNELS];
    speakers_pan(layout, from->direction, before);
    speakers_pan(layout, to->direction, after);
    struct blend_target targets[LAYOUT_MAX_CHANNELS];
    int count = 0;
    for (int c = 0; c < layout_channels(layout); c++) {
        float first = before[c] * from->gain, last = after[c] * to->gain;
        if (first != 0 || last != 0)
            targets[count++] = (struct blend_target){output[c], first, (last - first) / frames};
    }
    binaural->blend->add(input, frames, targets, count);
}

static void render(const struct binaural *binaural, const struct binaural_settings *settings,
                   struct span share, struct source_pose from, struct source_pose to,
                   float drifts[EARS], const float *input, float *const *output, int frames) {
    from.gain *= share.from;
    to.gain *= share.to;
    if (is_for_headphones(settings)) {
        struct headphones headphones = headphones_for(binaural, settings);
        headphones_render(&headphones, &from, &to, drifts, input, output, frames);
        return;
    }
    drifts[EAR_LEFT] = drifts[EAR_RIGHT] = 0;
    enum layout layout = binaural->layout;
    if (settings->mode == BINAURAL_CENTRE) { /* where a voice with no position would be */
        from.direction = to.direction = (vec3){0, 0, 0};
        layout = MIN(layout, LAYOUT_STEREO);
    }
    pan(binaural, layout, &from, &to, input, output, frames);
}

/* Limits a direction to length 1, which the tables and the history are sized for. */
static vec3 bounded(vec3 direction) {
    if (vec3_dot(direction, direction) <= 1.0001f) return direction;
    return vec3_is_finite(direction) ? vec3_unit(direction) : (vec3){0, 0, 0};
}

static void start_voice(const struct binaural *binaural, struct binaural_voice *voice,
                        const struct spatial_input *spatial) {
    voice->first_block = spatial->panned_at ? 0 : binaural->block;
    voice->direction = bounded(spatial->panned_at ? *spatial->panned_at : spatial->direction);
    voice->distance = spatial->distance;
    voice->rear_state = voice->drifts[EAR_LEFT] = voice->drifts[EAR_RIGHT] = 0;
    voice->has_older_history = false;
    memset(voice->history, 0, binaural->history * sizeof(float));
}

/* A block may be too short to jump in without a click. */
static struct source_pose follow(const struct source_pose *from,
                                 const struct spatial_input *spatial, int frames) {
    struct source_pose to = {bounded(spatial->direction), spatial->distance, spatial->gain_to};
    if (frames >= SHORTEST_JUMP) return to;
    float share = (float)frames / SHORTEST_JUMP;
    to.direction = vec3_lerp(from->direction, to.direction, share);
    to.distance = lerpf(from->distance, to.distance, share);
    return to;
}

static void take_in(const struct binaural *binaural, struct binaural_voice *voice, vec3 direction,
                    const float *input, float *samples, int frames) {
    struct span rear = binaural->rear;
    if (voice->first_block >= binaural->rear_block) rear.from = rear.to = binaural->rear_cue.target;
    if (rear.from > 0 || rear.to > 0) {
        rear.from *= rear_cue_share(voice->direction);
        rear.to *= rear_cue_share(direction);
    }
    if (rear.from > 0 || rear.to > 0) {
        rear_cue_apply(&voice->rear_state, binaural->rear_pole, rear.from, rear.to, input, samples,
                       frames);
    } else {
        memcpy(samples, input, frames * sizeof *input);
        voice->rear_state = input[frames - 1];
    }
}

/* Puts the source's past before `samples`. What was not kept while the ears were near is taken to
 * be level, which makes no step, and is heard only at the faint start of the fade. */
static void recall(const struct binaural *binaural, const struct binaural_voice *voice,
                   const float *older, float *samples) {
    float *usual = samples - binaural->history, *oldest = samples - binaural->longest_history;
    memcpy(usual, voice->history, binaural->history * sizeof(float));
    if (!older) return;
    for (int i = 0; i < usual - oldest; i++)
        oldest[i] = voice->has_older_history ? older[i] : usual[0];
}

static void remember(const struct binaural *binaural, struct binaural_voice *voice, float *older,
                     const float *end) {
    const float *usual = end - binaural->history, *oldest = end - binaural->longest_history;
    memcpy(voice->history, usual, binaural->history * sizeof(float));
    if (older) memcpy(older, oldest, (usual - oldest) * sizeof(float));
    voice->has_older_history = older != NULL;
}

void binaural_spatialize(struct binaural *binaural, struct binaural_voice *voice,
                         const struct spatial_input *spatial, const float *input,
                         float *const *output, int frames) {
    if (voice->next_block != binaural->block) start_voice(binaural, voice, spatial);
    _Alignas(SIMD_ALIGNMENT) float window[MAX_HISTORY + EARS_MAX_FRAMES];
    float *samples = window + MAX_HISTORY;
    float *older = binaural_is_wide(binaural) ? spatial->older_history : NULL;
    recall(binaural, voice, older, samples);
    struct source_pose from = {voice->direction, voice->distance, spatial->gain_from};
    struct source_pose to = follow(&from, spatial, frames);
    take_in(binaural, voice, to.direction, input, samples, frames);

    struct span share = {1, 1};
    if (is_fading(binaural) && voice->first_block < binaural->fade_block) {
        share = binaural->share;
        binaural->fade_was_heard = true;
        render(binaural, &binaural->fading, (struct span){1 - share.from, 1 - share.to}, from, to,
               (float[EARS]){voice->drifts[EAR_LEFT], voice->drifts[EAR_RIGHT]}, samples, output,
               frames);
    }
    render(binaural, &binaural->current, share, from, to, voice->drifts, samples, output, frames);

    remember(binaural, voice, older, samples + frames);
    voice->direction = to.direction;
    voice->distance = to.distance;
    voice->next_block = binaural->block + 1;
}
