#include "mix/voices/emitter.h"

#include "mix/voices/muffling.h"
#include "mix/voices/route.h"

#define REST_SECONDS 0.25f

/* Times of arrival are only good to a block, so a velocity derived from them is a mean over about
 * so long. */
#define UNSTAMPED_SECONDS 0.15f

enum { WHOLE_POSE = POSE_POSITION | POSE_VELOCITY | POSE_DIRECTION };

static void note_change(struct mix_emitter *emitter, property_mask changed, float glide_frames) {
    if (list_is_empty(&emitter->in_changed))
        list_append(&emitter->scene->changed_emitters, &emitter->in_changed);
    emitter->changed |= changed;
    if (changed & WHOLE_POSE) emitter->glide_frames = glide_frames;
}

static void update_voices(struct mix_emitter *emitter) {
    LIST_EACH(link, &emitter->voices) {
        struct mix_voice *voice = CONTAINER_OF(link, struct mix_voice, on_emitter);
        if (emitter->changed & WHOLE_POSE)
            lanes_aim(&voice->pack->lanes, voice->lane, &emitter->pose, emitter->changed,
                      emitter->glide_frames);
        if (emitter->changed & EMITTER_OCCLUSION) mix_voice_refresh_occlusion(voice);
    }
    emitter->changed = 0;
    list_remove(&emitter->in_changed);
}

static void derive_velocity(struct mix_emitter *emitter, vec3 position, double stamp,
                            bool stamped) {
    float rate = (float)emitter->scene->mixer->options.rate;
    float elapsed = (float)(stamp - emitter->moved_at);
    if (elapsed > REST_SECONDS * rate) {
        emitter->pose.velocity = emitter->travelled = (vec3){0, 0, 0};
        emitter->elapsed = 0;
        return;
    }
    if (stamped && elapsed <= 0) return;
    float kept = stamped ? 0 : fmaxf(1 - elapsed / (UNSTAMPED_SECONDS * rate), 0);
    vec3 step = vec3_sub(position, emitter->pose.position);
    emitter->travelled = vec3_add_scaled(step, emitter->travelled, kept);
    emitter->elapsed = elapsed + emitter->elapsed * kept;
    vec3 velocity = vec3_scale(emitter->travelled, rate / emitter->elapsed);
    if (vec3_is_finite(velocity))
        emitter->pose.velocity = velocity;
    else
        emitter->travelled = (vec3){0, 0, 0}, emitter->elapsed = 0;
}

/* Stores the parts of a pose that `flags` name, and returns the parts that have changed. */
static property_mask accept_pose(struct mix_emitter *emitter, const struct pose *pose,
                                 property_mask flags, double stamp, bool stamped) {
    const struct mixer *mixer = emitter->scene->mixer;
    if (flags & POSE_VELOCITY) {
        emitter->pose.velocity = pose->velocity;
        list_remove(&emitter->deriving);
    } else if (flags & POSE_POSITION) {
        if (!(flags & POSE_JUMP)) derive_velocity(emitter, pose->position, stamp, stamped);
        emitter->rests_at = mixer->time + mixer_fade_frames(mixer, REST_SECONDS, 0);
        list_remove(&emitter->deriving);
        list_append(&emitter->scene->deriving, &emitter->deriving);
        flags |= POSE_VELOCITY;
    }
    if (flags & POSE_POSITION) emitter->pose.position = pose->position, emitter->moved_at = stamp;
    if (flags & POSE_DIRECTION) emitter->pose.direction = pose->direction;
    return flags;
}

void mix_emitter_move(struct mix_emitter *emitter, const struct pose *pose, uint32_t flags,
                      const struct arrival *arrival, bool stamped) {
    if (emitter->freed) return;
    flags = accept_pose(emitter, pose, flags, arrival->stamp, stamped);
    note_change(emitter, flags & (WHOLE_POSE | POSE_JUMP), pace_update(&emitter->pace, arrival));
}

void mix_emitter_set(struct mix_emitter *emitter, const struct emitter_properties *properties,
                     property_mask changed) {
    if (emitter->freed) return;
    changed = accept_pose(emitter, &properties->pose, changed, (double)emitter->scene->mixer->time,
                          false);
    if (changed & EMITTER_OCCLUSION) emitter->occlusion = properties->occlusion;
    note_change(emitter, changed, 0);
}

static void come_to_rest(struct mix_emitter *emitter) {
    list_remove(&emitter->deriving);
    emitter->pose.velocity = (vec3){0, 0, 0};
    note_change(emitter, POSE_VELOCITY, (float)emitter->scene->mixer->quick_frames);
}

void mix_emitters_prepare(struct mix_scene *scene) {
    LIST_EACH(link, &scene->deriving) {
        struct mix_emitter *emitter = CONTAINER_OF(link, struct mix_emitter, deriving);
        if (emitter->rests_at > scene->mixer->time) break;
        come_to_rest(emitter);
    }
    LIST_EACH(link, &scene->changed_emitters)
    update_voices(CONTAINER_OF(link, struct mix_emitter, in_changed));
}

void mix_emitter_attach_voice(struct mix_emitter *emitter, struct mix_voice *voice) {
    list_remove(&voice->on_emitter);
    voice->emitter = emitter && !emitter->freed ? emitter : NULL;
    if (!emitter) return;
    if (voice->emitter) list_append(&emitter->voices, &voice->on_emitter);
    lanes_aim(&voice->pack->lanes, voice->lane, &emitter->pose, WHOLE_POSE, 0);
}

void mix_emitter_retire(struct mix_emitter *emitter) {
    come_to_rest(emitter);
    update_voices(emitter);
    emitter->freed = true;
    LIST_EACH(link, &emitter->voices) {
        struct mix_voice *voice = CONTAINER_OF(link, struct mix_voice, on_emitter);
        list_remove(link);
        voice->emitter = NULL;
        voice->occlusion = 1 - (1 - voice->occlusion) * (1 - emitter->occlusion);
        mix_voice_set_route(voice, voice->wanted_route);
    }
    list_remove(&emitter->in_scene);
    mailbox_return(&emitter->scene->mixer->mailbox, &emitter->free_message);
}
