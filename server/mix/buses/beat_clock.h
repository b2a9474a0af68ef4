/* A bus's musical clock, which counts beats on the audio thread.
 *
 * A beat falls on the frame that is nearest to it. So each frame owns the beats between two edges,
 * which lie half a frame to either side of it. A slice's first edge is the last edge of the slice
 * before, so no beat is missed or met twice, however the clock's speed changes. */
#pragma once

#include "base/ring.h"
#include "mix/core/mixer_state.h"

enum { BEAT_CLOCK_UNREAD_BEATS = 256 };

struct beat_clock {
    uint64_t run; /* unique in the scene, and new whenever the count jumps; 0 with no tempo */
    double tempo, wanted_tempo;
    uint32_t fade_frames; /* until it is `wanted_tempo` */
    bool held;

    /* What has been set for the coming slice holds from its frame `changes_at`. */
    int changes_at, wanted_bar_length;
    double tempo_before;
    double jumps_to; /* or negative */

    /* Bar number `bar` starts on beat `bar_start`, which may be the end of the present bar. */
    int64_t bar, bar_start;
    int bar_length, earlier_bar_length;

    /* The beat after the slice. It is a product, since a sum over many slices would drift. */
    double anchor, speed;
    uint64_t frames_since_anchor;

    /* This slice runs from frame `first` to before `last`, and changes speed at `split`. */
    int first, split, last;
    double first_beat, speeds[2]; /* in beats a frame */
    double first_edge, last_edge;

    bool reports;
    struct ring beats; /* of struct beat, for the control thread */
    _Atomic double shown_beat;
};

/* For the control thread. NULL when out of memory. */
struct beat_clock *beat_clock_create(void);
void beat_clock_destroy(struct beat_clock *clock);

/* `offset` is a frame of the coming slice, and `runs` counts the scene's runs. */
void beat_clock_set(struct beat_clock *clock, const struct bus_properties *properties,
                    property_mask changed, uint32_t fade_frames, int offset, uint64_t *runs);
void beat_clock_jump(struct beat_clock *clock, double beat, int offset, uint64_t *runs);

/* Before a slice's voices. If `held` has changed, it has at frame `gate`. */
void beat_clock_advance(struct beat_clock *clock, const struct mixer *mixer, float pitch, bool held,
                        int gate);

/* The beat of the first boundary on or after a frame of this slice. See struct beat_timing. */
double beat_clock_next(const struct beat_clock *clock, double quantum, int frame);

/* The frame of this slice on which a beat falls, or -1 if that comes later. */
int beat_clock_frame_of(const struct beat_clock *clock, double beat);
