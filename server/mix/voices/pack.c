#include "mix/voices/pack.h"

#include "mix/voices/spatialize.h"
#include "mix/voices/steady_fade.h"
#include "mix/voices/voice_play.h"

static void read_into_buffer(struct mixer *mixer, struct mix_voice *voice, float next_level) {
    struct voice_buffer *buffer = voice_buffer_open(mixer->buffers, voice, voice->level);
    buffer->next_level = next_level;
    struct resample_job *job = &voice->reader.job;
    if (voice->reader.source.channels == 1) {
        mixer->resample->write(job, mixer->frames, buffer->rows[0]);
        playhead_advance(&job->playhead, &job->view, job->step, mixer->frames);
    } else {
        reader_read(&voice->reader, mixer, buffer->rows, 0, mixer->frames);
    }
    voice_buffer_submit(mixer, buffer);
}

static void show_playhead(struct mix_voice *voice) {
    SHOW(voice->shown.frame, voice->reader.job.playhead.frame);
}

/* Moves the virtual voices on, and returns the lanes that are to be heard. Those that turn out to
 * need the busy path are added to `busy`. */
static unsigned sort_steady(struct pack *pack, int frames, unsigned *busy) {
    const struct spatial_lanes *lanes = &pack->lanes;
    unsigned heard = 0;
    LANES_EACH(lane, pack->steady) {
        struct mix_voice *voice = pack->voices + lane;
        struct resample_job *job = &voice->reader.job;
        bool fades = pack->fading >> lane & 1;
        float loudness =
            (fades ? steady_fade_ceiling(voice) : voice->level) * voice->route.bus->max_gain;
        double speed = voice->speed * voice->route.bus->pitch;
        if (voice->route.positional) {
            loudness *= mix_voice_reach(voice, pack, lane,
                                        MAX(lanes->gain.from[lane], lanes->gain.to[lane]));
            speed *= lanes->doppler[lane];
        } else {
            loudness *= voice->flat_gain.target;
        }
        job->step = step_from_ratio(speed);
        bool loud = loudness >= AUDIBLE_GAIN;
        int64_t moves = (int64_t)((job->playhead.fraction + job->step * frames) >> 32);
        if (loud != voice->audible ||
            (fades && steady_fade_ramp(voice)->frames <= (uint32_t)frames) ||
            (!job->view.loop_end && job->playhead.frame + moves >= job->view.end)) {
            *busy |= 1u << lane;
            continue;
        }
        if (loud) {
            heard |= 1u << lane;
        } else {
            playhead_advance(&job->playhead, &job->view, job->step, frames);
            show_playhead(voice);
        }
        SHOW(voice->shown.loudness, loudness);
    }
    return heard;
}

/* A big scene does not fit the cache, so each voice fetches its share of the next pack. GCC drops
 * a call to a function that only prefetches, unless it is inlined. */
static inline __attribute__((always_inline)) void prefetch_share(const struct pack *pack,
                                                                 unsigned lane) {
    enum { LINE = SIMD_ALIGNMENT };
    const char *lanes = (const char *)&pack->lanes + 2 * LINE * lane;
    const char *voice = (const char *)&pack->voices[lane];
    __builtin_prefetch(lanes), __builtin_prefetch(lanes + LINE);
    for (size_t at = 0; at < offsetof(struct mix_voice, reader.source.channels); at += LINE)
        __builtin_prefetch(voice + at);
    if (!(pack->fading >> lane & 1)) return;
    __builtin_prefetch(voice + offsetof(struct mix_voice, volume));
    __builtin_prefetch(voice + offsetof(struct mix_voice, gate));
}

/* A voice that goes through a buffer needs the rest of itself too, and its ears. */
static inline __attribute__((always_inline)) void prefetch_rest(const struct pack *pack,
                                                                unsigned lane) {
    enum { LINE = SIMD_ALIGNMENT, FIRST = offsetof(struct mix_voice, reader.source.channels) };
    for (size_t at = FIRST; at < offsetof(struct mix_voice, end_notice) + LINE - 1; at += LINE)
        __builtin_prefetch((const char *)&pack->voices[lane] + at);
    for (size_t at = 0; !pack->scene->plain_stereo && at < pack->binaural_size; at += LINE)
        __builtin_prefetch(pack->binaural + lane * pack->binaural_size + at);
}

/* The voice that is mixed next but one, or a guess at it. */
static const struct mix_voice *second_after(const struct pack *pack, const struct pack *next_pack,
                                            unsigned heard, unsigned lane) {
    unsigned later = heard & ~1u << lane, beyond = later & (later - 1);
    return beyond ? pack->voices + __builtin_ctz(beyond) : next_pack->voices + !later;
}

