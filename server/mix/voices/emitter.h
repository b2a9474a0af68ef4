/* An emitter on the audio thread: a game object whose pose and occlusion its voices follow.
 * Before a slice it passes any new pose to its voices, which do the gliding, so an emitter costs
 * nothing between transforms. */
#pragma once

#include "mix/voices/voice.h"

struct mix_emitter {
    struct mix_scene *scene;
    struct link in_scene, voices;
    struct pose pose;
    float occlusion;
    struct ramp occlusion_glide;
    struct pace pace;
    bool freed;

    property_mask changed; /* POSE_* and EMITTER_OCCLUSION: what its voices have yet to be given */
    float glide_frames;
    struct link in_changed;

    /* For a derived velocity. */
    struct speedometer speedometer;
    struct link deriving; /* in the scene's list, soonest to rest first */

    struct message free_message; /* asks for its end, and comes back once it has ended */
    struct {
        int references;
    } control;
};

/* A position that is set is a jump. `fade` is for the occlusion. */
void mix_emitter_set(struct mix_emitter *emitter, const struct emitter_properties *properties,
                     property_mask changed, float fade);
void mix_emitter_move(struct mix_emitter *emitter, const struct pose *pose, uint32_t flags,
                      const struct arrival *arrival);

/* A NULL `emitter` detaches the voice. */
void mix_emitter_attach_voice(struct mix_emitter *emitter, struct mix_voice *voice);
void mix_emitter_retire(struct mix_emitter *emitter);

/* Stops the emitters whose derived velocity is stale, and passes all changes to the voices. */
void mix_emitters_prepare(struct mix_scene *scene);
