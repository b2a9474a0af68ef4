#include "dsp/rear_cue.h"

#define CORNER_HZ 1000.0f
#define DEPTH 0.88f

float rear_cue_pole(int rate) {
    return expf(-2 * PI_F * CORNER_HZ / rate);
}

float rear_cue_gain(float amount, float hertz, int rate) {
    float pole = rear_cue_pole(rate), angle = 2 * PI_F * hertz / rate, wet = DEPTH * amount;
    float real = 1 - pole * cosf(angle), imaginary = pole * sinf(angle);
    return hypotf((1 - wet) * real + wet * (1 - pole), (1 - wet) * imaginary) /
           hypotf(real, imaginary);
}

/* Four frames at a time, so that only every fourth has to wait for the filter's memory. */
void rear_cue_apply(float *state, float pole, float from, float to, const float *restrict input,
                    float *restrict output, int frames) {
    const float powers[4] = {pole, pole * pole, pole * pole * pole, pole * pole * pole * pole};
    float memory = *state, slope = DEPTH * (to - from) / frames;
    for (int start = 0; start < frames; start += 4) {
        float partial = 0, low = 0;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            float sample = input[start + i];
            partial = partial * pole + sample * (1 - pole);
            low = partial + memory * powers[i];
            output[start + i] = lerpf(sample, low, DEPTH * from + slope * (start + i));
        }
        memory = low;
    }
    *state = memory;
}
