#include "mix/render/scene.h"

#include "dsp/limiter.h"
#include "mix/acoustics/acoustics.h"
#include "mix/buses/ducking.h"
#include "mix/buses/snapshots.h"
#include "mix/hearing/binaural.h"
#include "mix/readback.h"
#include "mix/render/output_capture.h"
#include "mix/voices/cohort.h"
#include "mix/voices/emitter.h"
#include "mix/voices/pack.h"
#include "mix/voices/queue.h"
#include "mix/voices/route.h"

#define ENDING_SECONDS 0.05f /* for the tails of a scene that has been freed */

/* A spatial gain takes about this long to change, however short the slices. */
#define GAIN_GLIDE_FRAMES 128.0f

/* A suspended scene is mixed, unheard, in one block of so many. That lets its voices end, and shows
 * when it has become cheap enough to come back. */
enum { SUSPENDED_STRIDE = 32 };

static void steer_reverb(struct mix_scene *scene, vec3 listener, float fade, bool keeps_pace) {
    struct reverb_settings reverb =
        mix_snapshots_reverb(scene, zones_blend(&scene->properties, listener));
    mix_bus_set_reverb(scene->root, &reverb, fade, keeps_pace);
}

void mix_scene_set(struct mix_scene *scene, struct scene_properties *properties,
                   property_mask changed, float fade, int offset) {
    struct scene_properties *now = &scene->properties;
    struct zones replaced = now->zones;
    if (changed & SCENE_QUALITY && now->quality != properties->quality)
        scene->quality_changed = true;
    scene_properties_copy(now, properties, changed);
    if (changed & SCENE_ZONES) properties->zones = replaced;
    if (changed & (SCENE_REVERB | SCENE_ZONES))
        steer_reverb(scene, scene->listener.now.position, fade, false);
    if (changed & (SCENE_DOPPLER | SCENE_SPEED_OF_SOUND | SCENE_METERS_PER_UNIT))
        ramp_aim(&scene->doppler, doppler_factor(now), mixer_fade_frames(scene->mixer, fade, 0));
    mix_bus_set(scene->root,
                &(struct bus_properties){.volume = properties->volume,
                                         .pan = properties->pan,
                                         .pitch = properties->pitch,
                                         .paused = properties->paused},
                (changed & SCENE_VOLUME ? BUS_VOLUME : 0) | (changed & SCENE_PAN ? BUS_PAN : 0) |
                    (changed & SCENE_PITCH ? BUS_PITCH : 0) |
                    (changed & SCENE_PAUSED ? BUS_PAUSED : 0),
                fade, offset);
}

void mix_scene_remove_freed_buses(struct mix_scene *scene) {
    if (!scene->has_freed_buses) return;
    scene->has_freed_buses = false;
    mix_buses_vacate_freed(scene);
    mix_voices_leave_freed_buses(scene);
    if (scene->acoustics) mix_acoustics_leave_gone_buses(scene->acoustics);
    mix_buses_retire_gone(scene);
}

static void prepare_listener(struct mix_scene *scene) {
    struct mixer *mixer = scene->mixer;
    struct spatial_listener *spatial = &scene->spatial_listener;
    /* With nothing to hear there is nothing to glide, and the next attack comes from the right
     * direction. */
    if (!scene->root->sounding) scene->listener.remaining = MIN(scene->listener.remaining, 1);
    mix_listener_rest_if_stale(&scene->listener, mixer->time, (float)mixer->quick_frames);
    mix_listener_advance(&scene->listener, mixer->frames);
    mix_listener_describe(&scene->listener, &scene->properties, &mixer->head, spatial);
    spatial->doppler = ramp_advance(&scene->doppler, mixer->frames);
    spatial->rear_octaves = ramp_advance(&scene->rear_octaves, mixer->frames);
    spatial->height_octaves = ramp_advance(&scene->height_octaves, mixer->frames);

    binaural_begin_block(scene->binaural, mixer->frames);
    ramp_aim(&scene->centring, binaural_get_mode(scene->binaural) == BINAURAL_CENTRE ? 1 : 0,
             scene->root->sounding ? mixer->quick_frames : 0);
    scene->centring_from = (float)scene->centring.value;
    ramp_advance(&scene->centring, mixer->frames);
    scene->was_plain_stereo = scene->plain_stereo;
    scene->plain_stereo = mixer->options.layout == LAYOUT_STEREO &&
                          binaural_is_plain_pan(scene->binaural) && scene->centring_from == 0;
    spatial->frames = (float)mixer->frames;
    spatial->follow = MIN(spatial->frames / GAIN_GLIDE_FRAMES, 1);
    spatial->detailed = !scene->plain_stereo || scene->acoustics || spatial->follow < 1 ||
                        spatial->rear_octaves != 0 || spatial->height_octaves != 0;
    if (scene->acoustics)
        mix_acoustics_begin(scene->acoustics,
                            &(struct acoustics_axes){spatial->right, spatial->up, spatial->back},
                            mixer->frames);
}

static void review_voices(struct mix_scene *scene) {
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, pack->used) {
            struct mix_voice *voice = &pack->voices[lane];
            if (scene->quality_changed || (pack->steady >> lane & 1 && mix_voice_has_speed(voice)))
                mix_voice_wake(voice);
            if (mix_voice_gates_are_stale(voice)) mix_voice_regate_at(voice, scene->regate_at);
        }
    }
    scene->regate_at = UINT64_MAX;
    scene->quality_changed = scene->speed_changed = false;
}

