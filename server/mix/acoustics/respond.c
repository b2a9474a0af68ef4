/* Giving a voice a new response: each tap glides to its path's new values, or fades out, and new
 * paths fade in. */
#include <string.h>

#include "base/numbers.h"
#include "mix/acoustics/taps.h"

/* Seconds. A glide lasts until the next response is due. */
static const float GLIDE = ACOUSTICS_INTERVAL, FADE = 0.045f, FIRST_FADE = 0.01f;
/* With travel time a delay follows the source's whole speed, up to this share of sound's. */
static const float TRAVELLING_SLOPE = 0.25f;

/* Kept free for the main path and the sends. */
enum { RESERVED_TAPS = 12 };

struct timing {
    int glide, fade; /* frames; 0 is at once */
    float slope;     /* frames of delay per frame: a faster change is a jump, and is crossfaded */
};

static void swap_line(struct acoustics_voice *voice, struct acoustics_line **line) {
    struct acoustics_line *old = voice->line, *new = *line;
    uint32_t position = voice->position, older = old->size - position;
    memcpy(new->samples + LINE_OVERHANG, old->samples + position, older * sizeof(float));
    memcpy(new->samples + LINE_OVERHANG + older, old->samples, position * sizeof(float));
    voice->position = LINE_OVERHANG + old->size;
    voice->line = new;
    *line = old;
}

static void retire(struct acoustics_tap *tap, int fade) {
    tap->leaving = true;
    tap->target_delay = tap->delay;
    tap->frames_left = fade;
    memset(tap->targets, 0, sizeof tap->targets);
}

static struct acoustics_tap *find(struct acoustics_voice *voice, enum tap_kind kind, uint64_t key) {
    for (struct acoustics_tap *tap = voice->taps; tap < voice->taps + voice->tap_count; tap++)
        if (tap->key == key && tap->kind == kind && !tap->leaving) return tap;
    return NULL;
}

/* The tap for a path, whose `targets` are to be filled in; NULL if none is free. Taps
 * come to rest on whole frames, where reading them loses no treble. */
static struct acoustics_tap *aim(struct acoustics_voice *voice, enum tap_kind kind, uint64_t key,
                                 float seconds, struct timing timing) {
    double delay = rintf(seconds * voice->acoustics->rate),
           longest = voice->line->size - LINE_OVERHANG;
    bool is_vital = kind == TAP_MAIN || kind == TAP_SEND;
    if (delay > longest && !is_vital) return NULL;
    delay = MIN(delay, longest);
    bool is_full = voice->tap_count >= MAX_TAPS - (is_vital ? 0 : RESERVED_TAPS);

    struct acoustics_tap *tap = find(voice, kind, key);
    /* A line that has just been joined has no past to glide into. */
    bool is_filling = voice->joins && voice->age < delay + JOINING_FRAMES;
    bool jumps = tap && kind != TAP_SEND && timing.glide &&
                 fabs(delay - tap->delay) > (is_filling ? 0 : timing.slope * timing.glide);
    if (jumps && is_full) delay = tap->delay;
    if (jumps && !is_full) tap = NULL;
    if (tap) {
        if (kind != TAP_SEND) tap->target_delay = delay;
        tap->frames_left = timing.glide;
    } else {
        if (is_full) return NULL;
        tap = &voice->taps[voice->tap_count++];
        /* Nothing has come down a path yet if the voice is younger than its delay. */
        bool is_unheard = kind != TAP_MAIN && delay >= voice->age;
        *tap = (struct acoustics_tap){.delay = delay,
                                      .target_delay = delay,
                                      .key = key,
                                      .kind = kind,
                                      .frames_left = is_unheard ? 0 : timing.fade};
    }
    tap->named = true;
    return tap;
}

static void aim_main(struct acoustics_voice *voice, const struct acoustics_response *response,
                     struct timing timing) {
    float delay = response->delay;
    /* A path round an edge that is found late is delayed until it has faded in, so that its
     * attack is not lost. */
    if (response->bent && acoustics_voice_can_catch_up(voice))
        delay = MAX(delay, (float)(voice->age + timing.fade) / voice->acoustics->rate);
    struct acoustics_tap *tap = aim(voice, TAP_MAIN, 0, delay, timing);
    if (tap) tap->targets[0] = 1;

    struct main_path *now = &voice->main, *target = &voice->main_target;
    target->gain = response->gain;
    target->bend = response->bent;
    /* What cannot be heard at one end of a glide takes its value from the other. */
    if (response->gain > 0) target->eq = response->eq;
    if (response->bent) target->direction = response->direction;
    if (now->bend == 0) now->direction = target->direction;
    voice->main_frames_left = timing.glide;
    if (timing.glide) return;
    *now = *target;
    voice->is_equalised = false;
}

static void aim_send(struct acoustics_voice *voice, const struct acoustics_send *send,
                     struct timing timing) {
    float delay = send->delay, age = (float)voice->age / voice->acoustics->rate;
    uint64_t key = lrintf(delay * voice->acoustics->rate) * ACOUSTICS_REVERBS + send->reverb;
    if (acoustics_voice_can_catch_up(voice)) delay = MAX(delay, age);
    struct acoustics_tap *tap = aim(voice, TAP_SEND, key, delay, timing);
    if (!tap) return;
    memcpy(tap->targets, send->gains, sizeof send->gains);
    tap->reverb = send->reverb;
    tap->direction = send->direction;
}

static void aim_path(struct acoustics_voice *voice, const struct acoustics_path *path,
                     struct timing timing) {
    struct acoustics_tap *tap =
        aim(voice, path->reflected ? TAP_REFLECTED : TAP_DIRECT, path->key, path->delay, timing);
    float channels[AMBISONIC_CHANNELS] = {1};
    vec3_store(channels + 1, path->direction);
    for (int i = 0; tap && i < TAP_GAINS; i++)
        tap->targets[i] = channels[i / WIDE_BANDS] * path->gains[i % WIDE_BANDS];
}

static struct timing choose_timing(const struct acoustics_voice *voice,
                                   const struct acoustics_response *response) {
    float slope = response->travels ? TRAVELLING_SLOPE : TAP_FAST_SLOPE;
    int rate = voice->acoustics->rate;
    bool is_heard = voice->next_slice ? acoustics_voice_is_running(voice) : voice->joins;
    if (!is_heard) return (struct timing){0, 0, slope};
    if (voice->provisional && !voice->joins)
        return (struct timing){FIRST_FADE * rate, FIRST_FADE * rate, slope};
    return (struct timing){GLIDE * rate, FADE * rate, slope};
}

void acoustics_voice_respond(struct acoustics_voice *voice,
                             const struct acoustics_response *response,
                             struct acoustics_line **line) {
    if (*line) swap_line(voice, line);
    struct timing timing = choose_timing(voice, response);
    for (int i = 0; i < voice->tap_count; i++) voice->taps[i].named = false;
    aim_main(voice, response, timing);
    for (int i = 0; i < response->send_count; i++) aim_send(voice, &response->sends[i], timing);
    for (int i = 0; i < response->path_count; i++) aim_path(voice, &response->paths[i], timing);
    for (struct acoustics_tap *tap = voice->taps; tap < voice->taps + voice->tap_count; tap++)
        if (!tap->named && !tap->leaving) retire(tap, timing.fade);
    acoustics_taps_advance(voice, timing.glide ? 0 : INT32_MAX);
    voice->provisional = response->provisional;
}
