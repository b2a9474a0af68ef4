#include "mix/voices/voice.h"

#include <string.h>

#include "mix/scene.h"
#include "mix/schedule.h"
#include "mix/voices/emitter.h"

/* Clears a lane of its last tenant, but for what the control thread may be reading. */
static void clear(struct mix_voice *voice) {
    const size_t first = offsetof(struct mix_voice, speed);
    memset((char *)voice + first, 0, offsetof(struct mix_voice, end_notice) - first);
    voice->phase = VOICE_WAITING;
    voice->audible = voice->filtered = voice->held = false;
    voice->route = (struct route){0};
    voice->pace = PACE_AT_REST;
    voice->fade_in = voice->fade_out = voice->gate = voice->transport = ramp_at(1);
    voice->handover = 1;
    for (int i = 0; i < VOICE_FILTERS; i++) voice->filters[i].goal = LOWPASS_OPEN;
    list_init(&voice->followers);
    list_init(&voice->following);
    list_init(&voice->on_emitter);
}

void mix_voice_begin(struct mix_voice *voice, const struct voice_properties *properties,
                     const struct voice_start *start) {
    struct mix_scene *scene = voice->pack->scene;
    struct mixer *mixer = scene->mixer;
    clear(voice);
    lane_mark(&voice->pack->used, voice->lane, true);
    voice->owner = start->owner;
    voice->start_at = start->at;
    voice->delay = (uint64_t)fmin(start->delay * mixer->options.rate + 0.5, 0x1p62);
    if (start->after && mix_voice_is_live(start->after)) {
        voice->has_leader = true;
        list_append(&start->after->followers, &voice->following);
    }
    if (start->fade_in > 0) {
        voice->fade_in = ramp_at(0);
        ramp_start(&voice->fade_in, 1, mixer_fade_frames(mixer, start->fade_in, mixer->cut_frames));
    }
    reader_init(&voice->reader, start->offset);
    mix_voice_set(voice, properties, VOICE_ALL, 0);
    mix_voice_regate_at(voice, mixer->time);
}

void mix_voice_give_source(struct mix_voice *voice, const struct voice_source *source) {
    reader_give_source(&voice->reader, source);
    reader_try_seek(&voice->reader, 0);
    mix_voice_show(voice);
}

void mix_voice_seek(struct mix_voice *voice, double seconds) {
    voice->reader.seek = seconds;
    if (!voice->halting && (!voice->audible || voice->transport.value == 0))
        reader_try_seek(&voice->reader, 0);
    mix_voice_show(voice);
}

/* Whether anything but a pause keeps it from starting at that frame. */
static bool is_blocked(const struct mix_voice *voice, uint64_t time) {
    return voice->phase == VOICE_WAITING && (voice->has_leader || voice->start_at > time ||
                                             voice->delay || !voice->reader.source.channels);
}

void mix_voice_stop(struct mix_voice *voice, enum end_reason reason, float fade, uint64_t time) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    bool silent = !voice->audible || voice->transport.value == 0;
    if (fade > 0 ? is_blocked(voice, time) : silent) {
        mix_voice_finish(voice, reason, time);
        return;
    }
    voice->stop_ignores_pause |= fade <= 0;
    uint32_t frames = mixer_fade_frames(mixer, fade, mixer->cut_frames);
    if (voice->stopping && frames >= voice->fade_out.frames) return;
    voice->stopping = true;
    voice->end_reason = reason;
    voice->fade_out.target = 0;
    voice->fade_out.frames = frames;
}

void mix_voice_finish(struct mix_voice *voice, enum end_reason reason, uint64_t time) {
    struct mix_scene *scene = voice->pack->scene;
    voice->phase = VOICE_ENDED;
    voice->follows_transforms = false;
    voice->end_reason = reason;
    voice->end_time = time;
    if (voice->solo && !--scene->solos) mix_scene_regate(scene, 0);
    scene->quota.shed -= voice->shed;
    voice->shed = false;
    schedule_cancel(&voice->schedule);
    list_remove(&voice->following);
    list_remove(&voice->on_emitter);
    voice->emitter = NULL;
    LIST_EACH(link, &voice->followers) {
        struct mix_voice *follower = CONTAINER_OF(link, struct mix_voice, following);
        follower->start_at = MAX(follower->start_at, time);
        list_remove(link);
        list_append(&scene->released, link);
    }
    mailbox_return(&scene->mixer->mailbox, &voice->end_notice);
    if (!voice->audible) mix_voice_retire(voice);
}

void mix_voice_retire(struct mix_voice *voice) {
    struct pack *pack = voice->pack;
    uint16_t others = ~(1u << voice->lane);
    pack->used &= others, pack->steady &= others, pack->busy &= others, pack->positional &= others;
    pack->masks.curved &= others, pack->masks.coned &= others, pack->masks.boxed &= others;
    mailbox_return(&pack->scene->mixer->mailbox, &voice->retirement);
}

static bool wants_hold(const struct mix_voice *voice) {
    return voice->paused || voice->wanted_route.bus->held;
}

bool mix_voice_is_silenced(const struct mix_voice *voice) {
    bool left_out = voice->pack->scene->solos && !voice->solo && !voice->wanted_route.bus->soloed;
    return voice->muted || left_out;
}

static float wanted_gate(const struct mix_voice *voice) {
    return voice->shed || mix_voice_is_silenced(voice) ? 0 : 1;
}

bool mix_voice_gates_are_stale(const struct mix_voice *voice) {
    return voice->held != wants_hold(voice) || voice->gate.target != wanted_gate(voice);
}

void mix_voice_regate(struct mix_voice *voice) {
    voice->regate_at = UINT64_MAX;
    voice->held = wants_hold(voice);
    ramp_aim(&voice->gate, wanted_gate(voice),
             voice->audible ? voice->pack->scene->mixer->quick_frames : 0);
}

void mix_voice_regate_at(struct mix_voice *voice, uint64_t time) {
    if (!mix_voice_is_live(voice)) return;
    voice->regate_at = MIN(voice->regate_at, time);
    mix_voice_wake(voice);
}

void mix_voice_show(struct mix_voice *voice) {
    const struct reader *reader = &voice->reader;
    SHOW(voice->shown.frame,
         reader_frame(reader, voice->halting ? &voice->halt_playhead : &reader->job.playhead));
    SHOW(voice->shown.volume, (float)(voice->volume.value * voice->fade_in.value *
                                      voice->fade_out.value * voice->gate.value));
    SHOW(voice->control.shown_flags,
         (voice->phase != VOICE_WAITING ? SHOWN_STARTED : 0) | (voice->shed ? SHOWN_SHED : 0) |
             (voice->audible && !voice->quiet_frames && voice->transport.value > 0 ? SHOWN_AUDIBLE
                                                                                   : 0));
}