static void play_voices(struct mix_scene *scene) {
    scene->audible = 0;
    packs_play_slice(scene);
    /* These start within the slice, and may end in it and release others. */
    while (!list_is_empty(&scene->released) || !list_is_empty(&scene->syncing)) {
        struct link *next =
            (list_is_empty(&scene->released) ? scene->syncing : scene->released).next;
        struct mix_voice *voice = CONTAINER_OF(next, struct mix_voice, following);
        list_remove(&voice->following);
        voice->has_leader = queue_holds_back(voice);
        mix_voice_show(voice);
        pack_play_released(voice);
    }
    voice_buffers_flush(scene->mixer);
}

static bool is_silent(const struct mix_scene *scene) {
    return !scene->limiter || limiter_is_idle(scene->limiter);
}

void mix_scene_begin_block(struct mix_scene *scene) {
    struct shed_quota *quota = &scene->quota;
    quota->skips_block =
        quota->suspended && !quota->muting.frames && ++quota->blocks % SUSPENDED_STRIDE;
}

static void mute_for_suspension(struct mix_scene *scene) {
    const struct mixer *mixer = scene->mixer;
    struct gain_span muting = ramp_span(&scene->quota.muting, mixer->frames);
    for (int i = 0; i < mixer->channels; i++) {
        float *row = scene->root->rows[i];
        struct blend_target muted = blend_line(row, 1 - muting.from, 1 - muting.to, mixer->frames);
        mixer->blend->scale(row, mixer->frames, &muted);
    }
}

static void mix_slice(struct mix_scene *scene) {
    struct mixer *mixer = scene->mixer;
    struct mix_bus *root = scene->root;
    bool faded = root->gains[BUS_GAIN_TRANSITION].ramp.value == 0;
    schedule_run(&scene->schedule, mixer->time + mixer->frames - 1);
    mix_emitters_prepare(scene);
    prepare_listener(scene);
    if (mix_snapshots_advance(scene) || scene->properties.zones.count)
        steer_reverb(scene, scene->spatial_listener.position, 0, true);
    mix_buses_prepare(scene);
    mix_scene_remove_freed_buses(scene);
    mix_bus_pass_down(root);
    if (scene->regate_at != UINT64_MAX || scene->quality_changed || scene->speed_changed)
        review_voices(scene);
    cohorts_prepare(scene);
    mix_scene_charge(scene, COST_REST);
    play_voices(scene);
    if (scene->acoustics) mix_acoustics_end(scene->acoustics);
    mix_scene_charge(scene, COST_VOICES);

    bool was_silent = !root->sounding && is_silent(scene);
    bool sounds = mix_bus_mix(root) || !is_silent(scene);
    if (sounds && scene->limiter) limiter_process(scene->limiter, root->outputs, mixer->frames);
    ducking_apply_to_scene(scene, was_silent);
    if (ramp_ceiling(&scene->quota.muting) > 0) mute_for_suspension(scene);
    if (scene->limiter) SHOW(scene->shown_limiting, sounds ? 1 - limiter_gain(scene->limiter) : 0);
    output_captures_write(mixer, scene->captures, root->outputs);
    if (sounds) {
        for (int i = 0; i < mixer->channels; i++)
            mixer->blend->add(root->rows[i], mixer->frames,
                              &(struct blend_target){.out = mixer->sum[i], .gain = 1}, 1);
        mix_bus_clear(root);
    }
    scene->silent_frames = faded || !root->sounding ? scene->silent_frames + mixer->frames : 0;
    if (scene->ending && scene->silent_frames >= LIMITER_LOOKAHEAD) mix_scene_retire(scene);
}

void mix_scene_mix(struct mix_scene *scene) {
    if (scene->quota.skips_block)
        output_captures_write(scene->mixer, scene->captures, scene->root->outputs);
    else
        mix_slice(scene);
    mix_scene_charge(scene, COST_REST);
}

static void stop_voices(struct mix_scene *scene, bool abruptly) {
    uint64_t now = scene->mixer->time;
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, pack->used) {
            struct mix_voice *voice = &pack->voices[lane];
            mix_voice_wake(voice);
            if (abruptly) voice->audible = false;
            if (mix_voice_is_live(voice))
                mix_voice_stop(voice, END_STOPPED, 0, now);
            else if (abruptly)
                mix_voice_retire(voice);
        }
    }
}

void mix_scene_end(struct mix_scene *scene) {
    scene->ending = true;
    schedule_cancel(&scene->schedule);
    if (scene->quota.muting.value == 1 || (!scene->root->sounding && is_silent(scene))) {
        mix_scene_retire(scene);
        return;
    }
    stop_voices(scene, false);
    mix_bus_move_gain(scene->root, BUS_GAIN_TRANSITION, 0,
                      mixer_fade_frames(scene->mixer, ENDING_SECONDS, 0), 0);
}

void mix_scene_retire(struct mix_scene *scene) {
    schedule_cancel(&scene->schedule);
    stop_voices(scene, true);
    LIST_EACH(link, &scene->emitters) {
        mix_emitter_retire(CONTAINER_OF(link, struct mix_emitter, in_scene));
    }
    LIST_EACH(link, &scene->buses) mix_bus_retire(CONTAINER_OF(link, struct mix_bus, in_scene));
    insert_rack_empty(&scene->root->rack, &scene->mixer->mailbox);
    output_captures_prune(&scene->captures, true);
    list_remove(&scene->link);
    mailbox_return(&scene->mixer->mailbox, &scene->free_message);
}
