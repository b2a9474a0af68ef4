/* What the files of this folder share. */
#pragma once

#include "dsp/blend.h"
#include "dsp/ramp.h"
#include "dsp/tap.h"
#include "mix/acoustics/control.h"

/* First-order ambisonics in world axes: a sound from direction d is (1, d.x, d.y, d.z). The
 * reverb's send is one more channel of the same bus. */
enum { AMBISONIC_CHANNELS = 4, SEND_CHANNEL = AMBISONIC_CHANNELS, BUS_CHANNELS };

enum { ACOUSTICS_MAX_SPEAKERS = 6 };

/* Virtual speakers, fixed to the listener's head. */
struct acoustics_decoder {
    int count;
    vec3 directions[ACOUSTICS_MAX_SPEAKERS];
    struct binaural_voice *voices[ACOUSTICS_MAX_SPEAKERS];
    float *older_histories[ACOUSTICS_MAX_SPEAKERS];
    float weights[ACOUSTICS_MAX_SPEAKERS][AMBISONIC_CHANNELS]; /* as the last slice ended */
    uint64_t next_slice;
};

struct mix_acoustics {
    /* Each band is summed apart, and filtered once for all taps. */
    _Alignas(SIMD_ALIGNMENT) float bus[BUS_CHANNELS][WIDE_BANDS][MIX_MAX_SLICE];
    float crossovers[WIDE_BANDS - 1], crossover_states[WIDE_BANDS - 1][BUS_CHANNELS];

    const struct blend_kernels *blend;
    const struct tap_kernels *tap;
    const struct octave_eq_kernels *eq;
    struct acoustics_decoder decoder;
    uint64_t slice;

    struct reverb *reverb;
    struct acoustics_reverb tuning;
    float untint[OCTAVES]; /* 1 / tint^2 */
    vec3 sent_flow;        /* the sends' directions, weighted by what of them still rings */
    float sent_energy;
    vec3 flow; /* where the reverb came from as the last slice ended */

    int references;
    int rate;
    enum layout layout;
    struct octave_eq_bank bank;

    int frames;
    struct acoustics_axes axes;
    int quiet_frames;
    bool bus_is_used;
};

/* A ring whose start is repeated after its end, so that any slice can be read in one piece. */
struct acoustics_line {
    uint32_t size; /* a power of two */
    _Alignas(16) float samples[];
};

enum tap_kind { TAP_MAIN, TAP_SEND, TAP_DIRECT, TAP_REFLECTED };

enum { TAP_GAINS = AMBISONIC_CHANNELS * WIDE_BANDS, MAX_TAPS = 2 * ACOUSTICS_MAX_PATHS };

struct acoustics_tap {
    /* One for the main path, an octave's each for the send, and else [channel][band]. */
    float gains[TAP_GAINS], targets[TAP_GAINS];
    double delay, target_delay; /* frames */
    uint64_t key;
    enum tap_kind kind;
    int frames_left; /* of its glide */
    bool leaving, named;
    bool has_sent;
    float sent[WIDE_BANDS]; /* the send's gains as the last slice ended */
};

/* What the main path does besides its delay. */
struct main_path {
    float gain;
    struct octave_eq eq;
    float bend; /* 0: it comes from the source; 1: from `direction` */
    vec3 direction;
};

struct acoustics_voice {
    /* The control thread's. */
    int references;
    uint32_t promised_size;

    struct mix_acoustics *acoustics;
    struct acoustics_line *line;
    uint32_t position;   /* where the next slice is written */
    uint64_t next_slice; /* in which it carries on; 0 until it has begun */
    bool joins;          /* its sound is under way, so it must enter the line gently */
    bool provisional;
    int age;                  /* frames written, up to a second's */
    int quiet_frames, memory; /* since it last sounded, and for how many that can be heard */

    struct main_path main, main_target;
    int main_frames_left;
    struct octave_eq_mix mix;
    struct octave_eq_state octave_eq_state;
    bool is_equalised;

    float scales[2][WIDE_BANDS]; /* of TAP_DIRECT, and of what is reflected */
    vec3 send_direction;
    int tap_count;
    struct acoustics_tap taps[MAX_TAPS];
};

/* Over which a sound under way is faded into a line. */
enum { JOINING_FRAMES = 512 };

/* The frames of a line that cannot serve as delay. */
enum { LINE_OVERHANG = 2 * MIX_MAX_SLICE };

/* Whether a new voice is still so young that its first full response, which a worker is making, can
 * take its sound from the beginning. */
static inline bool acoustics_voice_can_catch_up(const struct acoustics_voice *voice) {
    const float seconds = 0.1f;
    return voice->provisional && !voice->joins && voice->age < seconds * voice->acoustics->rate;
}

/* Whether the voice was rendered in the last slice. */
static inline bool acoustics_voice_is_running(const struct acoustics_voice *voice) {
    return voice->next_slice == voice->acoustics->slice + 1;
}

/* Moves every glide on, and drops the taps that have faded out. */
void acoustics_taps_advance(struct acoustics_voice *voice, int frames);

/* These read the taps for this slice and move them on: the main path in place, and then the rest
 * into the bus. `scales` are as the slice ends. */
void acoustics_taps_render_main(struct acoustics_voice *voice, float *mono);
void acoustics_taps_render_rest(struct acoustics_voice *voice, const float scales[2][WIDE_BANDS],
                                float peak);

/* Many voices' lines do not fit in the cache: this starts to fetch what the taps will read. */
void acoustics_taps_prefetch(const struct acoustics_voice *voice);

/* Makes the bus ready to be added to in this slice. */
void mix_acoustics_open_bus(struct mix_acoustics *acoustics);

/* False when out of memory; destroy it even so. */
bool acoustics_decoder_init(struct acoustics_decoder *decoder, enum layout layout, int rate);
void acoustics_decoder_destroy(struct acoustics_decoder *decoder);
void acoustics_decode(struct mix_acoustics *acoustics, float ambisonic[][MIX_MAX_SLICE],
                      struct binaural *binaural, float *const *output);
