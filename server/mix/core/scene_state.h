/* The state that a scene's buses and voices share: the listener, the lists that they are in, and
 * the schedule. The parts that belong to higher layers are opaque pointers here;
 * mix/render/scene.h has what a scene does.
 *
 * A command that concerns many voices only sets a flag here, and the voices are visited once
 * before the next slice, so a flood of commands costs no more than their number. */
#pragma once

#include "mix/core/mixer_state.h"
#include "mix/core/schedule.h"

/* What a scene's voices keep for mix/hearing/binaural.h. Plain stereo needs none. */
enum spatializer_memory { SPATIALIZER_NONE, SPATIALIZER_USUAL, SPATIALIZER_WIDE };

/* What an overload has taken from a scene. See mix/render/shedder.c. */
struct shed_quota {
    float loads[COST_PARTS], samples[COST_PARTS]; /* smoothed, and of the last block */
    _Atomic int siblings;                         /* the other scenes of its game */

    int voices; /* that may be audible; 0 is no quota */
    int shed;
    uint32_t threshold; /* the importance of the last voice within it */
    int ranked;         /* voices, the last time */
    uint64_t ranks_at;
    int stride; /* above 1, a pack of silent voices plays only one slice in so many */
    int shed_buses;

    bool suspended; /* it is muted, and mixed only now and then */
    bool skips_block;
    unsigned blocks;
    struct ramp muting;
};

/* How other scenes duck this one. */
struct scene_ducking {
    struct ramp depth; /* 1 less the gain */
    float release;     /* of the last request that it followed */
    _Atomic float shown_depth;
    _Atomic(const struct mix_bus *) shown_bus;
};

struct mix_scene {
    struct mixer *mixer;
    struct link link;
    struct scene_properties properties; /* the scene owns the zones */
    struct mix_listener listener;
    struct spatial_listener spatial_listener; /* the listener as of this slice */
    bool plain_stereo; /* in this slice, the lanes' left and right gains do all the panning */
    bool was_plain_stereo;
    struct ramp centring; /* 1 while the profile's `mono` takes away every voice's pan */
    float centring_from;
    struct ramp doppler, rear_octaves, height_octaves; /* as spatial_listener has them */
    struct binaural *binaural;
    struct mix_acoustics *acoustics;
    struct limiter *limiter;
    _Atomic float shown_limiting; /* 1 less the limiter's gain */
    struct scene_ducking ducking;
    struct output_capture *captures;

    struct link packs;
    struct link awake_packs; /* those with work to do, in the same order */
    uint64_t packs_wake_at;  /* when one of the others has work */
    struct mix_bus *root;
    struct link buses; /* all but the root */
    struct link emitters, deriving, changed_emitters;
    struct schedule schedule;
    struct link streams;  /* of struct cohort_member, cohort by cohort */
    struct link released; /* voices that waited for one that has just ended */
    struct link syncing;  /* voices that start once the one that they join has been mixed */

    struct {
        struct link all;   /* see mix/buses/snapshots.h */
        bool moving;       /* the buses have yet to follow a change */
        int waits;         /* frames of the coming slice before they start to */
        uint32_t settling; /* frames left in which to catch up with a jump */
    } snapshots;

    int audible; /* mixed in this slice */
    int awake;   /* steady or busy in this slice */
    int solos;
    uint64_t clock_runs; /* see mix/buses/beat_clock.h */
    uint64_t regate_at;  /* when voices must recheck pauses and solos, or UINT64_MAX */
    bool reparenting;    /* some buses are fading out, to move */
    struct scene_cost cost;
    struct shed_quota quota;
    bool has_freed_buses; /* a freed bus may still be in use */
    bool quality_changed; /* steady voices still use the old resampler */
    bool has_speed;       /* its packs have their `stretches` */
    bool speed_changed;   /* a bus's has, which steady voices would not notice */
    bool ending;
    uint64_t silent_frames; /* for which its limiter has been given nothing */

    struct {
        _Atomic int audible, shed, shed_buses;
        _Atomic bool suspended;
    } shown;

    struct message free_message; /* asks for its end, and comes back once it has ended */
    struct {
        size_t references, commands;
        size_t insert_bytes; /* of all its chains that have yet to come back */
        struct link packs, open_packs;
        struct link buses;                   /* the root too */
        bool has_diffusers;                  /* on all of those */
        enum spatializer_memory spatializer; /* what its packs have been given */
        bool has_stretches;                  /* likewise */
        int empty_packs;
        struct mix_acoustics *acoustics;
        int wanted_returns, returns; /* of the acoustics, for buses other than the root */
        bool freed;
    } control;
};

/* Charges the scene for the time since the last lap, and returns the ticks. */
static inline int64_t mix_scene_charge(struct mix_scene *scene, enum cost_part part) {
    int64_t ticks = cost_lap(&scene->mixer->meter);
    scene->cost.parts[part].running += ticks;
    return ticks;
}

/* Has every voice recheck its pauses and solos, `offset` frames into the coming slice. */
static inline void mix_scene_regate(struct mix_scene *scene, int offset) {
    scene->regate_at = MIN(scene->regate_at, scene->mixer->time + offset);
}
