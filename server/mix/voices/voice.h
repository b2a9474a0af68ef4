/* A voice's audio half.
 *
 * Voices live in packs of sixteen, which hold their poses and spatial gains as lanes. In each slice
 * a voice is in one of three states. A steady voice has nothing under way but motion, and is mixed
 * by the pack's tight loop. A busy one has a ramp, a schedule, a stream or an end ahead, and goes
 * frame-exactly through mix_voice_play_slice. A parked one is paused, and costs nothing. */
#pragma once

#include "base/list.h"
#include "mix/mailbox.h"
#include "mix/motion.h"
#include "mix/schedule.h"
#include "mix/voices/filter.h"
#include "mix/voices/reader.h"
#include "mix/voices/voice_buffer.h"

enum voice_phase {
    VOICE_ENDED, /* its filters and its room may still be ringing */
    VOICE_WAITING,
    VOICE_RUNNING,
};

/* Where a voice's sound goes. A change of route is a crossfade. */
struct __attribute__((packed)) route {
    struct mix_bus *bus;
    bool positional;
};

enum { SHOWN_STARTED = 1, SHOWN_AUDIBLE = 2, SHOWN_SHED = 4 };

struct mix_voice {
    /* Fixed for the pack's life. */
    alignas(SIMD_ALIGNMENT) struct pack *pack;
    uint8_t lane;

    /* What a transform and a steady slice touch comes first. */
    uint8_t phase;
    bool follows_transforms; /* it is live and positional, with no emitter */
    bool audible;            /* it was mixed in the last slice */
    bool filtered;           /* a filter is running, or is wanted */
    bool simple;             /* mono and positional, with no room */
    bool held;               /* by any pause */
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

    /* Gains at each frame. A pause holds the first three. */
    struct ramp volume, fade_in, fade_out;
    struct ramp gate;      /* mute, solo and shedding */
    struct ramp transport; /* pauses, and coming in anywhere but at the top */
    struct ramp pan, pitch;

    /* Gains that move once a slice. */
    struct ramp reverb_send;
    struct ramp flat_gain;          /* occlusion, where there is no position */
    float acoustics_gain;           /* what its room last gave it, or negative */
    float pan_from;                 /* where the last slice left its pan */
    float cached_pan, pan_gains[2]; /* a cache, for a mono source */

    float send; /* the reverb send, as last mixed */

    float handover; /* the new route's share */
    struct route wanted_route, old_route;

    bool paused, muted, solo, shed;
    bool has_run;    /* it is past its attack */
    bool halting;    /* it is fading into a pause, and will then go back to `halt_playhead` */
    bool has_leader; /* it waits for another voice to end */
    bool stopping, stop_ignores_pause;
    uint8_t end_reason;
    int quiet_frames; /* since it last gave its filters any sound */
    int32_t priority;
    float occlusion, walls;
    uint64_t regate_at; /* when to look again at pauses and solos, or UINT64_MAX */

    union {
        struct {
            uint64_t start_at, delay; /* while it waits */
        };
        struct playhead halt_playhead; /* once it runs */
    };
    struct link followers; /* voices that start when it ends */
    struct link following; /* in its leader's list, then in the scene's `released` */
    struct schedule schedule;
    struct mix_emitter *emitter;
    struct link on_emitter;
    void *owner;
    uint64_t end_time;
    struct filter filters[VOICE_FILTERS];
    struct lowpass mono_filters[VOICE_FILTERS];

    /* Messages and the control thread's part outlast a tenant, and so come last. */
    struct message end_notice; /* it has no `close`: commands_collect knows it by that */
    struct message retirement, emergency_stop;
    struct {
        struct lowpass *wide_filters; /* for several channels; fixed once the source is sent */
        int references;
        uint8_t emergency_reason;
        _Atomic uint8_t shown_flags; /* for it to read, as `shown` is */
    } control;
};

_Static_assert(sizeof(struct mix_voice) <= 704,
               "one more field costs each voice a whole cache line");

struct pack {
    struct spatial_lanes lanes;
    struct spatial_masks masks;
    uint16_t used, steady, busy, positional; /* one bit a lane */
    struct mix_scene *scene;
    struct link link;
    uint32_t importance[SPATIAL_LANES]; /* scratch for shedding */
    struct mix_voice voices[SPATIAL_LANES];

    struct message arrival, departure;
    struct {
        struct link link; /* among the scene's packs that have a free lane */
        struct link in_scene;
        uint16_t free;
    } control;

    /* For each lane, once the scene has needed them: see mix/hearing/binaural.h. */
    size_t binaural_size, wide_size;
    char *binaural, *older_history;
};

