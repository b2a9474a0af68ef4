#include "mix/voices/voice_play.h"

#include "dsp/stream.h"
#include "mix/acoustics/acoustics.h"
#include "mix/hearing/binaural.h"
#include "mix/voices/cohort.h"
#include "mix/voices/feed_pacing.h"
#include "mix/voices/glides.h"
#include "mix/voices/paths.h"
#include "mix/voices/playing.h"
#include "mix/voices/progress.h"
#include "mix/voices/quantized.h"
#include "mix/voices/spread.h"
#include "mix/voices/steady_fade.h"
#include "mix/voices/sync.h"

static bool same_route(struct route a, struct route b) {
    return a.bus == b.bus && a.positional == b.positional;
}

static void begin_route_fade(struct mix_voice *voice) {
    if (voice->route_fade < 1 || same_route(voice->route, voice->wanted_route)) return;
    voice->old_route = voice->route;
    voice->route = voice->wanted_route;
    voice->route_fade = 0;
    if (voice->route.positional && !voice->old_route.positional) voice->acoustics_gain = -1;
}

/* Whether what the voice has already played is still on its way out. */
static bool is_ringing(struct mix_voice *voice) {
    const struct voice_extras *extras = mix_voice_extras(voice);
    if (extras && mix_voice_level(voice) > 0 && !mix_voice_is_live(voice) &&
        (extras->edges.flowing || extras->edges.release.frames)) {
        voice->quiet_frames = 0;
        return true;
    }
    int tail = 0;
    if (mix_voice_level(voice) > 0)
        for (int i = 0; i < VOICE_FILTERS; i++)
            tail += filter_tail_frames(&voice->filters[i], mix_voice_filter_states(voice, i));
    if (extras && mix_voice_level(voice) > 0)
        tail += highpass_tail_frames(&extras->highpass, extras->highpass_states) +
                paths_tail_frames(voice);
    if (voice->route.positional && voice->acoustics && acoustics_voice_is_ringing(voice->acoustics))
        return true;
    if (voice->route.positional || voice->reader.source.is_field)
        tail += binaural_tail_frames(voice->pack->scene->binaural);
    return voice->quiet_frames < tail;
}

static void fall_silent(struct mix_voice *voice) {
    voice->audible = false;
    voice->quiet_frames = 0;
    voice->route = voice->wanted_route;
    voice->route_fade = 1;
    ramp_advance(&voice->reverb_send, UINT32_MAX);
    ramp_advance(&voice->flat_gain, UINT32_MAX);
    if (!mix_voice_is_live(voice)) mix_voice_retire(voice);
}

static bool has_pending_work(const struct mix_voice *voice) {
    return voice->phase != VOICE_RUNNING || voice->regate_at != UINT64_MAX ||
           voice->schedule.first || voice->has_quantized || voice->halting || voice->gate.frames ||
           voice->quiet_frames || !reader_is_steady(&voice->reader);
}

static bool filters_lag(const struct mix_voice *voice) {
    for (int i = 0; voice->audible && i < VOICE_FILTERS; i++)
        if (voice->filters[i].goal != voice->filters[i].asked) return true;
    return false;
}

static bool is_fading(const struct mix_voice *voice) {
    return voice->volume.frames || voice->fade_in.frames || voice->fade_out.frames;
}

static bool is_changing(const struct mix_voice *voice) {
    return (is_fading(voice) && !steady_fade_is_possible(voice)) || voice->transport.frames ||
           voice->pan.frames || voice->pitch.frames || voice->reverb_send.frames ||
           voice->flat_gain.frames || voice->route_fade < 1 || voice->gliding ||
           paths_outreach(voice) || filters_lag(voice) ||
           !same_route(voice->route, voice->wanted_route);
}

static void choose_state(struct mix_voice *voice) {
    struct pack *pack = voice->pack;
    bool resting = voice->transport.target == 0 && !voice->audible;
    bool parked = resting && !has_pending_work(voice) && !voice->stop_ignores_pause;
    bool steady = voice->transport.target > 0 && !has_pending_work(voice) && !is_changing(voice) &&
                  !mix_voice_has_speed(voice) && !mix_voice_progress(voice);
    lane_mark(&pack->steady, voice->lane, steady);
    lane_mark(&pack->fading, voice->lane, steady && is_fading(voice));
    lane_mark(&pack->busy, voice->lane, !steady && !parked);
    if (resting || voice->phase == VOICE_WAITING) lane_mark(&pack->masks.fresh, voice->lane, true);
    if (steady) lane_mark(&pack->positional, voice->lane, voice->route.positional);
    voice->level = mix_voice_level(voice);
    voice->simple = voice->route.positional && voice->reader.source.channels == 1 &&
                    !voice->acoustics && !mix_voice_is_spread(voice);
    SHOW(voice->shown.loudness, mix_voice_loudness(voice));
    mix_voice_show(voice);
}

