/* A scene's audio half: a listener, packs of voices, a tree of buses, and a limiter of its own.
 *
 * A command that concerns many voices only leaves a note here, and the voices are visited once
 * before the next slice, so a flood of commands costs no more than their number. */
#pragma once

#include "mix/bus.h"
#include "mix/schedule.h"
#include "mix/state.h"

/* What a scene's voices keep for mix/hearing/binaural.h. Plain stereo needs none. */
enum spatializer_memory { SPATIALIZER_NONE, SPATIALIZER_USUAL, SPATIALIZER_WIDE };

struct mix_scene {
    struct mixer *mixer;
    struct link link;
    struct scene_properties properties; /* it owns the zones */
    struct mix_listener listener;
    struct spatial_listener hearing; /* the listener as of this slice */
    bool plain_stereo;               /* in this slice, the lanes' left and right are all it takes */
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
    struct link emitters, coasting, changed_emitters;
    struct schedule schedule;
    struct link released; /* voices whose leader has just ended */

    int audible; /* mixed in this slice */
    int solos;
    uint64_t regate_at; /* when its voices should look again at pauses and solos, or UINT64_MAX */
    bool reparenting;   /* some buses are fading out, to move */
    struct shed_quota quota;
    bool untidy;      /* a freed bus may still be in use */
    bool requalified; /* its steady voices have yet to take a new quality */
    bool ending;
    uint64_t silent_frames; /* for which its limiter has been given nothing */

    struct message life; /* sent to free it; comes back when it has gone */
    struct {
        size_t references, commands;
        struct link packs, open_packs;
        enum spatializer_memory spatializer; /* that its packs have */
        int empty_packs;
        bool freed;
    } control;
};

/* On the control thread. */
void mix_scene_release(struct mix_scene *scene);

/* Gives the scene's voices, now and to come, the memory for a placement. Call it before sending
 * what needs that. False when out of memory. */
bool packs_provide_spatializer(struct mix_scene *scene, enum spatializer_memory memory);

static inline void mix_scene_regate(struct mix_scene *scene, int offset) {
    scene->regate_at = MIN(scene->regate_at, scene->mixer->time + offset);
}

/* For a pose that arrives now. A negative `stamp` is now too. */
struct arrival mix_scene_arrival(const struct mix_scene *scene, double stamp);

/* Adds one slice to the mixer's sum. */
void mix_scene_mix(struct mix_scene *scene);

/* Fades it out, or retires it at once if it is silent. */
void mix_scene_end(struct mix_scene *scene);
void mix_scene_retire(struct mix_scene *scene);
