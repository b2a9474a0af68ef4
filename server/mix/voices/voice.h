/* A voice on the audio thread, and the pack that it lies in.
 *
 * A pack has sixteen voices, whose poses and spatial gains are the lanes of its arrays. In each
 * slice a voice is in one of three states. A steady voice has nothing under way but motion or a
 * fade, and is mixed by the tight loop of pack.c. A busy one has a ramp, a schedule, a stream or an
 * end ahead, and goes frame-exactly through voice_play.c. A parked one is paused, or sleeps until
 * it is nearly time to start, and costs nothing. */
#pragma once

#include "mix/buses/bus.h"
#include "mix/core/filter.h"
#include "mix/core/scene_state.h"
#include "mix/voices/extras.h"
#include "mix/voices/lanes.h"
#include "mix/voices/reader.h"
#include "mix/voices/stretch.h"
#include "mix/voices/voice_buffer.h"

enum voice_phase {
    VOICE_ENDED, /* its filters and its reflections may still be ringing */
    VOICE_WAITING,
    VOICE_RUNNING,
};

/* Where a voice's sound goes. A change of route is a crossfade. */
struct __attribute__((packed)) route {
    struct mix_bus *bus;
    bool positional;
};

enum {
    SHOWN_STARTED = 1,
    SHOWN_AUDIBLE = 2,
    SHOWN_SHED = 4,
    SHOWN_AWAITS_BEAT = 8,
    SHOWN_HAS_LEADER = 16
};

struct mix_voice {
    /* Fixed when the pack is made. */
    alignas(SIMD_ALIGNMENT) struct pack *pack;
    uint8_t lane;

    /* What a transform and a steady slice touch comes first. */
    uint8_t phase;
    bool follows_transforms; /* it is live and positional, with no emitter */
    bool audible;            /* it was mixed in the last slice */
    bool filtered;           /* a filter is running, or is wanted */
    bool simple;             /* mono and positional, with no acoustics */
    bool suspended;          /* by its own pause or a bus's */
    struct route route;
    struct pace pace;
    float level; /* while steady: the product of its ramps */
    struct {
        _Atomic int64_t frame;
        _Atomic float loudness, volume;
    } shown;
    double speed; /* pitch, times the source's rate over the mixer's */
    struct reader reader;
    struct acoustics_voice *acoustics;

    /* Gains at each frame. The first three stand still in a pause. */
    struct ramp volume, fade_in, fade_out;
    struct ramp gate;      /* mute, solo and shedding */
    struct ramp transport; /* fades for pauses, and for starts in mid-sound */
    struct ramp pan, pitch;

    /* Gains that move once a slice. */
    struct ramp reverb_send;
    struct ramp flat_gain;          /* occlusion, where there is no position */
    float acoustics_gain;           /* the gain that acoustics last gave it, or negative */
    float pan_from;                 /* where the last slice left its pan */
    float cached_pan, pan_gains[2]; /* a cache, for a mono source */

    float send; /* the reverb send, as last mixed */

    float route_fade; /* the new route's share */
    struct route wanted_route, old_route;

    bool paused : 1, muted : 1, solo : 1, shed : 1;
    bool awaits_beat : 1, awaits_sync : 1, has_quantized : 1; /* see quantized.h and sync.h */
    bool keeps_time : 1; /* its next start or seek skips ahead rather than wait for a decoder */
    bool has_extras;     /* `control.extras` may be used */
    bool gliding;        /* one of the extras' glides is under way */
    bool has_run;        /* it is past its attack */
    bool halting;        /* it is fading into a pause, and will then go back to `halt_playhead` */
    bool has_leader;     /* it waits for another voice to end, or for its turn in a queue */
    bool stopping, stop_ignores_pause;
    uint8_t end_reason;
    int quiet_frames; /* since it last gave its filters any sound */
    int32_t priority;
    float occlusion, walls;
    uint64_t regate_at; /* when to recheck pauses and solos, or UINT64_MAX */

    union {
        struct {
            uint64_t start_at, delay; /* while it waits */
        };
        struct playhead halt_playhead; /* once it runs */
    };
    struct link followers; /* voices that start when it ends */
    struct link following; /* in its leader's list, then in the scene's `released` or `syncing` */
    struct schedule schedule;
    struct mix_emitter *emitter;
    struct link on_emitter;
    void *owner;
    union {
        uint64_t counted_until; /* if it sleeps through its `delay`: since when; or 0 */
        uint64_t started_at;    /* while it runs */
        uint64_t end_time;
    };
    struct filter filters[VOICE_FILTERS];
    struct lowpass mono_filters[VOICE_FILTERS];

    /* These are not cleared when the slot is reused, and so come last. */
    struct message end_notice; /* commands_collect knows it by its lack of a `close` */
    struct message retirement, emergency_stop;
    struct {
        struct voice_extras *extras; /* fixed once it is not NULL */
        int references;
        uint8_t emergency_reason;
        _Atomic uint8_t shown_flags; /* belongs to `shown`, but fits here */
    } control;
};

_Static_assert(sizeof(struct mix_voice) <= 704,
               "one more field costs each voice a whole cache line");

