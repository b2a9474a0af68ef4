#include "mix/buses/sidechains.h"

/* Each link takes a little of the audio thread's stack. */
enum { LONGEST_WAIT = 16 };

static void hold_up(struct mix_bus *bus, int change) {
    for (; bus; bus = bus->parent) bus->waits_for_sidechains += change;
}

void sidechains_mix_first(struct mix_bus *bus, void (*mix)(struct mix_bus *bus)) {
    if (bus->scene->root->waits_for_sidechains >= LONGEST_WAIT) return;
    for (const struct insert_chain *chain = bus->rack.newest; chain; chain = chain->older) {
        for (int i = 0; i < chain->types.count; i++) {
            struct mix_bus *source = chain->inserts[i].settings.sidechain;
            if (!source || source->gone) continue;
            hold_up(bus, 1);
            if (!source->waits_for_sidechains) mix(source);
            hold_up(bus, -1);
        }
    }
}

void sidechain_measure(struct mix_bus *bus, float gain) {
    const struct mixer *mixer = bus->scene->mixer;
    struct sidechain_source *source = &bus->sidechain;
    source->sounding = bus->touched && gain > 0;
    if (!source->sounding) return;
    SIMD_SELECT(dynamics_kernels, mixer->options.simd)
        ->measure(bus->outputs, mixer->channels, mixer->frames, source->peaks);
    for (int i = 0; i < mixer->frames / DYNAMICS_STEP; i++) source->peaks[i] *= gain;
}
