/* A scene's control half: one listener with its voices, buses and settings.
 *
 * A private scene ends with its last client, and a named one with scene.free. An ended scene has
 * left the engine's list, but its memory stays until its last object has faded out. */
#pragma once

#include <stdbool.h>

#include "base/list.h"
#include "mix/command.h"
#include "model/scenes/listener.h"
#include "model/scenes/monitors.h"
#include "model/tally.h"
#include "model/voices/voice_slots.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct client;

enum { SCENE_NAME_SIZE = 64 };

struct scene {
    struct engine *engine;
    struct mix_scene *mix; /* NULL once it has ended */
    char name[SCENE_NAME_SIZE];
    bool private, ended;
    struct monitors monitors;

    struct wire_scene_properties *settings; /* as requested; `has` says which a client gave */
    struct scene_properties properties;     /* the mixer's share of those */
    struct listener listener;

    struct link in_engine;
    struct link objects; /* of struct object, by in_scene */
    struct link voices;  /* of struct voice, by in_scene: every layer that has not ended */
    struct link buses;
    struct voice_slots slots;
    int64_t ownerless_count, emitter_count;
    struct tally scheduled_parts; /* records and zones within commands that wait for a time */

    /* Each is NULL until its module needs it, and that module frees it. */
    struct scene_hearing *hearing;
    struct acoustics *acoustics;
    struct cues *cues;
};

/* NULL when there is none of that name. */
struct scene *scene_find(struct engine *engine, const char *name);

/* With no name it is private, and is given one. */
struct scene *scene_create(struct engine *engine, const char *name, struct fault *fault);

/* For a scene that no client is in. */
void scene_end(struct scene *scene);

/* Gives each of its clients a private scene, and ends it. */
bool scene_free(struct scene *scene, struct fault *fault);

/* Frees the ended scenes that have nothing left in them. */
void scenes_reap(struct engine *engine);

/* For a change that hearing_admit_scene() has just granted. */
bool scene_set(struct scene *scene, const struct wire_scene_properties *change, float fade,
               struct fault *fault);

/* Ask before each command that may wait for `at`, or for its batch's time. `parts` is the records,
 * zones or further commands that come with it. */
bool scene_may_schedule(struct scene *scene, uint64_t at, size_t parts, struct fault *fault);

/* Sends an event to `client`, which may be NULL, and to the scene's monitors. */
void scene_send_event(struct scene *scene, struct client *client, const struct wire_type *type,
                      const void *event);
