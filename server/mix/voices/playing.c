#include "mix/voices/playing.h"

#include <string.h>

#include "dsp/power_fade.h"
#include "dsp/stream.h"
#include "mix/acoustics/acoustics.h"
#include "mix/voices/feed_pacing.h"
#include "mix/voices/paths.h"
#include "mix/voices/progress.h"
#include "mix/voices/quantized.h"
#include "mix/voices/shed.h"
#include "mix/voices/stream_edges.h"
#include "mix/voices/sync.h"

/* A pitch fade moves in steps of this many frames. */
enum { PITCH_STEP_FRAMES = 32 };

float mix_voice_level(const struct mix_voice *voice) {
    return (float)(voice->volume.value * voice->fade_in.value * voice->fade_out.value *
                   voice->gate.value * voice->transport.value);
}

static float spatial_gain_of(const struct mix_voice *voice) {
    const struct spatial_gain *gain = &voice->pack->lanes.gain;
    float spatial = mix_voice_reach(voice, voice->pack, voice->lane,
                                    MAX(gain->from[voice->lane], gain->to[voice->lane]));
    float flat = ramp_ceiling(&voice->flat_gain);
    if (voice->route_fade < 1 || paths_outreach(voice)) return MAX(spatial, flat);
    return voice->route.positional ? spatial : flat;
}

float mix_voice_loudness(const struct mix_voice *voice) {
    float bus_gain = voice->route.bus->max_gain;
    if (voice->route_fade < 1) bus_gain = MAX(bus_gain, voice->old_route.bus->max_gain);
    return ramp_ceiling(&voice->volume) * (float)voice->fade_out.value *
           ramp_ceiling(&voice->gate) * spatial_gain_of(voice) * bus_gain;
}

static void set_step(struct mix_voice *voice, const struct mixer *mixer, double pitch) {
    struct resample_job *job = &voice->reader.job;
    voice->speed = pitch * voice->reader.source.rate / mixer->options.rate;
    float doppler = voice->route.positional ? voice->pack->lanes.doppler[voice->lane] : 1;
    job->step = step_from_ratio(voice->speed * voice->wanted_route.bus->pitch * doppler *
                                feed_pacing_speed(voice));
    struct stretch *stretch = mix_voice_stretch(voice);
    if (stretch) stretch_scale_step(stretch, &voice->reader, voice->wanted_route.bus->speed);
    job->quality = voice->pack->scene->properties.quality == SCENE_QUALITY_FAST
                       ? RESAMPLE_FAST
                       : resample_high_for(voice->reader.source.rate);
}

static void advance_ramp(struct playing *playing, struct ramp *ramp, uint32_t power_length,
                         int frames, bool suspended) {
    struct ramp still = ramp_at((float)ramp->value);
    if (suspended) ramp = &still;
    if (playing->buffer)
        power_fade_apply(ramp, power_length, playing->mixer->blend,
                         playing->buffer->envelope + playing->frame, frames);
    else if (ramp->frames)
        power_fade_advance(ramp, power_length, frames);
}

/* Moves on by a piece. With `suspended`, fades stand still. */
static void advance(struct playing *playing, int frames, bool suspended) {
    struct mix_voice *voice = playing->voice;
    struct power_fades curved =
        voice->has_extras ? mix_voice_extras(voice)->power_fades : (struct power_fades){0};
    advance_ramp(playing, &voice->volume, curved.volume, frames, suspended);
    advance_ramp(playing, &voice->fade_in, curved.fade_in, frames, suspended);
    advance_ramp(playing, &voice->fade_out, curved.fade_out, frames,
                 suspended && !voice->stop_ignores_pause);
    advance_ramp(playing, &voice->gate, 0, frames, false);
    advance_ramp(playing, &voice->transport, 0, frames, false);
    if (!suspended) {
        if (voice->pan.frames && !playing->panned && playing->buffer)
            playing->buffer->pan_waits = playing->frame;
        playing->panned |= voice->pan.frames > 0;
        ramp_advance(&voice->pan, frames);
        ramp_advance(&voice->pitch, frames);
        struct stretch *stretch = mix_voice_stretch(voice);
        if (stretch) ramp_advance(&stretch->own_speed, frames);
    }
    playing->frame += frames;
}

