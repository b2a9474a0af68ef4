/* A voice's control half: what was asked of it, what it plays, and who hears of its end.
 *
 * One handle may stand for several layers. Each layer is a `struct voice` with an audio half of its
 * own. The first holds the handle, and a function that takes a `voice` acts on all of them.
 * Together they take one place in the scene, and end with one event when the last of them has. */
#pragma once

#include "base/list.h"
#include "mix/readback.h"
#include "model/scenes/object.h"
#include "model/sounds/sound.h"
#include "protocol/schema.h"

enum { VOICE_MAX_LAYERS = 16 };

/* What a cue adds to a layer, on top of its properties. It is not shown by voice.get. */
struct voice_modulation {
    float volume, pitch; /* multiply */
    float lowpass;       /* Hz, or 0; the lower of this and the property holds */
};

#define VOICE_UNMODULATED ((struct voice_modulation){1, 1, 0})

struct voice;

/* Embed one to follow a voice. Either function may be NULL. */
struct voice_watcher {
    /* The last call: the voice is freed after it. It never comes from within voice_start(). */
    void (*ended)(struct voice_watcher *watcher, struct voice *voice);
    /* It has a new emitter, or its emitter has new parameters, which should take `fade` seconds. */
    void (*parameters_changed)(struct voice_watcher *watcher, struct voice *voice, float fade);
};

/* Embed one, and put it in a scene's `voice_observers`, to follow every layer of that scene. */
struct voice_observer {
    struct link link;
    /* The layer has started, or a property or its pose has been set. A layer that is moved through
     * the pose cache is not reported. */
    void (*changed)(struct voice *layer);
    /* The mixer has let go of the layer. */
    void (*ended)(struct voice *layer);
};

/* What a layer waits for before it starts. */
struct voice_wait {
    struct voice *layer;
    uint64_t at, after;
    double delay;
    struct sound_waiter for_sound;
};

struct voice {
    struct object object;  /* zeroed but for `scene` in all layers but the first */
    struct mix_voice *mix; /* NULL once this layer has ended */
    struct voice *next_layer;
    struct voice_properties properties; /* as requested; but for its pose, see voice_pose() */
    struct voice_wait *wait;            /* NULL if it could start at once */

    struct voice *first_layer;
    struct bus *bus;         /* NULL is the scene itself */
    struct emitter *emitter; /* or NULL */
    struct link in_scene, in_emitter;

    struct sound *sound;
    uint64_t sound_handle;
    struct sound_cursor *cursor;
    double sought_seconds; /* the playhead, until the mixer has applied list `sought_in` */
    uint64_t sought_in;

    /* Its loudness is worked out, not measured, until the mixer's time has passed `changed_at`. */
    uint64_t changed_at, estimated_at;
    float estimated_loudness; /* negative until it is needed */

    struct voice_modulation modulation;
    struct acoustics_source *acoustics; /* model/rooms/room.h */
    bool has_source;                    /* false while its sound loads */
    bool fades;                         /* its volume was last given a fade or a time */

    /* Of the first layer only. */
    bool automatic;
    bool unannounced; /* no client learnt its handle */
    enum end_reason reason : 8;
    struct link in_slots; /* in none once it is on its way out */
    uint64_t end_time;
    struct client *starter; /* NULL once that client has left */
    struct link in_starter;
    struct voice_watcher *watcher; /* may be set or cleared at any time */
    char *tag;                     /* or NULL */
};

extern const struct object_class voice_class;

/* The voice that a call in `scene` means. Faults as object_find(). */
struct voice *voice_find(const struct scene *scene, uint64_t handle, struct fault *fault);

/* ---- Stopping. Within a batch that has a time, nothing happens before that time. ---- */

void voice_stop(struct voice *voice, enum end_reason reason, float fade, uint64_t at);

/* Stops it within 5 ms, even in a batch that has a time. */
void voice_drop(struct voice *voice, enum end_reason reason);

/* Stops those with a layer on `bus` or under it; with NULL, all. */
bool voices_stop_all(struct scene *scene, const struct bus *bus, float fade, uint64_t at,
                     struct fault *fault);

/* ---- Asking ---- */

/* The first of its layers that has not ended, or NULL. */
struct voice *voice_sounding_layer(struct voice *voice);

/* Its own, whether or not it follows an emitter. */
struct pose voice_pose(const struct voice *layer);

/* What the mixer is told. */
struct voice_properties voice_modulated(const struct voice *layer);

/* The same, with its emitter's pose and occlusion taken in. */
struct voice_properties voice_effective(const struct voice *layer);

/* What its place and occlusion do to it, given voice_effective(). For one that is not positional,
 * only `occlusion_gain` and `gain` count. */
struct voice_geometry voice_geometry_of(const struct voice *layer,
                                        const struct voice_properties *effective);

/* Every gain from the sound to the scene's output. `now` is the mixer's time. */
float voice_loudness(struct voice *layer, uint64_t now);

/* What it reads, if that is a stream or a feed. */
struct stream *voice_stream(const struct voice *layer);

double voice_seconds(const struct voice *layer);

/* By itself, by a bus or by the scene. */
bool voice_is_paused(const struct voice *layer);

/* ---- For the rest of the model ---- */

/* After `properties.pose`, or whether it is positional, has changed in a sounding layer. */
void voice_pose_changed(struct voice *layer);

/* Gives the voice one of its scene's slots, or takes it back if the voice holds one. */
void voice_take_slot(struct voice *voice);
void voice_leave_slot(struct voice *voice);

/* Each changes the control half alone. */
void voice_link_bus(struct voice *layer, struct bus *bus);
void voice_link_emitter(struct voice *layer, struct emitter *emitter);

/* Its emitter is about to be freed: it keeps that pose, as it will in the mixer, and a loop fades
 * out. */
void voice_leave_emitter(struct voice *layer, float fade);

void voice_tell_of_parameters(struct voice *voice, float fade);
