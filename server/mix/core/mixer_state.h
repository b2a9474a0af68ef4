/* The state that all of the mixer shares: the format, the kernels, the time and scratch memory.
 * The parts that belong to higher layers are opaque pointers here. */
#pragma once

#include <stdalign.h>

#include "base/list.h"
#include "dsp/lowpass.h"
#include "dsp/ramp.h"
#include "dsp/resample.h"
#include "dsp/spatial.h"
#include "dsp/time_stretch.h"
#include "mix/command.h"
#include "mix/core/cost.h"
#include "mix/core/mailbox.h"
#include "mix/core/motion.h"

/* A voice whose every gain together is under -90 dB is virtual. */
#define AUDIBLE_GAIN 3.1623e-5f

/* Write and read the `shown` fields, which the audio thread leaves for the control thread. Each
 * stands alone, so they need no order. */
#define SHOW(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define SHOWN(field) atomic_load_explicit(&(field), memory_order_relaxed)

/* Floats in a row of one slice. The padding keeps rows out of each other's cache sets. */
enum { MIX_ROW = MIX_MAX_SLICE + SIMD_MAX_LANES };

/* Frames of a stream that can be copied out at a time, with its loop unrolled. */
enum { READER_WINDOW = 2048 };

/* Working memory for any function of the audio thread. Nothing is kept here between calls. */
struct mix_scratch {
    alignas(SIMD_ALIGNMENT) float mono[MIX_ROW];
    float spare[LAYOUT_MAX_CHANNELS][MIX_ROW];
    float window[LAYOUT_MAX_CHANNELS][READER_WINDOW];
    struct {
        float rows[LAYOUT_MAX_CHANNELS][MIX_ROW], window[STRETCH_WINDOW];
    } stretch;
};

/* See mix/render/shedder.c. */
struct shedder {
    float load; /* smoothed */
    uint64_t reviewed_at;
    unsigned suspensions;
};

/* A bus's wish that other scenes sink in the next slice: see mix/buses/ducking.h. The pointers are
 * only compared, since the objects may have ended by then. */
struct duck_request {
    const struct mix_scene *scene;
    const struct mix_bus *bus;
    struct scene_duck_settings settings;
};

/* No scene ducks itself, so these two are all that any scene needs. */
struct duck_requests {
    struct duck_request deepest, of_another_scene;
};

struct mixer {
    struct mixer_options options;
    int channels;
    int frames;            /* of a slice */
    float slice_step;      /* 1 / frames */
    uint32_t cut_frames;   /* a stop, pause or seek takes this long */
    uint32_t quick_frames; /* any other change takes this long */
    float filter_sweep;    /* the factor by which a cutoff may change in one slice */
    const struct blend_kernels *blend;
    const struct resample_kernels *resample;
    const struct lowpass_kernels *lowpass;
    const struct spatial_kernels *spatial;

    uint64_t time; /* of the current slice, or of the next */
    struct link scenes;
    struct head head;
    struct voice_buffers *buffers;
    struct hearing_stage *hearing;
    struct ramp fade;
    struct message fade_out;
    struct output_capture *captures;
    _Atomic bool captures_leaving;
    struct cost_meter meter;
    struct shedder shedder;
    struct duck_requests ducks, next_ducks;
    size_t unswept_applies; /* see mixer_apply() */
    float peak_fall;        /* over one slice */

    struct mailbox mailbox;
    enum fade_curve fade_curve; /* the control thread's, for the commands that it makes */

    struct {
        _Atomic uint64_t time;
        _Atomic int audible, shed;
        _Atomic float peak;
        _Atomic float limiting; /* 1 less the last limiter's gain */
        _Atomic bool faded_out;
    } shown;

    struct mix_scratch scratch;
    alignas(SIMD_ALIGNMENT) float sum[LAYOUT_MAX_CHANNELS][MIX_ROW];
};

/* How many frames a change takes, given its `fade` in seconds. */
static inline uint32_t mixer_fade_frames(const struct mixer *mixer, float fade, uint32_t least) {
    double frames = (double)fade * mixer->options.rate + 0.5;
    return frames < least ? least : (uint32_t)MIN(frames, UINT32_MAX);
}

static inline void rows_point(float *pointers[], float (*rows)[MIX_ROW], int count) {
    for (int i = 0; i < count; i++) pointers[i] = rows[i];
}
