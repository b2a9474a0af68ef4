/* A bus on the audio thread. Buses form a tree, whose root stands for the scene itself.
 *
 * Voices and child buses add to a bus's rows: one for each channel, then the reverb send. The
 * bus runs its effects and its filters, applies its gains frame by frame, and adds the result
 * to its parent. A send that no reverb has consumed goes up too, so a send meets every volume
 * once. */
#pragma once

#include "dsp/diffuser.h"
#include "mix/buses/beat_clock.h"
#include "mix/buses/bypass.h"
#include "mix/buses/snapshot_state.h"
#include "mix/core/filter.h"
#include "mix/core/highpass.h"
#include "mix/core/scene_state.h"
#include "mix/effects/chain.h"
#include "mix/effects/insert_rack.h"
#include "mix/readback.h"

/* A ramp that may start part of the way into the slice. */
struct bus_gain {
    struct ramp ramp;
    int waits;             /* frames before the ramp starts */
    uint32_t power_length; /* for dsp/power_fade.h */
};

/* A factor on the pace of the voices under a bus. */
struct bus_rate {
    struct ramp ramp;
    int waits;    /* frames before the ramp starts */
    float before; /* until then */
};

/* TRANSITION fades the bus out and in when its parent changes, and out when it is freed. */
enum {
    BUS_GAIN_VOLUME,
    BUS_GAIN_MUTE,
    BUS_GAIN_DUCK,
    BUS_GAIN_SNAPSHOTS,
    BUS_GAIN_TRANSITION,
    BUS_GAINS
};

struct mix_bus {
    /* What the bus's voices read in this slice. Each value includes the buses above. */
    float max_gain; /* the most that its gain is or is heading for, ducking aside */
    float gain;     /* at the slice's start */
    bool suspended; /* it or a bus above is paused */
    bool soloed;
    bool touched;                   /* its rows are not silent */
    float pitch, speed;             /* the means over the slice */
    const struct beat_clock *clock; /* the nearest that has a tempo, or NULL */
    float *outputs[LAYOUT_MAX_CHANNELS + 1];

    /* Where its voices' simulated reflections and reverb join the tree: at the nearest bus, this
     * one included, that filters, pans or has an insert effect, or else at the root. */
    struct mix_bus *return_bus;
    float gain_to_return;                      /* of the buses that they skip, at the slice's end */
    struct acoustics_return *acoustics_return; /* its own, while it has one */

    struct mix_scene *scene;
    struct mix_bus *parent, *wanted_parent;
    struct link children, sibling;
    struct link in_scene;

    struct bus_gain gains[BUS_GAINS], pan;
    struct bus_rate own_pitch, own_speed;
    struct beat_clock *own_clock; /* NULL until it is needed */
    bool paused, solo;
    bool sounding;      /* it gave any output in the last slice */
    bool freed;         /* the control thread has asked for its end */
    bool gone;          /* and it is about to be retired */
    uint64_t leaves_at; /* once freed: when its voices have had time to move off */
    bool is_diffusing;  /* its spread voices have given `diffuser` sound */
    struct diffuser
        *diffuser; /* fixed by the control thread before the scene's first spread voice */
    struct filter filter;
    struct cutoff_glide filter_glide;
    struct lowpass filter_rows[LAYOUT_MAX_CHANNELS + 1];
    int quiet_frames;
    struct highpass highpass;
    struct lowpass highpass_rows[LAYOUT_MAX_CHANNELS + 1];
    int highpass_quiet_frames;
    bool highpass_waits; /* it changed within this slice, and so moves from the next */
    struct effect_chain effects;
    property_mask inserts; /* those of them that are on, and work on the channels */
    struct insert_rack rack;
    struct sidechain_source sidechain;
    uint64_t mixed_until;     /* the end of the last slice in which it was mixed */
    int waits_for_sidechains; /* how many do, of itself and the buses under it */
    struct bus_bypass bypass;
    struct bus_snapshots snapshots;
    struct duck_settings duck;
    struct scene_duck_settings duck_scenes;
    uint64_t dropped_at;    /* what its ended voices had on its way by then is not to be heard */
    uint64_t sounded_until; /* the end of the last slice in which it was loud enough to duck */

