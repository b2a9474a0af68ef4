/* The resampler: reading a sample view at any speed.
 *
 * Output frame i is the view's value at playhead + i x step. The resampler keeps no state and
 * adds no delay: it reads both behind and ahead, across loop seams too. It does not move the
 * playhead; call it for each channel, then playhead_advance(). The step is constant for a whole
 * call, so a quick glide of pitch wants short calls. A step of STEP_ONE from a whole frame
 * copies the samples bit for bit. Any address and any number of frames will do. */
#pragma once

#include "dsp/blend.h"
#include "dsp/sample_view.h"

/* RESAMPLE_WIDE is RESAMPLE_HIGH with a longer filter, which is flat to 80% of the sound's band. */
enum resample_quality { RESAMPLE_HIGH, RESAMPLE_FAST, RESAMPLE_WIDE };

/* What "high" means for a sound: at a low rate, the top of its band is well within hearing. */
static inline enum resample_quality resample_high_for(int sound_rate) {
    return sound_rate <= 32000 ? RESAMPLE_WIDE : RESAMPLE_HIGH;
}

/* No frame further than this from a position that is played affects the output. */
enum { RESAMPLE_MAX_REACH = 256 };

/* The same for one step: at most 16 frames at steps up to 2. */
int resample_reach(uint64_t step, enum resample_quality quality);

enum { RESAMPLE_MAX_ADD = 256 };

struct resample_job {
    struct sample_view view;
    struct playhead playhead;
    uint64_t step;
    enum resample_quality quality;
    /* Optional: a job that will run soon, whose frames are prefetched meanwhile. The very next one
     * is too soon for memory to answer. */
    const struct resample_job *upcoming;
};

struct resample_kernels {
    void (*write)(const struct resample_job *job, int frames, float *out);

    /* write(), then blend's add(), for up to RESAMPLE_MAX_ADD frames: in one pass with 2 or 3
     * targets. */
    void (*add)(const struct resample_job *job, int frames, const struct blend_target *targets,
                int target_count);
};

SIMD_DECLARE(resample_kernels);