static void ramp_in(struct mix_voice *voice, const struct mixer *mixer) {
    voice->transport = ramp_at(0);
    ramp_start(&voice->transport, 1, mixer->cut_frames);
}

/* Enough for this slice, and to fade out in if the next finds a stream's decoder behind. */
static int frames_needed(const struct mixer *mixer) {
    return mixer->frames + (int)mixer->cut_frames;
}

static int lookahead(const struct mix_voice *voice) {
    const struct stretch *stretch = mix_voice_stretch(voice);
    return stretch ? stretch_lookahead(stretch, &voice->reader) : 0;
}

bool mix_voice_is_ready(struct mix_voice *voice, int frames) {
    if (!voice->reader.source.channels) return false;
    set_step(voice, voice->pack->scene->mixer, voice->pitch.value);
    return reader_is_ready(&voice->reader, frames + lookahead(voice));
}

static bool waits_for_cohort(const struct mix_voice *voice) {
    return voice->has_extras && mix_voice_extras(voice)->cohort.holds_play;
}

static bool is_ready(const struct playing *playing) {
    return mix_voice_is_ready(playing->voice, frames_needed(playing->mixer)) &&
           !waits_for_cohort(playing->voice);
}

/* A change that is due within a second may make the voice heard, so its decoder runs for that. */
void mix_voice_rest_or_wake_decoder(struct mix_voice *voice, const struct mixer *mixer) {
    const struct stream *stream = voice->reader.source.stream;
    if (!stream || stream_is_feed(stream)) return;
    int rate = mixer->options.rate;
    bool is_virtual = !voice->audible && !voice->has_quantized &&
                      mix_voice_loudness(voice) < AUDIBLE_GAIN &&
                      MIN(schedule_next(&voice->schedule), voice->regate_at) > mixer->time + rate;
    bool moving = voice->phase == VOICE_RUNNING && voice->transport.target > 0;
    reader_set_virtual(&voice->reader, is_virtual, moving, rate);
}

static bool try_to_start(struct playing *playing, uint64_t now) {
    struct mix_voice *voice = playing->voice;
    if (!is_ready(playing)) {
        if (!voice->keeps_time || !voice->reader.source.channels) return false;
        reader_skip_until_decoded(&voice->reader, playing->mixer->options.rate);
    }
    voice->phase = VOICE_RUNNING;
    voice->started_at = now;
    lane_mark(&voice->pack->masks.fresh, voice->lane, false);
    shed_newcomer(voice);
    if (mix_voice_progress(voice)) progress_start(mix_voice_progress(voice), now);
    if (voice->reader.job.playhead.frame && !voice->fade_in.frames) ramp_in(voice, playing->mixer);
    return true;
}

static void wait_to_start(struct playing *playing, int frames) {
    struct mix_voice *voice = playing->voice;
    uint64_t now = playing->mixer->time + playing->frame;
    if (voice->suspended || voice->has_leader || waits_for_cohort(voice)) {
        playing->frame += frames;
    } else if (voice->start_at > now) {
        playing->frame += (int)MIN(voice->start_at - now, (uint64_t)frames);
    } else if (voice->awaits_beat) {
        playing->frame += quantized_wait(voice, playing->frame, frames);
    } else if (voice->delay) {
        frames = (int)MIN(voice->delay, (uint64_t)frames);
        voice->delay -= frames;
        playing->frame += frames;
    } else if (voice->awaits_sync) {
        playing->frame += sync_wait(voice, now, frames);
    } else {
        playing->frame += try_to_start(playing, now) ? 0 : frames;
    }
}

