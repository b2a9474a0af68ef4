#include "dsp/lowpass.h"

#include <stdbool.h>

#include "base/numbers.h"
#include "dsp/kernels/shuffle.h"

/* Two vectors of filters run side by side, since each frame must wait for the one before. */
enum { CHAINS = VECTOR_LANES == 16 ? 1 : 2, GROUP = CHAINS * VECTOR_LANES, TILE = 4 };

struct chain {
    vfloat band, low;
    vfloat keep, feed, push; /* the coefficients */
    vfloat warp, glide;      /* glide multiplies the warp at each tile */
};

VECTOR_INLINE void tune(struct chain *chain) {
    vfloat scale = 2 / (1 + chain->warp * (chain->warp + (float)M_SQRT2));
    chain->keep = scale - 1;
    chain->feed = scale * chain->warp;
    chain->push = chain->feed * chain->warp;
}

/* The trapezoidal state-variable filter, arranged for the shortest wait between frames. */
VECTOR_INLINE vfloat filter(struct chain *chain, vfloat in, bool high) {
    vfloat band = chain->band, low = chain->low, error = in - low;
    chain->low = (low + chain->feed * chain->band) + chain->push * error;
    chain->band = chain->keep * chain->band + chain->feed * error;
    low = (low + chain->low) * 0.5f;
    return high ? in - low - (band + chain->band) * (float)M_SQRT1_2 : low;
}

VECTOR_INLINE void filter_tiles(struct chain *chains, int chain_count, float *const *rows,
                                int frames, bool gliding, bool high) {
    for (int frame = 0; frame + TILE <= frames; frame += TILE) {
        VECTOR_UNROLL
        for (int c = 0; c < chain_count; c++) {
            if (gliding) {
                chains[c].warp *= chains[c].glide;
                tune(&chains[c]);
            }
            vfloat tile[TILE];
            vector_load_columns((const float *const *)rows + c * VECTOR_LANES, frame, tile);
            VECTOR_UNROLL
            for (int k = 0; k < TILE; k++) tile[k] = filter(&chains[c], tile[k], high);
            vector_store_columns(rows + c * VECTOR_LANES, frame, tile);
        }
    }
}

VECTOR_INLINE void filter_frame(struct chain *chain, float *const *rows, int frame, bool high) {
    vfloat value = {0};
    for (int lane = 0; lane < VECTOR_LANES; lane++) value[lane] = rows[lane][frame];
    value = filter(chain, value, high);
    for (int lane = 0; lane < VECTOR_LANES; lane++) rows[lane][frame] = value[lane];
}

/* Spare lanes repeat a signal of their own chain, and store the same values over it. */
static int signal_for(int slot, int count) {
    return MIN(slot, count - 1);
}

VECTOR_INLINE void run_group(struct lowpass *const *filters, float *const *signals, int count,
                             int frames, int chain_count, bool high) {
    struct chain chains[CHAINS];
    float *rows[GROUP], band[GROUP], low[GROUP], warp[GROUP], glide[GROUP];
    bool gliding = false;
    int tiles = frames / TILE;
    for (int slot = 0; slot < chain_count * VECTOR_LANES; slot++) {
        const struct lowpass *from = filters[signal_for(slot, count)];
        bool glides = tiles && from->target != from->warp;
        rows[slot] = signals[signal_for(slot, count)];
        band[slot] = from->band, low[slot] = from->low, warp[slot] = from->warp;
        glide[slot] = glides ? powf(from->target / from->warp, 1.0f / tiles) : 1;
        gliding |= glides;
    }
    VECTOR_UNROLL
    for (int c = 0; c < chain_count; c++) {
        int slot = c * VECTOR_LANES;
        chains[c].band = vector_load(band + slot), chains[c].low = vector_load(low + slot);
        chains[c].warp = vector_load(warp + slot), chains[c].glide = vector_load(glide + slot);
        tune(&chains[c]);
    }
    if (gliding)
        filter_tiles(chains, chain_count, rows, frames, true, high);
    else
        filter_tiles(chains, chain_count, rows, frames, false, high);
    VECTOR_UNROLL
    for (int c = 0; c < chain_count; c++) {
        for (int frame = tiles * TILE; frame < frames; frame++)
            filter_frame(&chains[c], rows + c * VECTOR_LANES, frame, high);
        vector_store(band + c * VECTOR_LANES, chains[c].band);
        vector_store(low + c * VECTOR_LANES, chains[c].low);
    }
    for (int slot = 0; slot < count; slot++) {
        filters[slot]->band = band[slot], filters[slot]->low = low[slot];
        filters[slot]->warp = filters[slot]->target;
    }
}

VECTOR_INLINE void run_all(struct lowpass *const *filters, float *const *signals, int count,
                           int frames, bool high) {
    for (int first = 0; first < count; first += GROUP) {
        int left = MIN(count - first, GROUP);
        if (CHAINS > 1 && left <= VECTOR_LANES)
            run_group(filters + first, signals + first, left, frames, 1, high);
        else
            run_group(filters + first, signals + first, left, frames, CHAINS, high);
    }
}

static void run(struct lowpass *const *filters, float *const *signals, int count, int frames) {
    run_all(filters, signals, count, frames, false);
}

static void run_highpass(struct lowpass *const *filters, float *const *signals, int count,
                         int frames) {
    run_all(filters, signals, count, frames, true);
}

SIMD_DEFINE(lowpass_kernels) = {.run = run, .run_highpass = run_highpass};
