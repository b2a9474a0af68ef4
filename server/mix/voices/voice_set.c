#include "mix/voices/voice_set.h"

#include <string.h>

#include "mix/voices/emitter.h"
#include "mix/voices/glides.h"
#include "mix/voices/muffling.h"
#include "mix/voices/route.h"

static void set_route_and_pose(struct mix_voice *voice, const struct voice_properties *properties,
                               property_mask changed) {
    struct mix_scene *scene = voice->pack->scene;
    struct route route = voice->wanted_route;
    if (changed & VOICE_BUS) {
        struct mix_bus *bus = properties->bus ? properties->bus : scene->root;
        if (!bus->freed) route.bus = bus;
    }
    if (changed & VOICE_EMITTER) {
        mix_emitter_attach_voice(properties->emitter, voice);
        if (!properties->emitter) changed |= VOICE_POSITION | VOICE_VELOCITY | VOICE_DIRECTION;
        route.positional = true;
    }
    property_mask moved = changed & (VOICE_POSITION | VOICE_VELOCITY | VOICE_DIRECTION);
    if (moved && !voice->emitter && !(changed & VOICE_EMITTER && properties->emitter)) {
        if (changed & VOICE_POSITION) route.positional = properties->positional;
        /* A voice that loses its position fades out from where it was. */
        if (!route.positional) moved &= ~VOICE_POSITION;
        lanes_aim(&voice->pack->lanes, voice->lane, &properties->pose, moved | POSE_JUMP, 0);
    }
    mix_voice_set_route(voice, route);
}

static void set_ramps(struct mix_voice *voice, const struct voice_properties *properties,
                      property_mask changed, float fade) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    uint32_t quick = mix_voice_quick_frames(voice);
    uint32_t frames = fade > 0 ? mixer_fade_frames(mixer, fade, mixer->cut_frames) : quick;
    if (changed & VOICE_VOLUME) ramp_start(&voice->volume, properties->volume, frames);
    if (changed & VOICE_PAN) ramp_start(&voice->pan, properties->pan, frames);
    /* A jump in pitch makes no step. */
    if (changed & VOICE_PITCH) ramp_start(&voice->pitch, properties->pitch, fade > 0 ? frames : 0);
    voice->pack->scene->has_speed |= changed & VOICE_SPEED && properties->speed != 1;
    struct stretch *stretch = mix_voice_stretch(voice);
    if (stretch && changed & VOICE_SPEED)
        ramp_start(&stretch->own_speed, properties->speed, fade > 0 ? frames : 0);
    glides_set(voice, properties, changed, fade > 0 ? frames : 0);
}

static void set_loop(struct reader *reader, const struct voice_properties *properties,
                     property_mask changed) {
    if (changed & VOICE_LOOP) reader->looping = properties->loop;
    if (changed & VOICE_LOOP_START) reader->loop_start = properties->loop_start;
    if (changed & VOICE_LOOP_END) reader->loop_end = properties->loop_end;
    if (changed & (VOICE_LOOP | VOICE_LOOP_START | VOICE_LOOP_END)) reader_refresh(reader);
}

static void set_gates(struct mix_voice *voice, const struct voice_properties *properties,
                      property_mask changed) {
    struct mix_scene *scene = voice->pack->scene;
    if (changed & VOICE_PAUSED) voice->paused = properties->paused;
    if (changed & VOICE_MUTED) voice->muted = properties->muted;
    if (changed & VOICE_SOLO && voice->solo != properties->solo) {
        voice->solo = properties->solo;
        scene->solos += voice->solo ? 1 : -1;
        mix_scene_regate(scene, 0);
    }
    if (changed & (VOICE_PAUSED | VOICE_MUTED | VOICE_SOLO | VOICE_BUS))
        mix_voice_regate_at(voice, scene->mixer->time);
}

void mix_voice_set(struct mix_voice *voice, const struct voice_properties *properties,
                   property_mask changed, float fade) {
    set_route_and_pose(voice, properties, changed);
    set_ramps(voice, properties, changed, fade);
    set_loop(&voice->reader, properties, changed);
    set_gates(voice, properties, changed);
    if (changed & VOICE_PRIORITY) voice->priority = properties->priority;
    if (changed & VOICE_EMITTER) mix_voice_refresh_occlusion(voice);
    mix_voice_show(voice);
}

/* Clears what the slot's last voice left, except what the control thread may be reading. */
static void clear(struct mix_voice *voice) {
    const size_t first = offsetof(struct mix_voice, speed);
    memset((char *)voice + first, 0, offsetof(struct mix_voice, end_notice) - first);
    voice->phase = VOICE_WAITING;
    voice->audible = voice->filtered = voice->suspended = false;
    voice->route = (struct route){0};
    voice->pace = PACE_AT_REST;
    voice->fade_in = voice->fade_out = voice->gate = voice->transport = ramp_at(1);
    voice->route_fade = 1;
    for (int i = 0; i < VOICE_FILTERS; i++) voice->filters[i].goal = LOWPASS_OPEN;
    if (mix_voice_stretch(voice)) *mix_voice_stretch(voice) = STRETCH_UNUSED;
    list_init(&voice->followers);
    list_init(&voice->following);
    list_init(&voice->on_emitter);
}

void mix_voice_begin(struct mix_voice *voice, const struct voice_properties *properties,
                     const struct voice_start *start, bool has_extras) {
    struct mix_scene *scene = voice->pack->scene;
    struct mixer *mixer = scene->mixer;
    clear(voice);
    voice->has_extras = has_extras;
    lane_mark(&voice->pack->used, voice->lane, true);
    voice->owner = start->owner;
    voice->start_at = start->at;
    voice->delay = (uint64_t)fmin(start->delay * mixer->options.rate + 0.5, 0x1p62);
    struct mix_voice *leader =
        start->after && mix_voice_is_live(start->after) ? start->after : start->or_after;
    if (leader && mix_voice_is_live(leader)) {
        voice->has_leader = true;
        list_append(&leader->followers, &voice->following);
    }
    if (start->fade_in > 0) {
        voice->fade_in = ramp_at(0);
        ramp_start(&voice->fade_in, 1, mixer_fade_frames(mixer, start->fade_in, mixer->cut_frames));
    }
    reader_init(&voice->reader, start->offset);
    mix_voice_set(voice, properties, VOICE_ALL, 0);
    mix_voice_regate_at(voice, mixer->time);
}