struct pack {
    struct spatial_lanes lanes;
    struct spatial_masks masks;
    uint16_t used, steady, busy, sleeping, positional; /* one bit a lane */
    uint16_t fading;                                   /* of the steady ones: see steady_fade.h */
    bool silent;      /* no voice is audible; only known while the scene has a stride */
    uint64_t wake_at; /* for the sleeping lanes */
    struct mix_scene *scene;
    struct link link, in_awake;

    /* For each lane, once the scene has needed them: see mix/hearing/binaural.h. */
    size_t binaural_size, wide_size;
    char *binaural, *older_history;
    struct stretch *stretches; /* likewise: see stretch.h */

    uint32_t importance[SPATIAL_LANES]; /* scratch for shedding */

    struct message arrival, departure;
    struct {
        struct link link; /* among the scene's packs that have a free lane */
        struct link in_scene;
        uint16_t free;
    } control;

    struct mix_voice voices[SPATIAL_LANES];
};

static inline bool mix_voice_is_live(const struct mix_voice *voice) {
    return voice->phase != VOICE_ENDED;
}

/* The gain that decides whether a positional voice is heard, given that of its straight path. A
 * room reflects what a cone sends away from the listener, so there the cone is left out. */
static inline float mix_voice_reach(const struct mix_voice *voice, const struct pack *pack,
                                    unsigned lane, float straight) {
    if (!(pack->masks.coned >> lane & 1) || !voice->acoustics) return straight;
    const struct spatial_lanes *lanes = &pack->lanes;
    float gain = lanes->distance_gain[lane] * lanes->occlusion_gain[lane];
    return MAX(straight, gain * lanes_source_gain(lanes, (int)lane, gain));
}

/* Makes the voice busy for the next slice. */
static inline void mix_voice_wake(struct mix_voice *voice) {
    struct pack *pack = voice->pack;
    lane_mark(&pack->steady, voice->lane, false);
    lane_mark(&pack->sleeping, voice->lane, false);
    lane_mark(&pack->busy, voice->lane, true);
    pack->silent = false;
    if (list_is_empty(&pack->in_awake)) pack->scene->packs_wake_at = 0;
}

/* The frames that a change with no fade takes: none for a voice that is not being heard. */
static inline uint32_t mix_voice_quick_frames(const struct mix_voice *voice) {
    return voice->audible ? voice->pack->scene->mixer->quick_frames : 0;
}

/* NULL unless the voice has needed them. Every voice of a stream or of several channels has. */
static inline struct voice_extras *mix_voice_extras(const struct mix_voice *voice) {
    return voice->has_extras ? voice->control.extras : NULL;
}

/* NULL until the scene has been given a speed. */
static inline struct stretch *mix_voice_stretch(const struct mix_voice *voice) {
    return voice->pack->scene->has_speed ? voice->pack->stretches + voice->lane : NULL;
}

/* Whether a `speed` of its own or of a bus is at work on the voice, or is about to be. */
static inline bool mix_voice_has_speed(const struct mix_voice *voice) {
    const struct stretch *stretch = mix_voice_stretch(voice);
    return stretch && stretch_is_needed(stretch, voice->wanted_route.bus->speed);
}

/* As reader_read(), at the voice's `speed`. */
static inline int mix_voice_read(struct mix_voice *voice, float *const *rows, int offset,
                                 int frames) {
    struct mixer *mixer = voice->pack->scene->mixer;
    struct stretch *stretch = mix_voice_stretch(voice);
    return stretch && stretch->active
               ? stretch_read(stretch, &voice->reader, mixer, rows, offset, frames)
               : reader_read(&voice->reader, mixer, rows, offset, frames);
}

/* The states of one of the voice's filters: one for each channel of its source. */
static inline struct lowpass *mix_voice_filter_states(struct mix_voice *voice, int filter) {
    int channels = voice->reader.source.channels;
    struct voice_extras *extras = voice->control.extras;
    return channels > 1 && extras ? extras->wide_filters + filter * channels
                                  : voice->mono_filters + filter;
}

static inline struct binaural_voice *mix_voice_binaural(const struct mix_voice *voice) {
    return (void *)(voice->pack->binaural + voice->lane * voice->pack->binaural_size);
}

static inline float *mix_voice_older_history(const struct mix_voice *voice) {
    return (void *)(voice->pack->older_history + voice->lane * voice->pack->wide_size);
}

void mix_voice_give_source(struct mix_voice *voice, const struct voice_source *source);
void mix_voice_seek(struct mix_voice *voice, double seconds);
void mix_voice_stop(struct mix_voice *voice, enum end_reason reason, float fade, uint64_t time);

/* Ends the voice now and sends its end notice. Its filters and reflections may ring on. */
void mix_voice_finish(struct mix_voice *voice, enum end_reason reason, uint64_t time);

/* Gives up the lane of a voice that has ended. */
void mix_voice_retire(struct mix_voice *voice);

/* A voice's gates are the pauses, mutes and solos of itself and its buses. These bring them up to
 * date: now, or at a frame of this slice. */
void mix_voice_regate(struct mix_voice *voice);
void mix_voice_regate_at(struct mix_voice *voice, uint64_t time);
bool mix_voice_gates_are_stale(const struct mix_voice *voice);

/* By its own mute, or by a solo elsewhere. */
bool mix_voice_is_silenced(const struct mix_voice *voice);

/* Updates what the control thread can read of the voice. */
void mix_voice_show(struct mix_voice *voice);
