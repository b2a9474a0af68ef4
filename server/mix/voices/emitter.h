/* An emitter's audio half. Before a slice it hands any new pose to its voices, which do the
 * gliding, so an emitter costs nothing between transforms. */
#pragma once

#include "base/list.h"
#include "mix/command.h"
#include "mix/mailbox.h"
#include "mix/motion.h"

struct mix_emitter {
    struct mix_scene *scene;
    struct link in_scene, voices;
    struct pose pose;
    float occlusion;
    struct pace pace;
    bool freed;

    property_mask changed; /* POSE_* and EMITTER_OCCLUSION: what its voices have yet to take */
    float glide_frames;
    struct link in_changed;

    /* For a derived velocity. */
    double moved_at; /* the stamp of its last position */
    vec3 travelled;  /* lately, in `elapsed` frames */
    float elapsed;
    uint64_t rests_at;
    struct link coasting; /* in the scene's list, soonest to rest first */

    struct message life; /* sent to free it; comes back when it has gone */
    struct {
        int references;
    } control;
};

/* On the control thread. */
void mix_emitter_release(struct mix_emitter *emitter);

/* `stamped` is whether the arrival's stamp comes from the game's clock. */
void mix_emitter_move(struct mix_emitter *emitter, const struct pose *pose, uint32_t flags,
                      const struct arrival *arrival, bool stamped);

/* `emitter` may be NULL. */
void mix_emitter_take_voice(struct mix_emitter *emitter, struct mix_voice *voice);
void mix_emitter_retire(struct mix_emitter *emitter);

/* Brings to rest those whose derived velocity has gone stale, and hands on all changes. */
void mix_emitters_prepare(struct mix_scene *scene);
