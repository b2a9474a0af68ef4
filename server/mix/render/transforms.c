#include "mix/render/transforms.h"

#include "mix/voices/emitter.h"
#include "mix/voices/route.h"

#define LONGEST_GLIDE_SECONDS 0.07f
#define LONE_POSE_SECONDS 0.1f

/* For a pose that arrives now. A negative `stamp` is now too. */
static struct arrival arrival_of(const struct mix_scene *scene, double stamp) {
    const struct mixer *mixer = scene->mixer;
    return (struct arrival){.stamp = stamp < 0 ? (double)mixer->time : stamp,
                            .now = (double)mixer->time,
                            .rate = (float)mixer->options.rate,
                            .stamped = stamp >= 0,
                            .shortest = (float)mixer->quick_frames,
                            .lone = LONE_POSE_SECONDS * (float)mixer->options.rate,
                            .longest = LONGEST_GLIDE_SECONDS * (float)mixer->options.rate};
}

/* False for a voice that has ended or follows an emitter. */
static bool accept_transform(struct mix_voice *voice, uint32_t flags) {
    if (!mix_voice_is_live(voice) || voice->emitter) return false;
    if (flags & POSE_POSITION)
        mix_voice_set_route(voice, (struct route){voice->wanted_route.bus, true});
    return true;
}

void mix_scene_transform(struct mix_scene *scene, const struct transforms *moves) {
    const struct arrival arrival = arrival_of(scene, moves->time);
    if (moves->has_listener)
        mix_listener_move(&scene->listener, &moves->listener, &arrival, moves->jumps);
    const uint32_t jump = moves->jumps ? POSE_JUMP : 0;
    for (size_t i = 0; i < moves->count; i++) {
        const struct transform *record = &moves->records[i];
        if (record->flags & TRANSFORM_EMITTER) {
            mix_emitter_move(record->emitter, &record->pose, record->flags | jump, &arrival);
            continue;
        }
        struct mix_voice *voice = record->voice;
        if (voice->follows_transforms || accept_transform(voice, record->flags))
            lanes_aim(&voice->pack->lanes, voice->lane, &record->pose, record->flags | jump,
                      pace_update(&voice->pace, &arrival));
    }
}
