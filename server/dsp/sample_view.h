/* A sample view is one channel of a sound as a voice hears it: an endless row of frames, with
 * the loop unrolled and silence beyond the ends. Its memory is a loaded plane, or a stretch
 * copied from a stream. A playhead is a position in a view. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A step is how far a playhead moves for each output frame, in 32.32 fixed point. */
#define STEP_ONE ((uint64_t)1 << 32)

struct sample_view {
    const float *data;
    int64_t end;        /* frames before 0 and from here on are silence, and are not read */
    int64_t loop_start; /* the frame that follows loop_end - 1 */
    int64_t loop_end;   /* 0 for no loop. A playhead that is already past it runs on */
};

struct playhead {
    int64_t frame;
    uint32_t fraction;
    bool looped; /* it came round the seam, so the loop's end lies behind loop_start */
};

/* `ratio` is pitch x the sound's rate / the mixer's rate: above 0, and at most 65,536. */
static inline uint64_t step_from_ratio(double ratio) {
    return (uint64_t)(int64_t)(ratio * (double)STEP_ONE + 0.5);
}

static inline bool playhead_loops(const struct playhead *playhead, const struct sample_view *view) {
    return playhead->frame < view->loop_end;
}

/* Moves on by `frames` output frames (at most 32,768), round the loop if there is one. */
static inline void playhead_advance(struct playhead *playhead, const struct sample_view *view,
                                    uint64_t step, int frames) {
    bool loops = playhead_loops(playhead, view);
    uint64_t moved = playhead->fraction + step * (uint64_t)frames;
    playhead->frame += (int64_t)(moved >> 32);
    playhead->fraction = (uint32_t)moved;
    if (loops && playhead->frame >= view->loop_end) {
        int64_t length = view->loop_end - view->loop_start;
        playhead->frame = view->loop_start + (playhead->frame - view->loop_end) % length;
        playhead->looped = true;
    }
}

/* How many of the next `frames` output frames fall before frame `end`, loops aside. */
static inline int playhead_frames_before(const struct playhead *playhead, int64_t end,
                                         uint64_t step, int frames) {
    int64_t left = end - playhead->frame;
    if (left <= 0) return 0;
    if (left > (int64_t)((playhead->fraction + step * (uint64_t)frames) >> 32)) return frames;
    return (int)((((uint64_t)left << 32) - playhead->fraction + step - 1) / step);
}

/* Copies `count` frames, starting `offset` frames (which may be negative) from the playhead. */
void sample_view_copy(const struct sample_view *view, const struct playhead *playhead,
                      int64_t offset, int count, float *out);

/* The same frames in place, or NULL if they do not lie side by side in memory. */
static inline const float *sample_view_peek(const struct sample_view *view,
                                            const struct playhead *playhead, int64_t offset,
                                            int count) {
    int64_t first = playhead->frame + offset, end = first + count;
    if (first < 0 || end > view->end) return NULL;
    if (playhead_loops(playhead, view) &&
        (end > view->loop_end || (playhead->looped && first < view->loop_start)))
        return NULL;
    return view->data + first;
}
