/* A scene's share of room acoustics: the slice being mixed, its returns, and the tuning of the
 * reverbs. */
#include "base/numbers.h"
#include "mix/acoustics/return.h"
#include "mix/buses/bus.h"

void mix_acoustics_tune(struct mix_acoustics *acoustics, int index,
                        const struct acoustics_reverb *tuning) {
    if (acoustics_reverbs_equal(&acoustics->tunings[index], tuning)) return;
    acoustics->tunings[index] = *tuning;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float gain = tuning->band_gains[MIN(octave, MATERIAL_OCTAVES - 1)];
        acoustics->inverse_band_powers[index][octave] = 1 / (gain * gain);
    }
    for (struct acoustics_return *each = &acoustics->root_return; each; each = each->next)
        each->reverbs[index].is_tuned = false;
}

void mix_acoustics_begin(struct mix_acoustics *acoustics, const struct acoustics_axes *axes,
                         int frames) {
    acoustics->slice++;
    acoustics->axes = *axes;
    acoustics->frames = frames;
}

void mix_acoustics_end(struct mix_acoustics *acoustics) {
    for (struct acoustics_return *each = &acoustics->root_return; each; each = each->next)
        acoustics_return_mix(each);
}

void mix_acoustics_add_return(struct mix_acoustics *acoustics, struct acoustics_return *spare) {
    spare->next = acoustics->root_return.next;
    acoustics->root_return.next = spare;
}

void mix_acoustics_leave_gone_buses(struct mix_acoustics *acoustics) {
    for (struct acoustics_return *each = acoustics->root_return.next; each; each = each->next)
        if (each->bus && each->bus->gone) acoustics_return_vacate(each);
}
