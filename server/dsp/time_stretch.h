/* Choosing the jumps of a time stretch, by waveform similarity (WSOLA).
 *
 * A read head plays a sound at its own pitch, in hops. To keep another tempo, a hop may begin with
 * a jump forward or back, which is crossfaded over that hop. The jump goes to where the waveform is
 * most like the one that it leaves. It never passes over an attack, which would be lost or heard
 * twice: the head falls behind or runs ahead for a moment instead.
 *
 * Positions are frames from the head. Nothing here keeps any state. */
#pragma once

#include <stdbool.h>

enum {
    STRETCH_HIGHEST_RATE = 48000, /* decimate a faster sound first */
    STRETCH_HOP_MS = 8,
    STRETCH_BEHIND_MS = 56, /* no window begins further behind the head than the jump and this */
    STRETCH_AHEAD_MS = 140, /* nor ends further ahead of it than this */
    STRETCH_WINDOW = 176 * STRETCH_HIGHEST_RATE / 1000,
};

struct stretch_goal {
    int rate;
    int ideal;       /* the jump that would keep the tempo exactly */
    int least, most; /* jumps beyond these would leave the sound */
    int hop;         /* the longest that the crossfade may be, if less than STRETCH_HOP_MS */
    bool is_last;    /* the jump should be `ideal` or a little more, so that no tail is lost */
};

struct stretch_search {
    int rate, ideal, hop;
    int least, most;
    int first, count; /* the window to be searched; no `count` if the head should go straight on */
    bool is_last, spares_attacks;
};

struct stretch_hop {
    int jump, frames;
    float likeness; /* of the two sides of the crossfade: 0 to 1 */
};

struct stretch_search stretch_plan(struct stretch_goal goal);

/* `window` is the search's frames, in mono. */
struct stretch_hop stretch_choose(struct stretch_search search, const float *window);

/* Fades from `old` to `fresh`, in place and at an even power. `share` is how far the crossfade has
 * come, and `slope` what a frame adds to that. */
void stretch_crossfade(float *fresh, const float *old, int frames, float share, float slope,
                       float likeness);
