/* The state of room acoustics, which the files of this folder share: a scene's, its return's,
 * and each voice's. */
#pragma once

#include <stddef.h>

#include "dsp/blend.h"
#include "dsp/ramp.h"
#include "dsp/tap.h"
#include "mix/acoustics/acoustics.h"
#include "mix/mixer.h"

/* First-order ambisonics in world axes: a sound from direction d is (1, d.x, d.y, d.z). Each
 * reverb's send is one more channel of a return's input. */
enum {
    AMBISONIC_CHANNELS = 4,
    FIRST_SEND_CHANNEL = AMBISONIC_CHANNELS,
    RETURN_CHANNELS = FIRST_SEND_CHANNEL + ACOUSTICS_REVERBS
};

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

/* The reverb of one space, in one return. */
struct space_reverb {
    struct reverb *reverb;
    bool is_tuned;  /* it has the scene's latest tuning */
    vec3 sent_flow; /* the sends' directions, weighted by what of them still rings */
    float sent_energy;
    vec3 flow; /* the direction that it came from as the last slice ended */
};

/* A return gathers the reflections and reverb sends of some voices, runs reverbs of its own, and
 * adds the result to the bus that it was given. */
struct acoustics_return {
    /* Each band is summed apart, and filtered once for all taps. */
    _Alignas(SIMD_ALIGNMENT) float input[RETURN_CHANNELS][WIDE_BANDS][MIX_MAX_SLICE];
    float crossover_states[WIDE_BANDS - 1][RETURN_CHANNELS];

    const struct mix_acoustics *acoustics;
    struct acoustics_return *next;
    struct mix_bus *bus; /* NULL while it is spare */
    uint64_t chosen_in;  /* the last slice in which a voice chose it */
    struct acoustics_decoder decoder;
    struct space_reverb reverbs[ACOUSTICS_REVERBS];
    int quiet_frames;
    bool has_input; /* `input` has been cleared for this slice */
};

struct mix_acoustics {
    struct acoustics_return root_return; /* the first in the list of all */

    const struct blend_kernels *blend;
    const struct tap_kernels *tap;
    const struct fdn_kernels *fdn;
    const struct octave_eq_kernels *eq;
    int references;
    int rate;
    enum layout layout;
    struct octave_eq_bank bank;
    float crossovers[WIDE_BANDS - 1];

    struct acoustics_reverb tunings[ACOUSTICS_REVERBS];
    float inverse_band_powers[ACOUSTICS_REVERBS][OCTAVES]; /* 1 / band_gains^2 */

    /* The slice being mixed. */
    uint64_t slice;
    int frames;
    struct acoustics_axes axes;
};

/* A ring whose start is repeated after its end, so that any slice can be read in one piece. */
struct acoustics_line {
    uint32_t size; /* a power of two */
    _Alignas(16) float samples[];
};

enum tap_kind { TAP_MAIN, TAP_SEND, TAP_DIRECT, TAP_REFLECTED };

enum { TAP_GAINS = AMBISONIC_CHANNELS * WIDE_BANDS, MAX_TAPS = 2 * ACOUSTICS_MAX_PATHS };

struct acoustics_tap {
    /* One for the main path, an octave's each for a send, and else [channel][band]. */
    float gains[TAP_GAINS], targets[TAP_GAINS];
    double delay, target_delay; /* frames */
    uint64_t key;
    enum tap_kind kind;
    int frames_left; /* of its glide */
    bool leaving;
    bool named; /* the latest response still has its path */
    bool has_sent;

    /* Of a send. */
    uint8_t reverb;
    vec3 direction;
    float sent[WIDE_BANDS]; /* its unscaled gains as the last slice ended */
};

/* What the main path does besides its delay. */
struct main_path {
    float gain;
    struct octave_eq eq;
    float bend; /* 0: it comes from the source; 1: from `direction` */
    vec3 direction;
};

/* Where a voice's reflections and reverb send go. They skip the buses from the voice's up to the
 * return's, so the voice applies the gain of those buses itself. */
struct acoustics_route {
    struct acoustics_return *to; /* or NULL */
    float bypassed_gain;
    struct gain_span scales[2]; /* over this slice: of TAP_DIRECT, and of what is reflected */
};

/* A pause. The taps fade out and the line then stands still. On resuming, the line goes back to
 * where the pause began, so the voice's fade in adds to its fade out, and the line has no gap. */
struct acoustics_hold {
    struct ramp gate; /* on every tap that has a delay */
    int waits;        /* frames of this slice before the gate moves */
    int overrun;      /* frames of the line that lie past the start of the pause */
    int overlap;      /* frames ahead in the line that are to be added to */
    float *envelope;  /* the gate over this slice, or NULL while it is open */
};

struct acoustics_voice {
    /* The control thread's. */
    int references;
    uint32_t promised_size; /* of the line, once all updates have been applied */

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

    struct acoustics_route routes[2]; /* the present one, and the one that is fading out */
    struct ramp route_share;          /* of the present one */
    struct acoustics_hold hold;
    int tap_count;
    struct acoustics_tap taps[MAX_TAPS];
};

/* A sound that is already under way fades into a new line over this many frames. */
enum { JOINING_FRAMES = 512 };

/* The frames of a line that cannot serve as delay. */
enum { LINE_OVERHANG = 2 * MIX_MAX_SLICE };

static inline size_t line_bytes(uint32_t size) {
    return sizeof(struct acoustics_line) + (size + LINE_OVERHANG) * sizeof(float);
}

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