void playing_open_buffer(struct playing *playing) {
    struct mix_voice *voice = playing->voice;
    playing->buffer = voice_buffer_open_blank(playing->mixer, voice);
    if (voice->audible) return;
    voice->audible = true;
    voice->acoustics_gain = -1;
    voice->cached_pan = NAN;
    voice->pan_from = (float)voice->pan.value;
    if (voice->has_run &&
        mix_voice_level(voice) * spatial_gain_of(voice) * voice->route.bus->gain >= AUDIBLE_GAIN)
        ramp_in(voice, playing->mixer);
}

static void settle_if_quick(struct ramp *ramp, const struct mixer *mixer) {
    if (ramp->frames <= mixer->quick_frames) *ramp = ramp_at(ramp->target);
}

void playing_hold_acoustics(struct playing *playing, bool held) {
    struct acoustics_voice *acoustics = playing->voice->acoustics;
    if (!acoustics) return;
    uint32_t fade = playing->mixer->cut_frames;
    if (held) {
        /* The spatializer's tail is counted from the last sound that comes out of the line. */
        if (acoustics_voice_is_ringing(acoustics)) playing->loud = true;
        acoustics_voice_hold(acoustics, playing->frame, fade);
    } else if (acoustics_voice_resume(acoustics, playing->frame, fade) && !playing->buffer) {
        playing_open_buffer(playing);
    }
}

/* Starts, ends or leaves a pause. A stream whose decoder is behind is paused too. */
static void steer_transport(struct playing *playing) {
    struct mix_voice *voice = playing->voice;
    struct playhead *playhead = &voice->reader.job.playhead;
    if (voice->halting && !voice->transport.frames) {
        voice->halting = false;
        *playhead = voice->halt_playhead;
        reader_refresh(&voice->reader);
    }
    if (voice->halting) return;
    bool heard = voice->audible && voice->transport.value > 0;
    if (!voice->has_extras || !mix_voice_extras(voice)->cohort.holds_seek)
        reader_try_seek(&voice->reader, heard ? playing->mixer->cut_frames : 0);
    playing_hold_acoustics(playing, voice->suspended);
    if (!voice->suspended && is_ready(playing)) {
        if (voice->transport.target == 0) ramp_in(voice, playing->mixer);
    } else if (heard) {
        voice->halting = true;
        voice->halt_playhead = *playhead;
        ramp_start(&voice->transport, 0, playing->mixer->cut_frames);
    } else {
        voice->transport = ramp_at(0);
        /* A change with no fade must not wait for the pause to end. */
        settle_if_quick(&voice->volume, playing->mixer);
        settle_if_quick(&voice->gate, playing->mixer);
        if (!voice->audible) settle_if_quick(&voice->pan, playing->mixer);
    }
}

static int until_done(const struct ramp *ramp, int frames) {
    return ramp->frames ? (int)MIN(ramp->frames, (uint32_t)frames) : frames;
}

/* Whether another voice takes over on the frame after this one's last. */
static bool has_successor(const struct mix_voice *voice) {
    if (list_is_empty(&voice->followers)) return false;
    const struct mix_voice *next = CONTAINER_OF(voice->followers.next, struct mix_voice, following);
    return !next->delay && next->start_at <= voice->pack->scene->mixer->time &&
           next->reader.source.channels && !next->suspended;
}

