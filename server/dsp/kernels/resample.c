/* "fast" is a plain cubic through four frames of the source.
 *
 * "high" has two stages. A fixed low-pass, chosen by the step, first leaves a signal that is
 * oversampled about twice: at steps up to 2 it doubles the rate, and steps above 3.2 are halved
 * until they are not. On such a signal a cubic is as clean as a long windowed sinc. Neither stage
 * looks up coefficients by phase or sums across lanes, which is where a sinc spends its time. */
#include "dsp/resample.h"

#include "base/numbers.h"
#include "dsp/kernels/interpolate.h"
#include "dsp/kernels/prefilter.h"

enum {
    CHUNK_FRAMES = 256, /* of output at a time, so that the stages meet in the nearest cache */
    CHUNK_SPAN = 2048,  /* and at most so many frames of the source */
    CACHE_LINE = 64,
    SLACK = 3 * VECTOR_LANES,
    SCRATCH_FRAMES = CHUNK_SPAN + 2 * RESAMPLE_MAX_REACH + 4 * SLACK,
};

struct scratch {
    _Alignas(SIMD_ALIGNMENT) float stretch[SCRATCH_FRAMES];
    _Alignas(SIMD_ALIGNMENT) float filtered[SCRATCH_FRAMES];
};

static const struct blend_kernels *const blend = &SIMD_TABLE(blend_kernels, SIMD_SUFFIX);

/* `count` frames of the source, followed by SLACK more that are safe to read. */
VECTOR_INLINE const float *read_view(const struct resample_job *job, int offset, int count,
                                     float *scratch) {
    const float *in_place = sample_view_peek(&job->view, &job->playhead, offset, count + SLACK);
    if (in_place) return in_place;
    sample_view_copy(&job->view, &job->playhead, offset, count, scratch);
    memset(scratch + count, 0, SLACK * sizeof *scratch);
    return scratch;
}

static int frames_spanned(uint64_t position, uint64_t step, int frames) {
    return (int)((position + step * (frames - 1)) >> 32) + 4;
}

VECTOR_INLINE struct course prepare_plain(const struct resample_job *job, int frames,
                                          struct scratch *scratch) {
    int count = frames_spanned(job->playhead.fraction, job->step, frames);
    const float *before = read_view(job, -2, count + 1, scratch->stretch);
    return (struct course){before + 1, job->playhead.fraction, job->step};
}

/* `count` frames of the source at 1 / 2^halvings of its rate, from `offset` of them. Frame i of a
 * halved signal lies at 2 i - 1/2 in the one that it came from. */
static const float *read_halved(const struct resample_job *job, int halvings, int offset, int count,
                                struct scratch *scratch) {
    int counts[MAX_HALVINGS + 1] = {count};
    for (int i = 0; i < halvings; i++) {
        counts[i + 1] = 2 * (counts[i] - 1 + HALVING_PAIRS);
        offset = 2 * offset - HALVING_PAIRS;
    }
    const float *in = read_view(job, offset, counts[halvings], scratch->stretch);
    for (int i = halvings - 1; i >= 0; i--) {
        prefilter_halve(in, counts[i], scratch->filtered, scratch->stretch);
        in = scratch->stretch;
    }
    return in;
}

static struct course prepare_smooth(const struct resample_job *job, struct resample_plan plan,
                                    int frames, struct scratch *scratch) {
    const struct resample_band *band = plan.band;
    uint64_t position = job->playhead.fraction + (STEP_ONE << plan.halvings) / 2 - STEP_ONE / 2;
    /* The filter starts `lead` frames back, which puts its second result half of one of its own
     * frames before the playhead's whole frame. */
    int lead = band->doubles ? 1 : 2;
    struct course course = {scratch->filtered,
                            (position >> plan.halvings << band->doubles) + STEP_ONE / 2,
                            job->step >> plan.halvings << band->doubles};
    int count =
        (frames_spanned(course.position, course.step, frames) + band->doubles) >> band->doubles;
    int behind = band->pairs - 1, offset = -lead - behind, length = behind + count + band->pairs;
    const float *in = plan.halvings ? read_halved(job, plan.halvings, offset, length, scratch)
                                    : read_view(job, offset, length, scratch->stretch);
    prefilter_band(band, in + behind, count, scratch->filtered);
    return course;
}

VECTOR_INLINE struct warming warming_for(const struct resample_job *job) {
    const struct resample_job *next = job->upcoming ? job->upcoming : job;
    uintptr_t playhead = (uintptr_t)next->view.data + next->playhead.frame * sizeof(float);
    uint64_t stride = next->step * VECTOR_LANES * sizeof(float) >> 32;
    return (struct warming){playhead - CACHE_LINE / 2, MIN(stride + stride / 8 + 1, CACHE_LINE)};
}

static int chunk_frames(uint64_t step) {
    if (step <= CHUNK_SPAN / CHUNK_FRAMES * STEP_ONE) return CHUNK_FRAMES;
    return (int)MAX(1, CHUNK_SPAN * STEP_ONE / step);
}

VECTOR_INLINE void resample_chunk(const struct resample_job *job, int frames,
                                  const struct blend_target *targets, int target_count) {
    struct scratch scratch;
    struct resample_plan plan = resample_plan_for(job->step, job->quality);
    if (plan.band) {
        struct course course = prepare_smooth(job, plan, frames, &scratch);
        interpolate(course, true, warming_for(job), frames, targets, target_count);
    } else {
        struct course course = prepare_plain(job, frames, &scratch);
        interpolate(course, false, warming_for(job), frames, targets, target_count);
    }
}

static bool is_copy(const struct resample_job *job) {
    return job->step == STEP_ONE && !job->playhead.fraction;
}

static void write_frames(const struct resample_job *job, int frames, float *out) {
    if (is_copy(job)) {
        sample_view_copy(&job->view, &job->playhead, 0, frames, out);
        return;
    }
    struct resample_job rest;
    for (int chunk = chunk_frames(job->step);; frames -= chunk, out += chunk, job = &rest) {
        resample_chunk(job, MIN(chunk, frames), &(struct blend_target){.out = out}, 0);
        if (frames <= chunk) return;
        rest = *job;
        playhead_advance(&rest.playhead, &rest.view, rest.step, chunk);
    }
}

static __attribute__((noinline)) void add_in_two_passes(const struct resample_job *job, int frames,
                                                        const struct blend_target *targets,
                                                        int target_count) {
    _Alignas(SIMD_ALIGNMENT) float written[RESAMPLE_MAX_ADD];
    const float *in = is_copy(job) ? sample_view_peek(&job->view, &job->playhead, 0, frames) : NULL;
    if (!in) write_frames(job, frames, written);
    blend->add(in ? in : written, frames, targets, target_count);
}

static void add(const struct resample_job *job, int frames, const struct blend_target *targets,
                int target_count) {
    bool fuses = !is_copy(job) && frames <= chunk_frames(job->step);
    if (fuses && target_count == 2)
        resample_chunk(job, frames, targets, 2);
    else if (fuses && target_count == 3)
        resample_chunk(job, frames, targets, 3);
    else
        add_in_two_passes(job, frames, targets, target_count);
}

SIMD_DEFINE(resample_kernels) = {.write = write_frames, .add = add};
