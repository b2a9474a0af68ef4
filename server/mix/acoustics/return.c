#include "mix/acoustics/return.h"

#include <string.h>

#include "base/numbers.h"
#include "dsp/reverb.h"
#include "dsp/shelves.h"
#include "dsp/speakers.h"
#include "mix/acoustics/decoder.h"
#include "mix/buses/bus.h"

/* A reverb is made for 7.1, to get seven uncorrelated tails. The centre's is sent through the
 * decoder, from where the reverb flows in; the others go straight to the speakers. */
enum { TAILS = 7, CENTRE = 2 };

/* Seconds: for the filters after the input to fall silent, and for the reverb to turn. */
static const float RING_OUT = 0.03f, TURNING = 0.05f;

bool acoustics_return_init(struct acoustics_return *self, const struct mix_acoustics *acoustics,
                           struct mix_bus *bus) {
    self->acoustics = acoustics;
    self->bus = bus;
    self->quiet_frames = acoustics->rate;
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        if (!(self->reverbs[i].reverb = reverb_create(acoustics->rate, LAYOUT_7_1, acoustics->fdn)))
            return false;
    return acoustics_decoder_init(&self->decoder, acoustics->layout, acoustics->rate);
}

void acoustics_return_destroy(struct acoustics_return *self) {
    for (int i = 0; i < ACOUSTICS_REVERBS; i++) reverb_destroy(self->reverbs[i].reverb);
    acoustics_decoder_destroy(&self->decoder);
}

static void tune(struct space_reverb *self, const struct acoustics_reverb *tuning) {
    struct reverb_bands bands = {0};
    memcpy(bands.decay, tuning->t30, sizeof bands.decay);
    memcpy(bands.gain, tuning->band_gains, sizeof bands.gain);
    reverb_set_bands(self->reverb, &bands);
    self->is_tuned = true;
}

static bool is_silent(const struct acoustics_return *self) {
    return !self->has_input && self->quiet_frames > RING_OUT * self->acoustics->rate;
}

void acoustics_return_vacate(struct acoustics_return *self) {
    if (self->bus) self->bus->acoustics_return = NULL;
    self->bus = NULL;
    self->quiet_frames = self->acoustics->rate;
    memset(self->crossover_states, 0, sizeof self->crossover_states);
    for (struct space_reverb *each = self->reverbs; each < self->reverbs + ACOUSTICS_REVERBS;
         each++) {
        each->sent_flow = (vec3){0}, each->sent_energy = 0;
        reverb_forget(each->reverb);
    }
}

/* NULL if the bus has none and all are in use. */
static struct acoustics_return *borrow(struct mix_acoustics *acoustics, struct mix_bus *bus) {
    if (!bus->parent) return &acoustics->root_return;
    for (struct acoustics_return *spare = acoustics->root_return.next;
         spare && !bus->acoustics_return; spare = spare->next) {
        if (!is_silent(spare) || spare->chosen_in == acoustics->slice) continue;
        acoustics_return_vacate(spare);
        spare->bus = bus;
        bus->acoustics_return = spare;
    }
    return bus->acoustics_return;
}

struct acoustics_route acoustics_route_from(struct mix_acoustics *acoustics,
                                            const struct mix_bus *bus) {
    struct acoustics_route route = {.bypassed_gain = bus->gain_to_return};
    while (!(route.to = borrow(acoustics, bus->return_bus))) {
        const struct mix_bus *skipped = bus->return_bus;
        bus = skipped->parent;
        route.bypassed_gain *= mix_bus_own_gain(skipped) * bus->gain_to_return;
    }
    route.to->chosen_in = acoustics->slice;
    return route;
}

void acoustics_return_open(struct acoustics_return *self) {
    if (!self->has_input) memset(self->input, 0, sizeof self->input);
    self->has_input = true;
}

/* The top band, plus a low-pass of each band's difference from the next. Bands that are alike thus
 * come out untouched. */
static void merge_bands(struct acoustics_return *self,
                        float merged[RETURN_CHANNELS][MIX_MAX_SLICE]) {
    const struct mix_acoustics *acoustics = self->acoustics;
    float states[WIDE_BANDS - 1][RETURN_CHANNELS];
    memcpy(states, self->crossover_states, sizeof states);
    for (int frame = 0; frame < acoustics->frames; frame++) {
        for (int channel = 0; channel < RETURN_CHANNELS; channel++) {
            float(*bands)[MIX_MAX_SLICE] = self->input[channel];
            float sum = bands[WIDE_BANDS - 1][frame];
            for (int i = 0; i < WIDE_BANDS - 1; i++)
                sum += shelves_low_pass(&states[i][channel], acoustics->crossovers[i],
                                        bands[i][frame] - bands[i + 1][frame]);
            merged[channel][frame] = sum;
        }
    }
    memcpy(self->crossover_states, states, sizeof states);
}

