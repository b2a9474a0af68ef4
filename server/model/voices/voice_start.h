/* Starting a voice: its properties are checked, it is given a slot and a handle, its sounds are
 * opened, and the mixer is told to play each layer. */
#pragma once

#include "model/voices/voice.h"

struct voice_layer {
    struct sound *sound;   /* it may still be loading */
    uint64_t sound_handle; /* only for voice.get to show; may be 0 */
    const struct wire_voice_properties *properties;
    struct voice_modulation modulation;
    float fade_in;
    enum wire_fade_curve fade_curve;
    double quantum; /* as in struct beat_timing, or 0 */
    double delay, offset;
};

struct voice_request {
    struct object_terms terms; /* a NULL client makes a voice that no client owns */
    uint64_t at;
    uint64_t after;     /* a voice's handle, which may be stale, or 0 */
    uint64_t sync_with; /* likewise */
    const char *tag;    /* or NULL */
    const char *cue;    /* the name of the cue that makes it, or NULL */
    const char *queue;  /* or NULL */
    bool interrupts, progress_events;
    const struct voice *rival; /* it is refused unless it may replace this voice; or NULL */
    bool refused;              /* end at once as "refused", as in a cue's cooldown */
    bool automatic;            /* the daemon starts and stops it, so a state dump leaves it out */
    const struct voice_layer *layers;
    struct parameter_change parameters;
    int layer_count; /* 1 to VOICE_MAX_LAYERS */
};

/* A request with no layers yet, from a call's keys. The request points into `start`. */
struct voice_request voice_request_from(const struct wire_voice_start *start, struct client *client,
                                        struct scene *scene);

/* A voice that gets no slot is still returned, with no layer sounding, and ends as "refused" at the
 * next flush. On NULL nothing has changed. */
struct voice *voice_start(const struct voice_request *request, struct fault *fault);

/* For a play that failed: if `lease` is still the client's, it ends as a
 * "failed" voice. */
void voice_fail_lease(struct client *client, struct scene *scene, uint64_t lease, const char *tag);
