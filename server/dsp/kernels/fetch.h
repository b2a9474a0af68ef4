/* Fetching the four frames around each of a vector's worth of evenly spaced positions. */
#pragma once

#include "base/numbers.h"
#include "dsp/kernels/shuffle.h"
#include "dsp/sample_view.h"

/* Position i lies between frames[n + 1] and frames[n + 2], where n = (position + i x step) >> 32.
 * frames[-1], and two vectors past the last frame needed, may be read but are not used. */
struct course {
    const float *frames;
    uint64_t position, step;
};

/* Cheapest first. */
enum fetch {
    FETCH_SLIP,   /* near a step of 1, each lane is at its own frame of a plain load, or the next */
    FETCH_WINDOW, /* the positions lie within a window that one instruction can permute */
    FETCH_HALVES, /* each half of them does */
    FETCH_ROWS,   /* a load for each lane, transposed: any step */
};

/* Slipping pays where a select is one instruction and a wide window is not. */
#if VECTOR_LANES == 8 || (VECTOR_LANES == 4 && defined(__aarch64__))
#define MAX_SLIP (STEP_ONE / (VECTOR_LANES - 1) - 4)
#endif

/* A wide window is loaded once for all four taps, and a narrow one again for each. The first taps
 * may lie in so many of its frames. */
enum { SHARES_WINDOW = VECTOR_LANES == 16, WINDOW_SPAN = VECTOR_WINDOW - 3 * SHARES_WINDOW };

VECTOR_INLINE enum fetch fetch_for(uint64_t step) {
#ifdef MAX_SLIP
    if (step - (STEP_ONE - MAX_SLIP) < 2 * MAX_SLIP) return FETCH_SLIP;
#endif
#if VECTOR_LANES >= 8
    if (step <= STEP_ONE * (WINDOW_SPAN - 1) / (VECTOR_LANES - 1)) return FETCH_WINDOW;
#endif
#if VECTOR_LANES == 16
    if (step <= STEP_ONE * (WINDOW_SPAN - 1) / (VECTOR_LANES / 2 - 1)) return FETCH_HALVES;
#endif
    (void)step;
    return FETCH_ROWS;
}

/* A course under way. Fractions are offset by half, so that they compare and convert as signed. */
struct cursor {
    struct course course;
    vint phases;      /* each lane's fraction */
    vint carry_below; /* a lane whose phase is below this has wrapped into its next frame */
    vint frames;      /* each lane's whole frames from lane 0, before that carry */
};

VECTOR_INLINE struct cursor cursor_start(struct course course, enum fetch fetch) {
    vuint lanes = {VECTOR_EACH()};
    /* With even fractions, no phase is ever INT32_MAX. */
    course.position &= ~(uint64_t)1, course.step &= ~(uint64_t)1;
    vuint offsets = lanes * (uint32_t)course.step + 0x80000000u;
    struct cursor cursor = {
        course, (vint)(offsets + (uint32_t)course.position), (vint)offsets, {0}};
    if (fetch == FETCH_HALVES) { /* each half counts from its own first lane */
        lanes %= MAX(VECTOR_LANES / 2, 1);
        cursor.carry_below = (vint)(lanes * (uint32_t)course.step + 0x80000000u);
    }
    if (fetch == FETCH_WINDOW || fetch == FETCH_HALVES) {
        uint32_t coarse = course.step >> 16, fine = course.step & 0xffff;
        cursor.frames = (vint)((lanes * coarse + (lanes * fine >> 16)) >> 16);
    } else if (fetch == FETCH_SLIP && course.step < STEP_ONE) {
        /* Lanes fall behind, so start a frame early, and have lane 0 always carry. */
        cursor.course.frames--;
        cursor.carry_below ^= lanes == 0;
    }
    return cursor;
}

VECTOR_INLINE void cursor_advance(struct cursor *cursor) {
    cursor->course.position += cursor->course.step * VECTOR_LANES;
    cursor->phases = (vint)((vuint)cursor->phases + (uint32_t)cursor->course.step * VECTOR_LANES);
}

/* Lanes from `lanes` on repeat the last position, so that nothing past it is read. */
VECTOR_INLINE void fetch_rows(const struct course *course, int lanes, vfloat taps[4]) {
    const float *rows[VECTOR_LANES];
    uint64_t position = course->position;
    VECTOR_UNROLL
    for (int lane = 0; lane < VECTOR_LANES; lane++) {
        rows[lane] = course->frames + (position >> 32);
        if (lane + 1 < lanes) position += course->step;
    }
    vector_load_columns(rows, 0, taps);
}

VECTOR_INLINE void cursor_fetch(const struct cursor *cursor, enum fetch fetch, vfloat taps[4]) {
    const float *window = cursor->course.frames + (cursor->course.position >> 32);
    vint carries = cursor->phases < cursor->carry_below;
    if (fetch == FETCH_SLIP) {
        vfloat own = vector_load(window);
        VECTOR_UNROLL
        for (int k = 0; k < 4; k++) {
            vfloat next = vector_load(window + k + 1);
            VECTOR_IN_REGISTER(next);
            taps[k] = vector_select(carries, next, own);
            own = next;
        }
    } else if (fetch == FETCH_WINDOW) {
        VECTOR_UNROLL
        for (int k = 0; k < 4; k++)
            taps[k] = SHARES_WINDOW ? vector_pick(window, cursor->frames - carries + k)
                                    : vector_pick(window + k, cursor->frames - carries);
    } else if (fetch == FETCH_HALVES) {
        const struct course *course = &cursor->course;
        const float *upper =
            course->frames + ((course->position + course->step * (VECTOR_LANES / 2)) >> 32);
        VECTOR_UNROLL
        for (int k = 0; k < 4; k++)
            taps[k] = vector_pick_halves(window, upper, cursor->frames - carries + k);
    } else {
        fetch_rows(&cursor->course, VECTOR_LANES, taps);
    }
}
