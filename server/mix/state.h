/* The mixer's own state, shared by the files of mix/. */
#pragma once

#include "base/list.h"
#include "dsp/ramp.h"
#include "dsp/resample.h"
#include "dsp/spatial.h"
#include "mix/command.h"
#include "mix/mailbox.h"
#include "mix/motion.h"
#include "mix/voices/shed.h"
#include "mix/voices/voice_buffer.h"

/* A voice whose every gain together is under -90 dB is virtual. */
#define AUDIBLE_GAIN 3.1623e-5f

/* Readings for the control thread. Each stands alone, so they need no order. */
#define SHOW(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define SHOWN(field) atomic_load_explicit(&(field), memory_order_relaxed)

struct mixer {
    struct mixer_options options;
    int channels;
    int frames;            /* of a slice */
    float slice_step;      /* one over that */
    uint32_t cut_frames;   /* a stop, pause or seek takes this long */
    uint32_t quick_frames; /* any other change does */
    const struct blend_kernels *blend;
    const struct resample_kernels *resample;
    const struct lowpass_kernels *lowpass;
    const struct spatial_kernels *spatial;

    uint64_t time; /* of the slice in hand, or of the next */
    struct link scenes;
    struct head head;
    struct hearing_stage *hearing;
    struct ramp fade;
    struct message fade_out;
    struct output_capture *captures;
    _Atomic bool captures_leaving;
    struct shedder shedder;
    float peak_fall; /* over one slice */

    struct mailbox mailbox;

    struct {
        _Atomic uint64_t time;
        _Atomic int audible, shed;
        _Atomic float peak;
        _Atomic bool faded_out;
    } shown;

    struct voice_buffers buffers;
    alignas(SIMD_ALIGNMENT) float sum[LAYOUT_MAX_CHANNELS][MIX_ROW];
};

/* How many frames a change takes, given its `fade` in seconds. */
static inline uint32_t mixer_fade_frames(const struct mixer *mixer, float fade, uint32_t least) {
    double frames = (double)fade * mixer->options.rate + 0.5;
    return frames < least ? least : (uint32_t)MIN(frames, UINT32_MAX);
}

/* Zeroed, aligned for any kernel, and for free(). It is written here, on the control thread, so
 * that the audio thread meets no fresh page. */
void *mix_allocate(size_t size);

static inline void rows_point(float *pointers[], float (*rows)[MIX_ROW], int count) {
    for (int i = 0; i < count; i++) pointers[i] = rows[i];
}
