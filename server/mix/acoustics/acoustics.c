/* A scene's share of room acoustics: the slice being mixed, and the tuning of the reverb. */
#include "base/numbers.h"
#include "mix/acoustics/return.h"

void mix_acoustics_tune(struct mix_acoustics *acoustics, const struct acoustics_reverb *reverb) {
    acoustics_return_tune(&acoustics->root_return, reverb);
    acoustics->tuning = *reverb;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float gain = reverb->band_gains[MIN(octave, MATERIAL_OCTAVES - 1)];
        acoustics->inverse_band_powers[octave] = 1 / (gain * gain);
    }
}

void mix_acoustics_begin(struct mix_acoustics *acoustics, const struct acoustics_axes *axes,
                         int frames) {
    acoustics->slice++;
    acoustics->axes = *axes;
    acoustics->frames = frames;
}

void mix_acoustics_end(struct mix_acoustics *acoustics) {
    acoustics_return_mix(&acoustics->root_return);
}