static void play_heard(struct pack *pack, unsigned heard) {
    struct mix_scene *scene = pack->scene;
    struct mixer *mixer = scene->mixer;
    const struct link *next =
        pack->link.next == &scene->packs ? scene->packs.next : pack->link.next;
    const struct pack *next_pack = CONTAINER_OF(next, struct pack, link);
    LANES_EACH(lane, heard) {
        struct mix_voice *voice = pack->voices + lane;
        struct resample_job *job = &voice->reader.job;
        job->upcoming = &second_after(pack, next_pack, heard, lane)->reader.job;
        prefetch_share(next_pack, lane);
        float next_level =
            pack->fading >> lane & 1 ? steady_fade_advance(voice, mixer->frames) : voice->level;
        if (voice->simple && !voice->filtered && scene->plain_stereo) {
            struct blend_target targets[3];
            int count = spatialize_stereo(voice, &pack->lanes, (int)lane, next_level,
                                          mixer->slice_step, targets);
            mixer->resample->add(job, mixer->frames, targets, count);
            playhead_advance(&job->playhead, &job->view, job->step, mixer->frames);
        } else {
            prefetch_rest(lane + 1 < SPATIAL_LANES ? pack : next_pack, (lane + 1) % SPATIAL_LANES);
            read_into_buffer(mixer, voice, next_level);
        }
        job->upcoming = NULL; /* the next pack may be freed before this voice plays again */
        show_playhead(voice);
        scene->audible++;
    }
}

static void play_slice(struct pack *pack) {
    const struct mixer *mixer = pack->scene->mixer;
    /* What falls on the slice's first frame must reach the lanes before the kernel reads them. */
    LANES_EACH(lane, pack->busy) schedule_run(&pack->voices[lane].schedule, mixer->time);
    if (pack->positional) {
        mixer->spatial->step(&pack->lanes, pack->masks, &pack->scene->spatial_listener);
        pack->masks.fresh &= ~(pack->steady | pack->busy);
    }
    unsigned busy = pack->busy, heard = sort_steady(pack, mixer->frames, &busy);
    if (heard) play_heard(pack, heard);
    LANES_EACH(lane, busy) {
        mix_voice_wake(&pack->voices[lane]);
        mix_voice_play_slice(&pack->voices[lane]);
    }
}

static unsigned awake_lanes(const struct pack *pack) {
    return pack->steady | pack->busy;
}

/* The list is made anew, since the order of the packs is the order in which samples are summed. */
static void list_awake_packs(struct mix_scene *scene) {
    list_init(&scene->awake_packs);
    scene->packs_wake_at = UINT64_MAX;
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        list_init(&pack->in_awake);
        if (awake_lanes(pack) || pack->wake_at <= scene->mixer->time)
            list_append(&scene->awake_packs, &pack->in_awake);
        else
            scene->packs_wake_at = MIN(scene->packs_wake_at, pack->wake_at);
    }
}

/* In an overload, packs of silent voices take turns, and their time runs slow. */
static void play_in_turn(struct pack *pack, uint64_t turn) {
    if (pack->silent && turn % pack->scene->quota.stride) return;
    play_slice(pack);
    pack->silent = true;
    LANES_EACH(lane, awake_lanes(pack)) pack->silent &= !pack->voices[lane].audible;
}

void packs_play_slice(struct mix_scene *scene) {
    uint64_t now = scene->mixer->time, turn = now / scene->mixer->frames;
    if (scene->packs_wake_at <= now) list_awake_packs(scene);
    scene->awake = 0;
    LIST_EACH(link, &scene->awake_packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, in_awake);
        if (pack->wake_at <= now) {
            pack->wake_at = UINT64_MAX;
            pack->busy |= pack->sleeping;
            pack->sleeping = 0;
        }
        scene->awake += __builtin_popcount(awake_lanes(pack));
        if (!awake_lanes(pack)) {
            list_remove(link);
            scene->packs_wake_at = MIN(scene->packs_wake_at, pack->wake_at);
        } else if (scene->quota.stride > 1) {
            play_in_turn(pack, turn++);
        } else {
            play_slice(pack);
        }
    }
}

void pack_play_released(struct mix_voice *voice) {
    struct pack *pack = voice->pack;
    /* The kernel has not run for a pack that was asleep. */
    if (!awake_lanes(pack) && pack->positional)
        pack->scene->mixer->spatial->step(&pack->lanes, pack->masks,
                                          &pack->scene->spatial_listener);
    mix_voice_wake(voice);
    mix_voice_play_slice(voice);
}
