#include "dsp/speakers.h"

#include <string.h>

#include "base/numbers.h"

#define HALF_POWER 0.70710678f

enum speaker { FL, FR, FC, LFE, BL, BR, SL, SR, BC, SPEAKER_COUNT };

/* By the number of channels. Layouts are among these. */
static const enum speaker orders[LAYOUT_MAX_CHANNELS + 1][LAYOUT_MAX_CHANNELS] = {
    [1] = {FC},
    [2] = {FL, FR},
    [3] = {FL, FR, FC},
    [4] = {FL, FR, BL, BR},
    [5] = {FL, FR, FC, BL, BR},
    [6] = {FL, FR, FC, LFE, BL, BR},
    [7] = {FL, FR, FC, LFE, BC, SL, SR},
    [8] = {FL, FR, FC, LFE, BL, BR, SL, SR},
};

/* A layout's speakers, clockwise from behind the left ear. */
static const struct circle {
    int count;
    struct {
        int channel;
        float degrees;
    } speakers[LAYOUT_MAX_CHANNELS];
} circles[] = {
    [LAYOUT_MONO] = {1, {{0, 0}}},
    [LAYOUT_STEREO] = {2, {{0, -90}, {1, 90}}},
    [LAYOUT_QUAD] = {4, {{2, -135}, {0, -45}, {1, 45}, {3, 135}}},
    [LAYOUT_5_1] = {5, {{4, -110}, {0, -30}, {2, 0}, {1, 30}, {5, 110}}},
    [LAYOUT_7_1] = {7, {{4, -150}, {6, -90}, {0, -30}, {2, 0}, {1, 30}, {7, 90}, {5, 150}}},
};

static int channel_of(enum layout layout, enum speaker speaker) {
    int channels = layout_channels(layout);
    for (int channel = 0; channel < channels; channel++)
        if (orders[channels][channel] == speaker) return channel;
    return -1;
}

int speakers_lfe_channel(enum layout layout) {
    return channel_of(layout, LFE);
}

vec3 speakers_direction(enum layout layout, int channel) {
    const struct circle *circle = &circles[layout];
    for (int i = 0; i < circle->count; i++) {
        float angle = circle->speakers[i].degrees * (PI_F / 180);
        if (circle->speakers[i].channel == channel) return (vec3){sinf(angle), 0, -cosf(angle)};
    }
    return (vec3){0, 0, 0};
}

/* Constant power; `share` 0 is all in the first, 1 all in the second, exactly. */
static void share_between(float share, float *first, float *second) {
    *first = sinf((1 - share) * (PI_F / 2));
    *second = sinf(share * (PI_F / 2));
}

static void place_on_circle(const struct circle *circle, float degrees, float *gains) {
    if (degrees < circle->speakers[0].degrees) degrees += 360;
    int before = circle->count - 1;
    while (before > 0 && circle->speakers[before].degrees > degrees) before--;
    int after = (before + 1) % circle->count;
    float from = circle->speakers[before].degrees;
    float to = circle->speakers[after].degrees + (after == 0 ? 360 : 0);
    share_between(clampf((degrees - from) / (to - from), 0, 1),
                  &gains[circle->speakers[before].channel],
                  &gains[circle->speakers[after].channel]);
}

/* Blends toward all speakers alike. Blending gains, not powers, leaves no kink in any of them. */
static void spread(const struct circle *circle, float focus, float *gains) {
    float even = 1 / sqrtf(circle->count), power = 0;
    for (int i = 0; i < circle->count; i++) {
        float *gain = &gains[circle->speakers[i].channel];
        *gain = lerpf(even, *gain, focus);
        power += *gain * *gain;
    }
    float scale = 1 / sqrtf(power);
    for (int i = 0; i < circle->count; i++) gains[circle->speakers[i].channel] *= scale;
}

void speakers_pan(enum layout layout, vec3 direction, float gains[LAYOUT_MAX_CHANNELS]) {
    memset(gains, 0, LAYOUT_MAX_CHANNELS * sizeof *gains);
    if (layout == LAYOUT_MONO) {
        gains[0] = 1;
    } else if (layout == LAYOUT_STEREO) {
        share_between(clampf((direction.x + 1) / 2, 0, 1), &gains[0], &gains[1]);
    } else {
        const struct circle *circle = &circles[layout];
        place_on_circle(circle, atan2f(direction.x, -direction.z) * (180 / PI_F), gains);
        float focus = sqrtf(direction.x * direction.x + direction.z * direction.z);
        if (focus < 0.99999f) spread(circle, focus, gains);
    }
}

/* Adds `gain` at `speaker`, or where the layout has to play it. The LFE is left out of a mix. */
static void route(enum layout layout, enum speaker speaker, float gain, float *gains) {
    static const enum speaker stand_ins[SPEAKER_COUNT] = {
        [BL] = FL, [BR] = FR, [SL] = BL, [SR] = BR};
    while (speaker >= BL && channel_of(layout, speaker) < 0) {
        if (speaker == BL || speaker == BR) gain *= HALF_POWER;
        speaker = stand_ins[speaker];
    }
    int channel = channel_of(layout, speaker);
    if (channel >= 0) gains[channel] += gain;
}

static void map_speaker(enum layout layout, enum speaker speaker, float pan, float *gains) {
    float left = MIN(1, 1 - pan), right = MIN(1, 1 + pan);
    if (speaker == BC || (speaker == FC && channel_of(layout, FC) < 0)) {
        route(layout, speaker == BC ? BL : FL, left * HALF_POWER, gains);
        route(layout, speaker == BC ? BR : FR, right * HALF_POWER, gains);
    } else if (speaker == FC || speaker == LFE) {
        route(layout, speaker, 1, gains);
    } else {
        bool on_left = speaker == FL || speaker == BL || speaker == SL;
        route(layout, speaker, on_left ? left : right, gains);
    }
}

/* A speaker that no layout has, such as one overhead, counts as the nearest that some have. */
static enum speaker speaker_of(int channels, uint32_t mask, int channel) {
    static const enum speaker by_bit[] = {FL, FR, FC, LFE, BL, BR, FL, FR, BC,
                                          SL, SR, FC, FL,  FC, FR, BL, BC, BR};
    int seen = 0;
    for (size_t bit = 0; bit < COUNT_OF(by_bit); bit++)
        if (mask >> bit & 1 && seen++ == channel) return by_bit[bit];
    return orders[channels][channel];
}

void speakers_map_masked(enum layout layout, int channels, uint32_t mask, int channel, float pan,
                         float gains[LAYOUT_MAX_CHANNELS]) {
    memset(gains, 0, LAYOUT_MAX_CHANNELS * sizeof *gains);
    if (channels == 1) {
        speakers_pan(MIN(layout, LAYOUT_STEREO), (vec3){pan, 0, 0}, gains);
    } else if (layout == LAYOUT_MONO) {
        float pair[2] = {0};
        map_speaker(LAYOUT_STEREO, speaker_of(channels, mask, channel), pan, pair);
        gains[0] = (pair[0] + pair[1]) / 2;
    } else {
        map_speaker(layout, speaker_of(channels, mask, channel), pan, gains);
    }
}

void speakers_map(enum layout layout, int channels, int channel, float pan,
                  float gains[LAYOUT_MAX_CHANNELS]) {
    speakers_map_masked(layout, channels, 0, channel, pan, gains);
}
