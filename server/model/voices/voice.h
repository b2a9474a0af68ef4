/* A voice is one playing of a sound. This is its control half: what was asked of it, what it plays,
 * and who is told of its end. See also voice_start.h, voice_set.h and voice_end.h.
 *
 * One handle may stand for several layers, as for a cue. Each layer is a `struct voice` with an
 * audio half of its own. The first layer has the handle, and a function that takes a `voice` acts
 * on all the layers. Together they take one voice slot, and end with one event when the last of
 * them has. */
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

/* Embed one, and set a voice's `watcher` to it, to follow that voice. Either function may be
 * NULL. */
struct voice_watcher {
    /* The last call: the voice is freed after it. This call never comes from within
     * voice_start(). */
    void (*ended)(struct voice_watcher *watcher, struct voice *voice);
    /* The voice has a new emitter, or its emitter has new parameters. What follows them should take
     * `fade` seconds to change. */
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

    /* Loudness is estimated, not measured, until the mixer's time has passed `changed_at`. */
    uint64_t changed_at, estimated_at;
    float estimated_loudness; /* negative until it is needed */

    struct voice_modulation modulation;
    struct acoustics_source *acoustics; /* model/acoustics/state.h */
    bool has_source;                    /* false while its sound loads */
    bool fades;                         /* its volume was last given a fade or a time */

    /* Of the first layer only. */
    bool automatic;
    bool unannounced; /* no client learnt its handle */
    enum end_reason reason : 8;
    struct link in_slots; /* in no list once the voice is stopping */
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

/* Stops the voice within 5 ms, even in a batch that has a time. */
void voice_drop(struct voice *voice, enum end_reason reason);

/* Stops the voices with a layer on `bus` or under it; with NULL, all. */
bool voices_stop_all(struct scene *scene, const struct bus *bus, float fade, uint64_t at,
                     struct fault *fault);

/* ---- Asking ---- */

/* The voice's first layer that has not ended, or NULL. */
struct voice *voice_sounding_layer(struct voice *voice);

/* The layer's own pose, whether or not it follows an emitter. */
struct pose voice_pose(const struct voice *layer);

/* The layer's properties with its modulation applied, which is what the mixer is told. */
struct voice_properties voice_modulated(const struct voice *layer);

/* The same, with the emitter's pose and occlusion applied too. */
struct voice_properties voice_effective(const struct voice *layer);

/* What position and occlusion do to the layer, given voice_effective(). For a layer that is not
 * positional, only `occlusion_gain` and `gain` count. */
struct voice_geometry voice_geometry_of(const struct voice *layer,
                                        const struct voice_properties *effective);

/* The product of every gain from the sound to the scene's output. `now` is the mixer's time. */
float voice_loudness(struct voice *layer, uint64_t now);

/* The stream or feed that the layer reads. NULL for a loaded sound. */
struct stream *voice_stream(const struct voice *layer);

double voice_seconds(const struct voice *layer);

/* Whether the layer, one of its buses or the scene is paused. */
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

/* For a layer whose emitter is about to be freed. The layer keeps the emitter's last pose, as it
 * will in the mixer, and fades out if it loops. */
void voice_leave_emitter(struct voice *layer, float fade);

void voice_notify_parameters(struct voice *voice, float fade);
