/* The part of a voice's state that few voices need, and that would make every voice bigger.
 *
 * The control thread allocates it, zeroed, before the first command that needs it
 * (mix/control/voice.c), and frees it with the voice's lane. That command then tells the voice. */
#pragma once

#include "base/layout.h"
#include "base/list.h"
#include "mix/core/filter.h"
#include "mix/core/highpass.h"
#include "mix/core/schedule.h"
#include "mix/voices/path_gains.h"

/* The values that a fade moves once a slice: see glides.h. */
enum glide {
    GLIDE_MIN_DISTANCE,
    GLIDE_MAX_DISTANCE,
    GLIDE_ROLLOFF,
    GLIDE_MIN_GAIN,
    GLIDE_MAX_GAIN,
    GLIDE_SOURCE_GAIN,
    GLIDE_DOPPLER,
    GLIDE_CONE_INNER,
    GLIDE_CONE_OUTER,
    GLIDE_CONE_OUTER_GAIN,
    GLIDE_WIDTH,
    GLIDE_HEIGHT,
    GLIDE_DEPTH,
    GLIDE_NEAR_DISTANCE,
    GLIDE_OCCLUSION,
    GLIDE_SPREAD,
    GLIDE_REVERB_SEND,
    GLIDES
};

struct glides {
    struct ramp ramps[GLIDES];
    struct cutoff_glide lowpass;
};

/* See stream_edges.h. */
struct stream_edges {
    float last[LAYOUT_MAX_CHANNELS], held[LAYOUT_MAX_CHANNELS];
    struct ramp release; /* the share of `held` */
    struct ramp attack;  /* of what follows a dry spell */
    bool flowing;
};

/* See feed_pacing.h. */
struct feed_pacing {
    float error;     /* the seconds by which the feed holds more than its latency, smoothed */
    float drift;     /* how much faster the writer's clock seems to run */
    float speed_up;  /* the voice plays at 1 plus this */
    bool has_filled; /* since the voice started, or the feed last ran dry */
};

/* See cohort.h. */
struct cohort_member {
    struct link link; /* in the scene's `streams` */
    struct mix_voice *voice;
    uint64_t formed_at;
    bool has_company;
    bool holds_play, holds_seek; /* in this slice */
};

/* See quantized.h. */
struct quantized {
    double start_quantum;
    struct schedule arriving; /* by frame, until that frame has come */
    struct schedule waiting;  /* by the beat of their boundary */
    uint64_t clock_run;       /* that those beats are counted in */
    double next_seek;         /* in seconds, for a stream to decode ahead; or STREAM_NO_SEEK */
};

/* Where a playhead stood at some time, and enough to work out where it was just before. */
struct playhead_mark {
    uint64_t time;
    double frame, step;
    double loop_start, loop_length; /* the length is 0 unless it has been round its loop */
    int rate;                       /* 0 for no mark */
};

/* See sync.h. */
struct sync {
    struct link followers, following;
    struct mix_voice *leader;
    struct playhead_mark last_mark; /* of a leader that has ended */
    double offset;
    uint64_t deferred_until; /* the end of the slice in which it last let the leader go first */
};

/* See spread.h. */
struct spread {
    float asked, now;
    bool follows_size;
    float gains[LAYOUT_MAX_CHANNELS];          /* into the diffuser, at the last slice's end */
    float mean_power, side_power, point_power; /* of late: see match_level() */
    float clarity; /* the share of the difference between them that is kept */
};

/* The lengths of the voice's ramps that are equal-power fades, else 0: see dsp/power_fade.h. */
struct power_fades {
    uint32_t volume, fade_in, fade_out;
};

/* See queue.h. */
struct queue_member {
    struct link link;
    struct mix_voice *voice;
    struct mix_queue *queue; /* NULL for a voice that is in none */
    uint64_t turn;
    bool waits;
};

struct voice_extras {
    struct lowpass *wide_filters; /* for several channels; fixed once the source is sent */
    struct sound_field *field;    /* likewise, for a sound field */
    struct glides glides;
    struct path_gains direct;                  /* see paths.h */
    struct mix_sends *sends, *allocated_sends; /* the second is the control thread's */
    struct power_fades power_fades;
    struct spread spread;
    struct highpass highpass;
    struct lowpass highpass_states[LAYOUT_MAX_CHANNELS];
    struct stream_edges edges;
    struct feed_pacing pacing;
    struct cohort_member cohort;
    struct quantized quantized;
    struct sync sync;
    struct queue_member in_queue;
    struct progress *progress, *allocated_progress; /* the second is the control thread's */
};