    struct {
        _Atomic float gain, duck, peak, effects_db, snapshot_gain;
    } shown;

    struct message free_message; /* asks for its end, and comes back once it has ended */
    struct {
        int references;
        struct beat_clock *clock;
        struct link in_scene;
        bool wants_return; /* it has been given a filter, a pan or an insert effect */
        struct effect_chain effects;
        struct insert_types insert_types; /* of the last list that was sent */
        bool inserts_are_known;           /* that list is the last to be applied too */
        int waiting_inserts;              /* lists that wait for a time */
    } control;

    alignas(SIMD_ALIGNMENT) float rows[][MIX_ROW];
};

/* The BUS_* bits of the effects that are on and work on the channels. A reverb reads the send. */
static inline property_mask inserts_turned_on(const struct bus_properties *properties) {
    return effects_turned_on(properties) & ~BUS_REVERB;
}

static inline bool mix_bus_is_panned(const struct mix_bus *bus) {
    return bus->pan.ramp.value != 0 || bus->pan.ramp.target != 0;
}

static inline bool mix_bus_has_effects(const struct mix_bus *bus) {
    return bus->effects.length || insert_rack_is_used(&bus->rack);
}

/* Takes over `chain`. */
void mix_bus_set_inserts(struct mix_bus *bus, struct insert_chain *chain, float fade);

/* `offset` is the frame of the coming slice at which a change starts. */
void mix_bus_set(struct mix_bus *bus, const struct bus_properties *properties,
                 property_mask changed, float fade, int offset);

/* With no `fade` and `keeps_pace`, a fade that is under way heads for the new settings. */
void mix_bus_set_reverb(struct mix_bus *bus, const struct reverb_settings *settings, float fade,
                        bool keeps_pace);
void mix_bus_move_gain(struct mix_bus *bus, int which, float target, uint32_t frames, int offset);

/* After a change of volume: gives its fade the command's curve. */
static inline void mix_bus_curve_volume(struct mix_bus *bus, const struct command *command) {
    struct bus_gain *volume = &bus->gains[BUS_GAIN_VOLUME];
    volume->power_length = command->fade_curve == FADE_EQUAL_POWER ? volume->ramp.frames : 0;
}

/* Whether the bus or one above it is paused, as of the last command. */
bool mix_bus_is_paused(const struct mix_bus *bus);

/* Forgets the echoes and the travelling sound that pauses hold, on this bus and those under it. */
void mix_bus_drop_held(struct mix_bus *bus);

/* Starts the end of a bus, whose tails may still ring out. */
void mix_bus_free(struct mix_bus *bus);

/* Takes the bus out of the tree, and sends it back to the control thread. */
void mix_bus_retire(struct mix_bus *bus);

/* The bus itself unless it has been freed, or else the nearest one above it that has not. */
struct mix_bus *mix_bus_live_ancestor(struct mix_bus *bus);

/* Removing freed buses takes two steps, between which the scene moves its voices off them. The
 * first moves their children away, and marks as `gone` those that have nothing left to play. */
void mix_buses_vacate_freed(struct mix_scene *scene);
void mix_buses_retire_gone(struct mix_scene *scene);

/* At a slice's start: completes changes of parent, and fades out freed buses that are due. */
void mix_buses_prepare(struct mix_scene *scene);

/* Before a slice's voices: works out what each bus inherits from those above it. */
void mix_bus_pass_down(struct mix_bus *bus);

/* The product of the bus's own gains at the end of the coming slice. */
float mix_bus_own_gain(const struct mix_bus *bus);

/* Updates what the control thread can read. */
void mix_bus_show(struct mix_bus *bus);

/* After the voices: mixes the tree into this bus's rows. Returns false if they are silent. */
bool mix_bus_mix(struct mix_bus *bus);
void mix_bus_clear(struct mix_bus *bus);
