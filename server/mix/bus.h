/* A bus's audio half. The scene itself is the root of the tree.
 *
 * Voices and child buses add to its rows: one for each channel, then the reverb send. It adds its
 * reverb and echo, filters the lot, applies its gains frame by frame, and adds the result to its
 * parent. A send that it has no reverb for goes up too, so a send meets every volume once. */
#pragma once

#include "base/list.h"
#include "mix/mailbox.h"
#include "mix/voices/filter.h"
#include "mix/voices/voice_buffer.h"

/* A ramp that may start part of the way into the slice. */
struct bus_gain {
    struct ramp ramp;
    int waits;
};

enum { BUS_GAIN_VOLUME, BUS_GAIN_MUTE, BUS_GAIN_DUCK, BUS_GAIN_PRESENCE, BUS_GAINS };

/* Made on the control thread when first needed, and kept for the bus's life. */
struct bus_effects {
    struct reverb *reverb;
    struct echo *echo;
};

struct mix_bus {
    /* For the voices on it, as of this slice. Each takes in the buses above. */
    float reach;         /* the most that its gain is or is heading for, ducking aside */
    float gain;          /* at the slice's start */
    float gain_in_scene; /* at the slice's end, without the scene's own */
    float lowest_cutoff; /* or 0 */
    bool held, soloed;
    bool touched; /* its rows are not silent */
    float *outputs[LAYOUT_MAX_CHANNELS + 1];

    struct mix_scene *scene;
    struct mix_bus *parent, *wanted_parent;
    struct link children, sibling;
    struct link in_scene;

    struct bus_gain gains[BUS_GAINS]; /* presence dips while it moves, and ends it */
    bool paused, solo;
    bool sounding; /* it gave any output in the last slice */
    bool freed, gone;
    uint64_t leaves_at; /* once freed: when its voices have had time to move off */
    float cutoff;
    struct filter filter;
    struct lowpass filter_rows[LAYOUT_MAX_CHANNELS + 1];
    int quiet_frames;
    struct bus_effects effects;
    struct ramp send_kept; /* the share of the send that its own reverb takes */
    struct duck_settings duck;
    uint64_t loud_until; /* it ducks others until then */

    struct {
        _Atomic float gain, duck, peak;
    } shown;

    struct message life; /* sent to free it; comes back when it has gone */
    struct {
        int references;
        struct bus_effects effects;
    } control;

    alignas(SIMD_ALIGNMENT) float rows[][MIX_ROW];
};

/* ---- The control thread ---- */

/* With one hold, which the return of `life` releases. NULL when out of memory. */
struct mix_bus *mix_bus_allocate(struct mix_scene *scene);
void mix_bus_release(struct mix_bus *bus);
void mix_bus_destroy(struct mix_bus *bus);

/* Makes the effects that are missing. False when out of memory. */
bool mix_bus_provide_effects(struct mix_bus *bus, bool reverb, bool echo);

/* ---- The audio thread ---- */

/* `offset` is the frame of the coming slice at which a change starts. */
void mix_bus_set(struct mix_bus *bus, const struct bus_properties *properties,
                 property_mask changed, float fade, int offset);
void mix_bus_take_effects(struct mix_bus *bus, struct bus_effects effects);
void mix_bus_set_reverb(struct mix_bus *bus, const struct reverb_settings *settings);
void mix_bus_move_gain(struct mix_bus *bus, int which, float target, uint32_t frames, int offset);
void mix_bus_free(struct mix_bus *bus);
void mix_bus_retire(struct mix_bus *bus);

/* Moves voices and buses off those that have been freed, and retires any that are done with. */
void mix_buses_tidy(struct mix_scene *scene);

/* Before a slice's voices: moves and removes buses, and passes gains and pauses down the tree. */
void mix_buses_prepare(struct mix_scene *scene);

void mix_bus_pass_down(struct mix_bus *bus);
void mix_bus_show(struct mix_bus *bus);

/* After them: mixes the tree into this bus's rows, and returns whether they hold anything. */
bool mix_bus_mix(struct mix_bus *bus);
void mix_bus_clear(struct mix_bus *bus);