/* Visits the number of each bit that is set in `mask` when the loop starts. */
#define LANES_EACH(lane, mask)                                                                     \
    for (unsigned lane##_left = (mask), (lane);                                                    \
         lane##_left && ((lane) = __builtin_ctz(lane##_left), true);                               \
         lane##_left &= lane##_left - 1)

static inline void lane_mark(uint16_t *mask, int lane, bool on) {
    *mask = (uint16_t)((*mask & ~(1u << lane)) | (unsigned)on << lane);
}

static inline bool mix_voice_is_live(const struct mix_voice *voice) {
    return voice->phase != VOICE_ENDED;
}

/* Makes it busy for the next slice. */
static inline void mix_voice_wake(struct mix_voice *voice) {
    lane_mark(&voice->pack->steady, voice->lane, false);
    lane_mark(&voice->pack->busy, voice->lane, true);
}

/* One of its filters' state, for each channel of its source. */
static inline struct lowpass *mix_voice_filter_states(struct mix_voice *voice, int filter) {
    int channels = voice->reader.source.channels;
    return channels > 1 ? voice->control.wide_filters + filter * channels
                        : voice->mono_filters + filter;
}

static inline struct binaural_voice *mix_voice_binaural(const struct mix_voice *voice) {
    return (void *)(voice->pack->binaural + voice->lane * voice->pack->binaural_size);
}

static inline float *mix_voice_older_history(const struct mix_voice *voice) {
    return (void *)(voice->pack->older_history + voice->lane * voice->pack->wide_size);
}

/* ---- slots.c, on the control thread ---- */

/* A free voice, with one hold that its retirement releases. NULL when out of memory. */
struct mix_voice *mix_voice_reserve(struct mix_scene *scene);
void mix_voice_release(struct mix_voice *voice);

void packs_destroy(struct mix_scene *scene);

/* ---- voice.c: its life ---- */

void mix_voice_begin(struct mix_voice *voice, const struct voice_properties *properties,
                     const struct voice_start *start);

void mix_voice_give_source(struct mix_voice *voice, const struct voice_source *source);
void mix_voice_seek(struct mix_voice *voice, double seconds);
void mix_voice_stop(struct mix_voice *voice, enum end_reason reason, float fade, uint64_t time);
void mix_voice_finish(struct mix_voice *voice, enum end_reason reason, uint64_t time);

/* Gives up the lane of a voice that has ended. */
void mix_voice_retire(struct mix_voice *voice);

/* Takes in its own and its buses' pauses, mutes and solos: now, or at a frame of this slice. */
void mix_voice_regate(struct mix_voice *voice);
void mix_voice_regate_at(struct mix_voice *voice, uint64_t time);
bool mix_voice_gates_are_stale(const struct mix_voice *voice);

/* By its own mute, or by a solo elsewhere. */
bool mix_voice_is_silenced(const struct mix_voice *voice);

/* Updates what the control thread can read of it. */
void mix_voice_show(struct mix_voice *voice);

/* ---- voice_set.c: its properties ---- */

void mix_voice_set(struct mix_voice *voice, const struct voice_properties *properties,
                   property_mask changed, float fade);
void mix_voice_set_route(struct mix_voice *voice, struct route route);
void voice_set_walls(struct mix_voice *voice, float occlusion);
void mix_voice_refresh_occlusion(struct mix_voice *voice);

/* Those properties that the spatial kernel reads, but for the pose and occlusion. */
void lanes_configure(struct spatial_lanes *lanes, struct spatial_masks *masks, int lane,
                     const struct voice_properties *properties, property_mask changed);

/* Sets the parts of the pose that `flags` name, to be reached in `frames`. */
static inline void lanes_aim(struct spatial_lanes *lanes, int lane, const struct pose *pose,
                             uint32_t flags, float frames) {
    if (flags & POSE_POSITION) spatial_put(lanes->position.goal, lane, pose->position);
    if (flags & POSE_VELOCITY) spatial_put(lanes->velocity.goal, lane, pose->velocity);
    if (flags & POSE_DIRECTION) spatial_put(lanes->direction.goal, lane, pose->direction);
    lanes->remaining[lane] = flags & POSE_JUMP ? 0 : frames;
}

static inline float occlusion_gain(float occlusion) {
    return occlusion > 0 ? gain_from_db(-20 * occlusion) : 1;
}

/* ---- voice_play.c and pack.c: its sound ---- */

void mix_voice_play_slice(struct mix_voice *voice);
void pack_play_slice(struct pack *pack);

/* Works out one lane again, for a silent voice that has changed since the slice began. */
void pack_restep_lane(struct pack *pack, int lane);
