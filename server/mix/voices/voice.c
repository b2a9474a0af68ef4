#include "mix/voices/voice.h"
#include "mix/voices/quantized.h"
#include "mix/voices/queue.h"
#include "mix/voices/sync.h"

void mix_voice_give_source(struct mix_voice *voice, const struct voice_source *source) {
    reader_give_source(&voice->reader, source);
    reader_try_seek(&voice->reader, 0);
    mix_voice_show(voice);
}

void mix_voice_seek(struct mix_voice *voice, double seconds) {
    voice->reader.seek = seconds;
    bool stands_still = voice->phase == VOICE_WAITING || voice->transport.value == 0;
    /* A stream that is running unheard keeps step with its cohort, as if it were heard. */
    if (!voice->halting && (stands_still || (!voice->audible && !voice->reader.source.stream)))
        reader_try_seek(&voice->reader, 0);
    mix_voice_show(voice);
}

/* Whether anything but a pause keeps the voice from starting at that frame. */
static bool is_blocked(const struct mix_voice *voice, uint64_t time) {
    return voice->phase == VOICE_WAITING &&
           (voice->has_leader || voice->awaits_beat || voice->awaits_sync ||
            voice->start_at > time || voice->delay || !voice->reader.source.channels);
}

/* Unlike `suspended`, this takes in the pauses that have been set since the last slice. */
static bool is_paused(const struct mix_voice *voice) {
    return voice->paused || mix_bus_is_paused(voice->wanted_route.bus);
}

/* Ends a ramp to 1, and leaves what it had yet to add in `fade_in`. */
static void halt_opening(struct mix_voice *voice, struct ramp *ramp) {
    if (ramp->target <= ramp->value) return;
    voice->fade_in = ramp_at((float)(voice->fade_in.value * ramp->value));
    *ramp = ramp_at(1);
}

static void halt_rising(struct mix_voice *voice) {
    ramp_halt_if_rising(&voice->volume);
    ramp_halt_if_rising(&voice->fade_in);
    halt_opening(voice, &voice->gate);
    halt_opening(voice, &voice->transport);
}

void mix_voice_stop(struct mix_voice *voice, enum end_reason reason, float fade, uint64_t time) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    bool silent = !voice->audible || voice->transport.value == 0;
    if (is_paused(voice)) fade = 0;
    if (fade > 0 ? is_blocked(voice, time) : silent) {
        mix_voice_finish(voice, reason, time);
        return;
    }
    halt_rising(voice);
    voice->stop_ignores_pause |= fade <= 0;
    uint32_t frames = mixer_fade_frames(mixer, fade, mixer->cut_frames);
    if (voice->stopping && frames >= voice->fade_out.frames) return;
    voice->stopping = true;
    voice->end_reason = reason;
    voice->fade_out.target = 0;
    voice->fade_out.frames = frames;
}

/* A voice that ends while it waits for another leaves its followers in its place in the chain. */
static void release_followers(struct mix_voice *voice, uint64_t time) {
    struct mix_scene *scene = voice->pack->scene;
    struct link *place = voice->has_leader ? &voice->following : &scene->released;
    struct mix_voice *ahead = list_is_empty(&voice->following) ? queue_voice_ahead(voice) : NULL;
    if (ahead) place = &ahead->followers;
    /* The leader may have ended later in this slice. */
    if (voice->has_leader && voice->start_at < scene->mixer->time + scene->mixer->frames)
        time = MAX(time, voice->start_at);
    LIST_EACH(link, &voice->followers) {
        struct mix_voice *follower = CONTAINER_OF(link, struct mix_voice, following);
        follower->start_at = MAX(follower->start_at, time);
        list_remove(link);
        list_append(place, link);
    }
    list_remove(&voice->following);
}

void mix_voice_finish(struct mix_voice *voice, enum end_reason reason, uint64_t time) {
    struct mix_scene *scene = voice->pack->scene;
    if (voice->has_extras) sync_leave(voice, time), quantized_cancel(voice);
    voice->phase = VOICE_ENDED;
    voice->follows_transforms = false;
    voice->end_reason = reason;
    voice->end_time = time;
    if (voice->solo && !--scene->solos) mix_scene_regate(scene, 0);
    scene->quota.shed -= voice->shed;
    voice->shed = false;
    schedule_cancel(&voice->schedule);
    release_followers(voice, time);
    queue_leave(voice, time);
    list_remove(&voice->on_emitter);
    voice->emitter = NULL;
    if (voice->has_extras) list_remove(&voice->control.extras->cohort.link);
    mailbox_return(&scene->mixer->mailbox, &voice->end_notice);
    if (!voice->audible) mix_voice_retire(voice);
}

void mix_voice_retire(struct mix_voice *voice) {
    struct pack *pack = voice->pack;
    uint16_t others = ~(1u << voice->lane);
    pack->used &= others, pack->steady &= others, pack->busy &= others, pack->positional &= others;
    pack->sleeping &= others;
    pack->masks.curved &= others, pack->masks.coned &= others, pack->masks.boxed &= others;
    pack->masks.bounded &= others;
    mailbox_return(&pack->scene->mixer->mailbox, &voice->retirement);
}

static bool wants_suspension(const struct mix_voice *voice) {
    return voice->paused || voice->wanted_route.bus->suspended;
}

bool mix_voice_is_silenced(const struct mix_voice *voice) {
    bool left_out = voice->pack->scene->solos && !voice->solo && !voice->wanted_route.bus->soloed;
    return voice->muted || left_out;
}

static float wanted_gate(const struct mix_voice *voice) {
    return voice->shed || mix_voice_is_silenced(voice) ? 0 : 1;
}

bool mix_voice_gates_are_stale(const struct mix_voice *voice) {
    return voice->suspended != wants_suspension(voice) || voice->gate.target != wanted_gate(voice);
}

void mix_voice_regate(struct mix_voice *voice) {
    voice->regate_at = UINT64_MAX;
    voice->suspended = wants_suspension(voice);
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
             (voice->awaits_beat ? SHOWN_AWAITS_BEAT : 0) |
             (voice->has_leader ? SHOWN_HAS_LEADER : 0) |
             (voice->audible && !voice->quiet_frames && voice->transport.value > 0 ? SHOWN_AUDIBLE
                                                                                   : 0));
}
