#include "dsp/soft_clip.h"

enum { LONGEST_DELAY = 40 };

/* A low-pass at `cutoff` of the rate, `time` frames from its centre, under a window much like
 * Kaiser's. */
static double windowed_sinc(double time, double cutoff, int taps, double steepness) {
    double edge = 2 * time / taps, angle = 2 * M_PI * cutoff * time;
    return (time == 0 ? 1 : sin(angle) / angle) * exp(steepness * (sqrt(1 - edge * edge) - 1));
}

static void normalize(float taps[][SOFT_CLIP_PHASES], int count, float gain) {
    for (int phase = 0; phase < SOFT_CLIP_PHASES; phase++) {
        float sum = 0;
        for (int tap = 0; tap < count; tap++) sum += taps[tap][phase];
        for (int tap = 0; tap < count; tap++) taps[tap][phase] *= gain / sum;
    }
}

void soft_clip_filters_init(struct soft_clip_filters *filters, int rate) {
    int delay = MIN(LONGEST_DELAY, (rate - 1) / 1000), up = delay * 2 / 5, down = delay - up;
    *filters = (struct soft_clip_filters){.up_taps = 2 * up, .down_taps = 2 * down};
    for (int phase = 0; phase < SOFT_CLIP_PHASES; phase++) {
        double between = (double)phase / SOFT_CLIP_PHASES;
        for (int tap = 0; tap < 2 * up; tap++)
            filters->up[tap][phase] = (float)windowed_sinc(tap - up + between, 0.5, 2 * up, 8);
        for (int tap = 0; tap < 2 * down; tap++)
            filters->down[tap][phase] =
                (float)windowed_sinc(tap + 1 - down - between, 0.46, 2 * down, 7);
    }
    normalize(filters->up, filters->up_taps, 1);
    normalize(filters->down, filters->down_taps, 1.0f / SOFT_CLIP_PHASES);
}
