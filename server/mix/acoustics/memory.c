#include "mix/acoustics/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "mix/acoustics/return.h"
#include "platform/memory.h"

struct mix_acoustics *mix_acoustics_create(const struct mixer_options *options,
                                           struct mix_bus *root) {
    struct mix_acoustics *acoustics = os_aligned_alloc(SIMD_ALIGNMENT, sizeof *acoustics);
    if (!acoustics) return NULL;
    *acoustics = (struct mix_acoustics){.references = 1,
                                        .rate = options->rate,
                                        .layout = options->layout,
                                        .blend = SIMD_SELECT(blend_kernels, options->simd),
                                        .tap = SIMD_SELECT(tap_kernels, options->simd),
                                        .fdn = SIMD_SELECT(fdn_kernels, options->simd),
                                        .eq = SIMD_SELECT(octave_eq_kernels, options->simd),
                                        .slice = 1};
    octave_eq_bank_init(&acoustics->bank, acoustics->rate);
    for (int i = 0; i < WIDE_BANDS - 1; i++) {
        float hertz = octave_hertz(2 * i + 1) * sqrtf(2);
        float warped = tanf(PI_F * MIN(hertz / acoustics->rate, 0.45f));
        acoustics->crossovers[i] = warped / (1 + warped);
    }
    if (!acoustics_return_init(&acoustics->root_return, acoustics, root)) {
        mix_acoustics_release(acoustics);
        return NULL;
    }
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        mix_acoustics_tune(acoustics, i, &ACOUSTICS_UNTUNED);
    return acoustics;
}

static void spare_return_free(struct acoustics_return *spare) {
    acoustics_return_destroy(spare);
    os_aligned_free(spare);
}

struct acoustics_return *acoustics_spare_return_create(const struct mix_acoustics *acoustics) {
    struct acoustics_return *spare = os_aligned_alloc(SIMD_ALIGNMENT, sizeof *spare);
    if (!spare) return NULL;
    memset(spare, 0, sizeof *spare);
    if (acoustics_return_init(spare, acoustics, NULL)) return spare;
    spare_return_free(spare);
    return NULL;
}

void mix_acoustics_retain(struct mix_acoustics *acoustics) {
    acoustics->references++;
}

void mix_acoustics_release(struct mix_acoustics *acoustics) {
    if (!acoustics || --acoustics->references) return;
    for (struct acoustics_return *spare = acoustics->root_return.next, *next; spare; spare = next) {
        next = spare->next;
        spare_return_free(spare);
    }
    acoustics_return_destroy(&acoustics->root_return);
    os_aligned_free(acoustics);
}

enum { SHORTEST_LINE = 8192 };

static struct acoustics_line *line_create(uint32_t size) {
    struct acoustics_line *line = malloc(line_bytes(size));
    if (!line) return NULL;
    line->size = size;
    /* This also touches its pages, so that the audio thread meets no fault. */
    memset(line->samples, 0, line_bytes(size) - sizeof *line);
    return line;
}

struct acoustics_voice *acoustics_voice_create(struct mix_acoustics *acoustics, bool joins) {
    struct acoustics_voice *voice = malloc(sizeof *voice);
    struct acoustics_line *line = line_create(SHORTEST_LINE);
    if (!voice || !line) {
        free(voice);
        free(line);
        return NULL;
    }
    *voice = (struct acoustics_voice){.references = 1,
                                      .promised_size = SHORTEST_LINE,
                                      .acoustics = acoustics,
                                      .line = line,
                                      .joins = joins,
                                      .provisional = true,
                                      .main = {.gain = 1},
                                      .main_target = {.gain = 1},
                                      .hold.gate = ramp_at(1),
                                      .tap_count = 1,
                                      .taps = {{.gains = {1}, .targets = {1}, .kind = TAP_MAIN}}};
    mix_acoustics_retain(acoustics);
    return voice;
}

void acoustics_voice_retain(struct acoustics_voice *voice) {
    voice->references++;
}

void acoustics_voice_release(struct acoustics_voice *voice) {
    if (!voice || --voice->references) return;
    mix_acoustics_release(voice->acoustics);
    free(voice->line);
    free(voice);
}

size_t acoustics_voice_bytes(const struct acoustics_voice *voice) {
    return sizeof *voice + line_bytes(voice->promised_size);
}

struct acoustics_line *acoustics_voice_lengthen(struct acoustics_voice *voice,
                                                const struct acoustics_response *response,
                                                size_t spare_bytes) {
    float longest = response->delay;
    for (int i = 0; i < response->send_count; i++) longest = MAX(longest, response->sends[i].delay);
    for (int i = 0; i < response->path_count; i++) longest = MAX(longest, response->paths[i].delay);
    uint32_t size = voice->promised_size;
    while (size - LINE_OVERHANG < longest * voice->acoustics->rate + 1) size *= 2;
    if (size == voice->promised_size || (size - voice->promised_size) * sizeof(float) > spare_bytes)
        return NULL;
    struct acoustics_line *line = line_create(size);
    if (line) voice->promised_size = size;
    return line;
}
