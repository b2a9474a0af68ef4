/* An emitter stands for a game object: a pose and named parameters that its voices follow. This is
 * its control half.
 *
 * A `velocity` that was set as a property stays until it is reset. One in a transform is good for
 * that transform alone. With neither, the mixer derives the velocity. */
#pragma once

#include "mix/command.h"
#include "model/core/scheduled.h"
#include "model/scenes/object.h"
#include "model/scenes/parameters.h"
#include "protocol/schema.h"

struct emitter {
    struct object object;
    struct mix_emitter *mix;
    struct emitter_properties properties;
    bool keeps_velocity; /* `velocity` was set as a property */
    bool has_velocity;   /* that, or the last transform gave one */
    struct link voices;  /* of layers, by in_emitter */
    struct parameters *parameters;
};

extern const struct object_class emitter_class;
extern const struct change_class emitter_change_class;

/* Faults as object_find(). */
struct emitter *emitter_find(const struct scene *scene, uint64_t handle, struct fault *fault);

struct emitter *emitter_create(const struct object_terms *terms,
                               const struct wire_emitter_properties *given, struct fault *fault);

/* `fade` is for the occlusion, and the cue curves that follow the parameters. */
bool emitter_set(struct emitter *emitter, const struct wire_emitter_properties *change, float fade,
                 struct fault *fault);

/* The emitter's looping voices fade out, and its other voices play on where it stood. */
void emitter_free(struct emitter *emitter, float fade);

/* The report's parameters point into the emitter. */
struct wire_emitter_properties emitter_report(const struct emitter *emitter);
