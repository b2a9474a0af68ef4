#include "mix/voices/emitter.h"

#include "mix/voices/muffling.h"
#include "mix/voices/route.h"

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
    emitter->changed = emitter->occlusion_glide.frames ? EMITTER_OCCLUSION : 0;
    if (!emitter->changed) list_remove(&emitter->in_changed);
}

/* The list stays in order, since every emitter rests equally long after its last move. */
static void keep_deriving(struct mix_emitter *emitter) {
    const struct mixer *mixer = emitter->scene->mixer;
    emitter->speedometer.rests_at =
        speedometer_rest_time((double)mixer->time, (float)mixer->options.rate);
    list_remove(&emitter->deriving);
    list_append(&emitter->scene->deriving, &emitter->deriving);
}

/* Stores the parts of a pose that `flags` name, and returns the parts that have changed. */
static property_mask accept_pose(struct mix_emitter *emitter, const struct pose *pose,
                                 property_mask flags) {
    if (flags & POSE_VELOCITY) {
        emitter->pose.velocity = pose->velocity;
        list_remove(&emitter->deriving);
    } else if (flags & POSE_POSITION) {
        if (list_is_empty(&emitter->deriving)) keep_deriving(emitter);
        flags |= POSE_VELOCITY;
    }
    if (flags & POSE_POSITION) emitter->pose.position = pose->position;
    if (flags & POSE_DIRECTION) emitter->pose.direction = pose->direction;
    return flags;
}

void mix_emitter_move(struct mix_emitter *emitter, const struct pose *pose, uint32_t flags,
                      const struct arrival *arrival) {
    if (emitter->freed) return;
    vec3 step = vec3_sub(pose->position, emitter->pose.position);
    if (flags & POSE_POSITION &&
        speedometer_update(&emitter->speedometer, step, flags & (POSE_JUMP | POSE_VELOCITY),
                           arrival, &emitter->pose.velocity))
        keep_deriving(emitter);
    flags = accept_pose(emitter, pose, flags);
    note_change(emitter, flags & (WHOLE_POSE | POSE_JUMP), pace_update(&emitter->pace, arrival));
}

void mix_emitter_set(struct mix_emitter *emitter, const struct emitter_properties *properties,
                     property_mask changed, float fade) {
    if (emitter->freed) return;
    changed = accept_pose(emitter, &properties->pose, changed);
    if (changed & POSE_POSITION) changed |= POSE_JUMP, emitter->speedometer.jumped = true;
    if (changed & EMITTER_OCCLUSION) {
        emitter->occlusion_glide = ramp_at(emitter->occlusion);
        ramp_start(&emitter->occlusion_glide, properties->occlusion,
                   mixer_fade_frames(emitter->scene->mixer, fade, 0));
        emitter->occlusion = (float)emitter->occlusion_glide.value;
    }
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
        if (emitter->speedometer.rests_at > scene->mixer->time) break;
        come_to_rest(emitter);
    }
    LIST_EACH(link, &scene->changed_emitters) {
        struct mix_emitter *emitter = CONTAINER_OF(link, struct mix_emitter, in_changed);
        if (emitter->occlusion_glide.frames)
            emitter->occlusion = ramp_advance(&emitter->occlusion_glide, scene->mixer->frames);
        update_voices(emitter);
    }
}

void mix_emitter_attach_voice(struct mix_emitter *emitter, struct mix_voice *voice) {
    list_remove(&voice->on_emitter);
    voice->emitter = emitter && !emitter->freed ? emitter : NULL;
    lane_mark(&voice->pack->masks.derived, voice->lane, emitter != NULL);
    if (!emitter) return;
    if (voice->emitter) list_append(&emitter->voices, &voice->on_emitter);
    lanes_aim(&voice->pack->lanes, voice->lane, &emitter->pose, WHOLE_POSE | POSE_JUMP, 0);
}

void mix_emitter_retire(struct mix_emitter *emitter) {
    if (emitter->occlusion_glide.frames)
        emitter->occlusion = ramp_advance(&emitter->occlusion_glide, UINT32_MAX);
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