static void sound(struct playing *playing, int frames) {
    struct mix_voice *voice = playing->voice;
    struct reader *reader = &voice->reader;
    if (voice->halting) frames = until_done(&voice->transport, frames);
    if (reader->seek >= 0) frames = until_done(&reader->splice, frames);
    if (voice->pitch.frames && !voice->halting) {
        frames = until_done(&voice->pitch, MIN(frames, PITCH_STEP_FRAMES));
        set_step(voice, playing->mixer,
                 (voice->pitch.value + ramp_peek(&voice->pitch, frames)) / 2);
    }
    bool loud = mix_voice_loudness(voice) >= AUDIBLE_GAIN;
    if (loud && reader->is_skipping)
        loud = reader_catch_up(reader, frames, frames_needed(playing->mixer) + lookahead(voice),
                               playing->mixer->options.rate);
    if (loud && !playing->buffer) playing_open_buffer(playing);
    playing->loud |= loud;
    voice->has_run = true;

    /* A voice that has just become too quiet is still read, so that its last ramps are whole. */
    float *const *rows = playing->buffer ? playing->buffer->rows : NULL;
    const struct playhead from = reader->job.playhead;
    const struct stream *stream = reader->source.stream;
    int count = stream && stream_is_feed(stream)
                    ? feed_pacing_read(voice, rows, playing->frame, frames)
                    : mix_voice_read(voice, rows, playing->frame, frames);
    if (voice->keeps_time) reader_delay_seek(reader, frames);
    bool finished = !voice->halting && reader_has_finished(reader);
    if (stream) stream_edges_smooth(voice, rows, playing->frame, count, finished ? count : frames);
    struct progress *progress = mix_voice_progress(voice);
    if (progress && !voice->halting)
        progress_follow(progress, from, playing->mixer->time + playing->frame, count, finished);
    advance(playing, finished ? count : frames, voice->halting);
    if (!finished) return;
    /* A file ends as it was made, and a feed that is carried on has no edge. */
    if (stream &&
        (has_successor(voice) || !(stream_is_feed(stream) || stream_is_abandoned(stream))))
        mix_voice_extras(voice)->edges.flowing = false;
    mix_voice_finish(voice, stream && stream_is_abandoned(stream) ? END_FAILED : END_FINISHED,
                     playing->mixer->time + playing->frame);
}

static void run(struct playing *playing, int frames) {
    struct mix_voice *voice = playing->voice;
    set_step(voice, playing->mixer, voice->pitch.value);
    steer_transport(playing);
    if (voice->stopping) frames = until_done(&voice->fade_out, frames);
    if (voice->halting || voice->transport.target > 0)
        sound(playing, frames);
    else
        advance(playing, frames, true);
    if (voice->stopping && !voice->fade_out.frames && mix_voice_is_live(voice))
        mix_voice_finish(voice, voice->end_reason, playing->mixer->time + playing->frame);
}

/* Runs the spatial kernel again for one lane, whose silent voice has changed within the slice. */
static void pack_restep_lane(struct pack *pack, int lane) {
    const struct mix_scene *scene = pack->scene;
    struct spatial_lanes stepped = pack->lanes;
    lane_mark(&pack->masks.fresh, lane, true);
    scene->mixer->spatial->step(&stepped, pack->masks, &scene->spatial_listener);
    lane_mark(&pack->masks.fresh, lane, false);
    /* The lanes are nothing but rows of 32-bit values. */
    for (size_t at = lane * sizeof(float); at < sizeof stepped; at += sizeof stepped.remaining)
        memcpy((char *)&pack->lanes + at, (char *)&stepped + at, sizeof(float));
}

void playing_run(struct playing *playing) {
    struct mix_voice *voice = playing->voice;
    const struct mixer *mixer = playing->mixer;
    mix_voice_rest_or_wake_decoder(voice, mixer);
    while (playing->frame < mixer->frames && mix_voice_is_live(voice)) {
        uint64_t now = mixer->time + playing->frame;
        if (schedule_next(&voice->schedule) <= now) {
            schedule_run(&voice->schedule, now);
            if (!mix_voice_is_live(voice)) return;
            if (!voice->audible && voice->route.positional)
                pack_restep_lane(voice->pack, voice->lane);
        }
        if (voice->regate_at <= now) mix_voice_regate(voice);
        uint64_t next = MIN(schedule_next(&voice->schedule), voice->regate_at);
        int frames = (int)(MIN(next, mixer->time + mixer->frames) - now);
        if (voice->phase == VOICE_WAITING)
            wait_to_start(playing, frames);
        else
            run(playing, frames);
    }
    mix_voice_rest_or_wake_decoder(voice, mixer); /* again, for what has changed within the slice */
}

void playing_finish_envelope(struct playing *playing) {
    int left = playing->mixer->frames - playing->frame;
    if (left && playing->voice->reader.source.stream)
        stream_edges_smooth(playing->voice, playing->buffer->rows, playing->frame, 0, left);
    if (left) advance(playing, left, true);
}
