/* A scene's control half: one listener, with its settings, buses and objects. Scenes are heard
 * together, and share nothing else.
 *
 * scene_life.h makes and ends a scene, and scene_set.h changes its settings. */
#pragma once

#include <stdbool.h>

#include "base/heap.h"
#include "base/list.h"
#include "base/table.h"
#include "mix/command.h"
#include "model/core/expiring_count.h"
#include "model/core/outbox.h"
#include "model/scenes/listener.h"
#include "model/scenes/parameters.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct client;

enum { SCENE_NAME_SIZE = 64 };

/* A connection that gets a copy of the scene's events. Each watches one scene at most. */
struct monitor {
    struct link link;
    struct outbox *outbox;
    bool wants_calls; /* as well as events */
};

/* The voices that count toward `max_voices`. A voice holds its slot from the call that plays it
 * until it ends or is told to stop at once. */
struct voice_slots {
    struct link voices; /* of first layers, oldest first */
    int64_t taken, limit;
    struct heap ranking;         /* the same voices, the first to be stolen from on top */
    struct link *next_to_review; /* in `voices`: see model/voices/voice_stealing.h */
    uint64_t reviewed_at, stale_at;
    int64_t unreviewed; /* since the scene last had room to spare */
};

struct scene {
    struct core *core;
    struct mix_scene *mix; /* NULL once it has ended */
    char name[SCENE_NAME_SIZE];
    bool private, ended;
    bool fades; /* its volume was last given a fade or a time */

    struct wire_scene_properties *settings; /* as they stand; `has` says which a client gave */
    struct scene_properties properties;     /* those that the mixer needs */
    float changing_over; /* the fade of a scene.set, while the modules are told of it */
    struct listener listener;
    struct parameters *parameters; /* `settings` has none */
    struct link parameter_readers;
    struct link whereabouts_followers; /* model/cues/whereabouts.h */

    struct link in_core;
    struct table_entry by_name;
    struct link clients;
    struct link objects; /* of struct object, by in_scene */
    struct link voices;  /* of struct voice, by in_scene: every layer that has not ended */
    struct link buses, monitors;
    struct table buses_by_name;
    struct table snapshots; /* by name, and oldest first */
    struct link responses;  /* of struct scene_response */
    size_t response_bytes;
    struct link voice_observers; /* of struct voice_observer */
    struct voice_slots slots;
    struct table queues; /* of struct voice_queue */
    int64_t ownerless_count, emitter_count, bus_effect_count;
    int64_t solo_count; /* of layers and buses */
    bool reflects;      /* its acoustics are simulating reflections */
    struct expiring_count
        scheduled_parts; /* records and zones within commands that wait for a time */

    /* The modules' own: each is NULL until its module needs it, and that module frees it. */
    struct game *game; /* whose share of the daemon it takes from */
    struct voice_pool *voice_pool;
    struct chain_links *chain_links;
    struct scene_hearing *hearing;
    struct acoustics *acoustics;
    struct cues *cues;
};

/* NULL when there is none of that name. */
struct scene *scene_find(struct core *core, const char *name);

/* Checks the limit `scheduled`. Call before each command that may wait for `at`, or for its batch's
 * time. `parts` counts the records, zones or further commands that come with it. */
bool scene_may_schedule(struct scene *scene, uint64_t at, size_t parts, struct fault *fault);

/* Sends an event to `client`, which may be NULL, and to the scene's monitors. */
void scene_send_event(struct scene *scene, struct client *client, const struct wire_type *type,
                      const void *event);

/* Sends an event to the scene's monitors, but for one whose outbox is `already_sent`. */
void scene_copy_event(struct scene *scene, const struct outbox *already_sent,
                      const struct wire_type *type, const void *event);

/* Sends an event to every client in the scene, and to its monitors. */
void scene_broadcast_event(struct scene *scene, const struct wire_type *type, const void *event);
