/* A cue: a named recipe for a voice, and the voices that were made from it (its instances).
 *
 * The cue's own volume and pitch, times the play's, become the voice's properties. What differs
 * between layers, and what follows parameters, is each layer's modulation. So
 * voice.set on the one handle keeps the layers in balance. */
#pragma once

#include "base/table.h"
#include "model/cues/picker.h"
#include "model/voices/voice_start.h"

/* The ranges of a voice, to which products are clamped. */
#define CUE_MOST_VOLUME 16.f
#define CUE_LEAST_PITCH 0.01f
#define CUE_MOST_PITCH 64.f

struct bank_load;

struct cue {
    char name[WIRE_KEY_SIZE];
    struct table_entry by_name;
    const struct bank_load *defined_by; /* NULL unless it came from a bank */
    struct wire_cue *recipe;
    struct sound **sounds; /* retained; of all layers in turn */
    struct random random;
    bool has_played;
    uint64_t played_at;    /* the time that its latest play was for */
    struct link instances; /* those that are not stopping, oldest first */
    struct link paused_instances;
    int64_t instance_count;
    struct parameter_reader reader; /* of the scene, while the cue has curves and instances */
    struct picker pickers[];        /* by cue_layer()'s numbers */
};

/* `recipe` has passed cue_check, and is copied. NULL when out of memory. */
struct cue *cue_create(const struct core *core, const char *name, const struct wire_cue *recipe,
                       struct sound *const *sounds);

/* The cue's instances play on. `successor`, if given, takes over the instances and the cooldown,
 * and their volume, pitch and curves become the successor's. Harmless for NULL. */
void cue_free(struct cue *cue, struct cue *successor);

/* The layers that have sounds. */
int cue_layer_count(const struct cue *cue);

bool cue_is_cooling(const struct cue *cue, uint64_t time, int rate);

/* Whether one more instance can start without stealing one that is heard. A paused instance may be
 * stolen for it. */
bool cue_try_free_instance(struct cue *cue);

/* Like voice_start, for a request with no layers yet. */
struct voice *cue_play(struct cue *cue, struct voice_request request,
                       const struct wire_voice_properties *properties,
                       const struct wire_voice_start *start, struct fault *fault);
