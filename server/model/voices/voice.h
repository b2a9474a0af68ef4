/* A voice is one playing of a sound. This is its control half: what was asked of it, what it plays,
 * and who is told of its end. See also voice_start.h, voice_set.h and voice_end.h.
 *
 * One handle may stand for several layers, as for a cue. Each layer is a `struct voice` with an
 * audio half of its own. The first layer has the handle, and a function that takes a `voice` acts
 * on all the layers. Together they take one voice slot, and end with one event when the last of
 * them has. */
#pragma once

#include "base/heap.h"
#include "base/list.h"
#include "mix/readback.h"
#include "model/scenes/object.h"
#include "model/scenes/parameters.h"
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

/* Embed one, and set a voice's `watcher` to it, to follow that voice while it holds its slot. */
struct voice_watcher {
    /* The last call: the voice has ended, or has been told to stop at once. */
    void (*left_slot)(struct voice_watcher *watcher, struct voice *voice);
    /* The voice's own `paused` has been set. */
    void (*pause_changed)(struct voice_watcher *watcher, struct voice *voice);
    /* The voice has a new emitter, or it or its emitter has new parameters. What follows them
     * should take `fade` seconds to change. */
    void (*parameters_changed)(struct voice_watcher *watcher, struct voice *voice, float fade);
    /* What the layer's modulation would be if the voice's own parameters were `own`. */
    struct voice_modulation (*modulation_with)(const struct voice_watcher *watcher,
                                               const struct voice *layer,
                                               const struct parameters *own);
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
    uint64_t at, after, sync_with;
    double quantum, delay;
    struct sound_waiter for_sound;

    struct voice_queue *queue; /* or NULL: see voice_queue.h */
    struct link in_queue;
    uint64_t interrupted_at; /* or UINT64_MAX */
};

struct voice {
    struct object object;  /* zeroed but for `scene` in all layers but the first */
    struct mix_voice *mix; /* NULL once this layer has ended */
    struct voice *next_layer;
    struct voice_properties properties; /* as they stand; but for its pose, see voice_pose() */
    struct voice_wait *wait;            /* NULL if it could start at once */
    struct voice_sends *sends;          /* NULL until it is given any: see voice_sends.h */

    struct voice *first_layer;
    struct bus *bus;         /* NULL is the scene itself */
    struct emitter *emitter; /* or NULL */
    struct link in_scene, in_bus, in_emitter;

    struct sound *sound;
    uint64_t sound_handle;
    struct sound_cursor *cursor;
    double sought_seconds; /* the playhead, until the mixer has applied list `sought_in` */
    uint64_t sought_in;

    /* The low bits of the mixer's time. Until that moves on, loudness is estimated, not
     * measured. */
    uint32_t changed_at;
    uint32_t corrected_at; /* likewise, plus 1: see follow_plan() in voice_set.c */

    struct voice_modulation modulation;
    struct acoustics_source *acoustics; /* model/acoustics/state.h */
    bool has_source;                    /* false while its sound loads */
    bool fades;                         /* its volume was last given a fade or a time */
    bool has_envelope;                  /* it was given a fade in, or a stop that takes time */

    /* Of the first layer only. */
    bool automatic;
    bool unannounced; /* no client learnt its handle */
    enum end_reason reason : 8;
    bool has_tag : 1, progress_events : 1, has_told_start : 1;
    enum { VOICE_UNNAMED, VOICE_OF_CUE, VOICE_OF_FILE } origin : 8;
    struct heap_node in_ranking;
    struct link in_slots; /* in no list once the voice is stopping */
    uint64_t end_time;
    struct parameters *parameters;
    struct client_reference *starter; /* or NULL */
    struct voice_watcher *watcher;    /* may be set or cleared at any time */
};

extern const struct object_class voice_class;

/* The voice that a call in `scene` means. Faults as object_find(). */
struct voice *voice_find(const struct scene *scene, uint64_t handle, struct fault *fault);

/* ---- Stopping. Within a batch that has a time, nothing happens before that time. ---- */

void voice_stop(struct voice *voice, enum end_reason reason, float fade, uint64_t at);

/* Out of memory, it does not wait for the boundary. */
void voice_stop_on_beat(struct voice *voice, enum end_reason reason, float fade,
                        struct beat_timing timing);

/* Stops the voice within 5 ms, even in a batch that has a time. */
void voice_drop(struct voice *voice, enum end_reason reason);

/* ---- Asking ---- */

/* The voice's first layer that has not ended, or NULL. */
struct voice *voice_sounding_layer(struct voice *voice);

/* The client that started the voice. NULL if none did, or once that client has left. */
struct client *voice_starter(const struct voice *voice);

/* What people know a voice by. Each may be NULL. */
struct voice_names {
    const char *tag, *cue, *file;
    const char *best; /* the first of those that the voice has */
};

/* The tag and then the cue's or the file's name are stored behind the voice's last layer. */
struct voice_names voice_names(const struct voice *voice);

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
float voice_loudness(const struct voice *layer, uint64_t now);

/* The same for all the layers together, which need not have reached the mixer yet. */
float voice_total_loudness(const struct voice *voice, uint64_t now);

/* Whether a solo elsewhere in the scene silences the layer. */
bool voice_is_left_out(const struct voice *layer);

/* The stream or feed that the layer reads. NULL for a loaded sound. */
struct stream *voice_stream(const struct voice *layer);

/* The layer's speed with those of its buses, as they were asked for. */
float voice_speed(const struct voice *layer);

double voice_seconds(const struct voice *layer);

/* Whether the layer has yet to start for more than a pause, and if so for what. */
bool voice_is_waiting(const struct voice *layer, enum wire_voice_wait *cause);

/* Fails unless each of the voice's layers has a tempo to go by, and the scene may schedule more.
 * With no quantum it checks only the latter. */
bool voice_check_timing(const struct voice *voice, struct beat_timing timing, struct fault *fault);

/* Whether the layer, one of its buses or the scene is paused. */
bool voice_is_paused(const struct voice *layer);

/* ---- For the rest of the model ---- */

/* After `properties.pose`, or whether it is positional, has changed in a sounding layer. */
void voice_pose_changed(struct voice *layer);

/* Gives the voice one of its scene's slots, or takes it back if the voice holds one. */
void voice_take_slot(struct voice *voice);
void voice_leave_slot(struct voice *voice);

/* Brings the voice's rank for stealing up to date, and returns whether the rank has changed. */
bool voice_rerank(struct voice *voice, uint64_t now);

/* Each changes the control half alone. */
void voice_set_properties(struct voice *layer, const struct voice_properties *properties);
void voice_link_bus(struct voice *layer, struct bus *bus);
void voice_link_emitter(struct voice *layer, struct emitter *emitter);

/* For a layer whose emitter is about to be freed. The layer keeps the emitter's last pose, as it
 * will in the mixer, and fades out if it loops. */
void voice_leave_emitter(struct voice *layer, float fade);

void voice_notify_parameters(struct voice *voice, float fade);