/* Parks a waiting voice until a slice before the one in which something happens to it. */
static void sleep_until(struct mix_voice *voice, uint64_t time, const struct mixer *mixer) {
    struct pack *pack = voice->pack;
    uint64_t margin = 2 * (uint64_t)mixer->frames;
    if (time <= mixer->time + 2 * margin) return;
    lane_mark(&pack->busy, voice->lane, false);
    lane_mark(&pack->sleeping, voice->lane, true);
    pack->wake_at = MIN(pack->wake_at, time - margin);
}

/* Passes a slice in which a waiting voice has nothing to do, if this is one. */
static bool skip_idle_slice(struct mix_voice *voice, const struct mixer *mixer) {
    if (voice->phase != VOICE_WAITING) return false;
    if (voice->counted_until) voice->delay -= MIN(voice->delay, mixer->time - voice->counted_until);
    voice->counted_until = 0;
    uint64_t end = mixer->time + mixer->frames, scheduled = schedule_next(&voice->schedule);
    if (voice->regate_at != UINT64_MAX || voice->reader.source.stream || scheduled < end ||
        voice->has_quantized)
        return false;
    uint64_t starts = voice->suspended || voice->has_leader ? UINT64_MAX : voice->start_at;
    if (starts < end) {
        if (starts > mixer->time || voice->awaits_beat || voice->delay < (uint64_t)mixer->frames)
            return false;
        voice->delay -= mixer->frames;
        voice->counted_until = end;
        starts = end + voice->delay;
    }
    lane_mark(&voice->pack->masks.fresh, voice->lane, true);
    sleep_until(voice, MIN(starts, scheduled), mixer);
    return true;
}

static void prepare_live(struct mix_voice *voice) {
    struct reader *reader = &voice->reader;
    bool moving = voice->phase == VOICE_RUNNING && voice->transport.target > 0;
    if (voice->gliding && moving) glides_advance(voice);
    if (!reader_is_steady(reader)) reader_refresh(reader);
    if (voice->awaits_sync && reader->source.stream) sync_trail(voice);
    if (reader->source.stream && stream_is_feed(reader->source.stream)) feed_pacing_prepare(voice);
}

/* The sound of an ended voice that is still on its way follows the pauses of its bus. That of a
 * voice that was stopped in a pause is dropped. Returns true while there is nothing to mix. */
static bool hold_ended(struct playing *playing) {
    struct mix_voice *voice = playing->voice;
    if (!voice->acoustics || !voice->route.positional) return false;
    const struct mix_bus *bus = voice->wanted_route.bus;
    bool is_dropped = voice->suspended || voice->end_time <= bus->dropped_at;
    playing_hold_acoustics(playing, is_dropped || bus->suspended);
    return !is_dropped && acoustics_voice_holds_sound(voice->acoustics) && !is_ringing(voice);
}

static void follow_stream(struct mix_voice *voice) {
    const struct reader *reader = &voice->reader;
    const struct voice_extras *extras = mix_voice_extras(voice);
    /* A file that started on a boundary or in sync has no cohort before that. */
    if (voice->phase == VOICE_RUNNING && !extras->cohort.voice &&
        !stream_is_feed(reader->source.stream))
        cohort_join(voice);
    struct playhead earliest = voice->halting ? voice->halt_playhead : reader->job.playhead;
    const struct stretch *stretch = mix_voice_stretch(voice);
    if (stretch) earliest = stretch_earliest(stretch, reader, earliest);
    reader_report(reader, &earliest,
                  voice->has_quantized ? extras->quantized.next_seek : STREAM_NO_SEEK);
}

void mix_voice_play_slice(struct mix_voice *voice) {
    struct mixer *mixer = voice->pack->scene->mixer;
    if (voice->has_quantized) quantized_release(voice);
    if (skip_idle_slice(voice, mixer)) return;
    struct playing playing = {.voice = voice, .mixer = mixer};
    if (!mix_voice_is_live(voice) && hold_ended(&playing)) return;
    if (voice->audible && !playing.buffer) {
        bool going = voice->phase == VOICE_RUNNING && voice->transport.value > 0 &&
                     (!voice->quiet_frames || mix_voice_loudness(voice) >= AUDIBLE_GAIN);
        if (going || is_ringing(voice))
            playing_open_buffer(&playing);
        else
            fall_silent(voice);
        begin_route_fade(voice);
    }
    if (mix_voice_is_live(voice)) {
        prepare_live(voice);
        playing_run(&playing);
    }
    if (playing.buffer) {
        playing_finish_envelope(&playing);
        voice->quiet_frames = playing.loud ? 0 : voice->quiet_frames + mixer->frames;
        voice->pack->scene->audible += playing.loud;
        voice_buffer_submit(mixer, playing.buffer);
    }
    if (!mix_voice_is_live(voice)) return;
    if (voice->reader.source.stream) follow_stream(voice);
    choose_state(voice);
}