static vec3 turn_flow(struct space_reverb *self, const struct mix_acoustics *acoustics,
                      const struct acoustics_reverb *tuning) {
    float seconds = (float)acoustics->frames / acoustics->rate;
    vec3 flow = self->flow;
    if (self->sent_energy > 1e-20f) flow = vec3_scale(self->sent_flow, 1 / self->sent_energy);
    if (!reverb_is_ringing(self->reverb)) self->flow = flow;
    float t30 = MAX(tuning->t30[OCTAVE_1_KHZ], REVERB_MIN_DECAY);
    float kept = powf(10, -6 * seconds / t30);
    self->sent_flow = vec3_scale(self->sent_flow, kept);
    self->sent_energy *= kept;
    return vec3_lerp(self->flow, flow, MIN(seconds / TURNING, 1));
}

static void add_ramped(const struct mix_acoustics *acoustics, const float *input, float *output,
                       float from, float to) {
    struct blend_target target = blend_line(output, from, to, acoustics->frames);
    acoustics->blend->add(input, acoustics->frames, &target, 1);
}

/* The gains of one tail in each ambisonic channel, and at each speaker, for a flow. */
static float steer(vec3 flow, int speakers, float ambisonic[AMBISONIC_CHANNELS]) {
    float focus = MIN(vec3_length(flow), 1);
    ambisonic[0] = sqrtf(TAILS * focus);
    vec3_store(ambisonic + 1, vec3_scale(vec3_unit(flow), ambisonic[0]));
    return sqrtf(TAILS * (1 - focus) / speakers);
}

static bool add_reverb(struct acoustics_return *owner, int index,
                       float merged[RETURN_CHANNELS][MIX_MAX_SLICE], float *const *output) {
    const struct mix_acoustics *acoustics = owner->acoustics;
    struct space_reverb *self = &owner->reverbs[index];
    if (!self->is_tuned) tune(self, &acoustics->tunings[index]);
    static const int tail_order[] = {0, 1, 4, 5, 6, 7};
    float tails[LAYOUT_MAX_CHANNELS][MIX_MAX_SLICE] = {0}, *planes[LAYOUT_MAX_CHANNELS];
    for (int i = 0; i < LAYOUT_MAX_CHANNELS; i++) planes[i] = tails[i];
    vec3 flow = turn_flow(self, acoustics, &acoustics->tunings[index]);
    if (!reverb_process(self->reverb, merged[FIRST_SEND_CHANNEL + index], planes,
                        acoustics->frames))
        return false;

    bool has_centre = speakers_lfe_channel(acoustics->layout) >= 0;
    int speakers = layout_channels(acoustics->layout) - 2 * has_centre;
    float before[AMBISONIC_CHANNELS], after[AMBISONIC_CHANNELS];
    float spread_before = steer(self->flow, speakers, before);
    float spread_after = steer(flow, speakers, after);
    self->flow = flow;
    for (int i = 0; i < AMBISONIC_CHANNELS; i++)
        add_ramped(acoustics, tails[CENTRE], merged[i], before[i], after[i]);
    for (int i = 0; i < speakers; i++)
        add_ramped(acoustics, tails[tail_order[i]], output[has_centre ? tail_order[i] : i],
                   spread_before, spread_after);
    return true;
}

void acoustics_return_mix(struct acoustics_return *self) {
    const struct mix_acoustics *acoustics = self->acoustics;
    struct mix_bus *bus = self->bus;
    if (!bus) self->has_input = false;
    if (is_silent(self)) return;
    if (self->has_input) self->quiet_frames = 0;
    self->quiet_frames += acoustics->frames;

    _Alignas(SIMD_ALIGNMENT) float merged[RETURN_CHANNELS][MIX_MAX_SLICE];
    acoustics_return_open(self);
    merge_bands(self, merged);
    self->has_input = false;
    for (int i = 0; i < ACOUSTICS_REVERBS; i++)
        if (add_reverb(self, i, merged, bus->outputs)) self->quiet_frames = 0;
    acoustics_decode(&self->decoder, acoustics, merged, bus->scene->binaural, bus->outputs);
    bus->touched = true;
}
