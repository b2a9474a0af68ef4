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

/* See mix/voices/shed.h. */
struct shed_quota {
    int voices; /* that may be audible; 0 is no quota */
    int shed;
    uint32_t threshold; /* the importance of the last voice within it */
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
    struct binaural *binaural;
    struct mix_acoustics *acoustics;
    struct limiter *limiter;
    struct output_capture *captures;

    struct link packs;
    struct mix_bus *root;
    struct link buses; /* all but the root */
    struct link emitters, deriving, changed_emitters;
    struct schedule schedule;
    struct link released; /* voices that waited for one that has just ended */

    int audible; /* mixed in this slice */
    int solos;
    uint64_t regate_at; /* when voices must recheck pauses and solos, or UINT64_MAX */
    bool reparenting;   /* some buses are fading out, to move */
    struct shed_quota quota;
    bool has_freed_buses; /* a freed bus may still be in use */
    bool quality_changed; /* steady voices still use the old resampler */
    bool ending;
    uint64_t silent_frames; /* for which its limiter has been given nothing */

    struct message free_message; /* asks for its end, and comes back once it has ended */
    struct {
        size_t references, commands;
        struct link packs, open_packs;
        enum spatializer_memory spatializer; /* what its packs have been given */
        int empty_packs;
        struct mix_acoustics *acoustics;
        int wanted_returns, returns; /* of the acoustics, for buses other than the root */
        bool freed;
    } control;
};

/* Has every voice recheck its pauses and solos, `offset` frames into the coming slice. */
static inline void mix_scene_regate(struct mix_scene *scene, int offset) {
    scene->regate_at = MIN(scene->regate_at, scene->mixer->time + offset);
}
