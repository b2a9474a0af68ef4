#include "dsp/convolver.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

#include "base/numbers.h"
#include "platform/memory.h"

enum { GROWTH = 8, LARGEST_PARTITION = 32768, MOST_STAGES = 4 };

struct stage {
    int size, partitions;
    int offset;      /* of its first partition in the response */
    int passes;      /* that bring a transform down to pieces of one block */
    size_t spectra;  /* where its table lies among a channel's floats */
    size_t own_data; /* where its buffers lie among a signal's floats */
};

struct plan {
    struct convolver_shape shape;
    struct stage stages[MOST_STAGES];
    int stage_count, largest;
    size_t channel_floats, signal_floats;
};

struct convolver_response {
    struct plan plan;
    const struct spectrum_kernels *kernels;
    const struct blend_kernels *blend;
    struct complex_row roots, scratch;
    alignas(SIMD_ALIGNMENT) float data[]; /* each channel's spectra, then those two */
};

/* How far a stage is with its work on the last `size` frames of input. */
struct progress {
    int block;      /* of those frames */
    int task, cost; /* the next to do, and what those before it took */
    int newest;     /* the slot of that input's spectrum */
    int working;    /* which of the two buffers holds it; the other trades output for input */
};

struct convolver {
    const struct convolver_response *response;
    struct progress progress[MOST_STAGES];
    alignas(SIMD_ALIGNMENT) float data[];
};

/* A signal's floats for one stage: two complex buffers, the overlap, and a table of past input. */
enum { OVERLAP_AT = 4, HISTORY_AT = 5 };

static struct plan plan_for(struct convolver_shape shape) {
    struct plan plan = {.shape = shape};
    for (int size = shape.block, offset = 0; offset < shape.frames; size *= GROWTH) {
        int next = size * GROWTH;
        /* A further stage pays once it has more than two partitions. */
        int end = next <= LARGEST_PARTITION && shape.frames > 4 * next ? 2 * next : shape.frames;
        int partitions = (end - offset + size - 1) / size;
        plan.stages[plan.stage_count++] = (struct stage){size,
                                                         partitions,
                                                         offset,
                                                         __builtin_ctz(size / shape.block),
                                                         plan.channel_floats,
                                                         plan.signal_floats};
        plan.channel_floats += 2 * (size_t)size * partitions;
        plan.signal_floats += (size_t)size * (HISTORY_AT + 2 * partitions);
        plan.largest = size;
        offset = end;
    }
    return plan;
}

size_t convolver_response_bytes(struct convolver_shape shape) {
    struct plan plan = plan_for(shape);
    return sizeof(struct convolver_response) +
           (shape.channels * plan.channel_floats + 4 * (size_t)plan.largest) * sizeof(float);
}

size_t convolver_bytes(struct convolver_shape shape, int signals) {
    return sizeof(struct convolver) + signals * plan_for(shape).signal_floats * sizeof(float);
}

static struct complex_row row_at(float *floats, int size) {
    return (struct complex_row){floats, floats + size};
}

struct convolver_response *convolver_response_create_with(struct convolver_shape shape,
                                                          const struct spectrum_kernels *kernels,
                                                          const struct blend_kernels *blend) {
    struct convolver_response *response =
        os_aligned_alloc(SIMD_ALIGNMENT, convolver_response_bytes(shape));
    if (!response) return NULL;
    struct plan plan = plan_for(shape);
    float *after = response->data + shape.channels * plan.channel_floats;
    *response = (struct convolver_response){plan, kernels, blend, row_at(after, plan.largest),
                                            row_at(after + 2 * (size_t)plan.largest, plan.largest)};
    return response;
}

void convolver_response_destroy(struct convolver_response *response) {
    os_aligned_free(response);
}

/* Gives `node`, whose constant c has this angle, and all the nodes under it their roots. */
static void fill_roots(struct complex_row roots, int count, int node, double angle) {
    if (node >= count) return;
    roots.real[node] = (float)cos(angle / 2), roots.imaginary[node] = (float)sin(angle / 2);
    fill_roots(roots, count, 2 * node, angle / 2);
    fill_roots(roots, count, 2 * node + 1, angle / 2 + M_PI);
}

static void fill_stage(struct convolver_response *response, const struct stage *stage,
                       const float *samples, float *table) {
    struct complex_row points = response->scratch;
    int size = stage->size;
    for (int i = 0; i < stage->partitions; i++) {
        int first = stage->offset + i * size;
        int count = samples ? MIN(size, response->plan.shape.frames - first) : 0;
        memset(points.real, 0, size * sizeof(float));
        memset(points.imaginary, 0, size * sizeof(float));
        /* The way back from a spectrum multiplies by the size. */
        for (int at = 0; at < count; at++) points.real[at] = samples[first + at] / (float)size;
        response->kernels->split_all(points, size, response->roots, 1);
        response->kernels->store(points, size, table, stage->partitions, i);
    }
}

void convolver_response_fill(struct convolver_response *response, const float *samples) {
    const struct plan *plan = &response->plan;
    fill_roots(response->roots, plan->largest, 1, M_PI / 2);
    for (int channel = 0; channel < plan->shape.channels; channel++)
        for (const struct stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
             stage++)
            fill_stage(response, stage,
                       samples ? samples + (size_t)channel * plan->shape.frames : NULL,
                       response->data + channel * plan->channel_floats + stage->spectra);
}

struct convolver *convolver_create(const struct convolver_response *response, int signals) {
    size_t bytes = convolver_bytes(response->plan.shape, signals);
    struct convolver *convolver = os_aligned_alloc(SIMD_ALIGNMENT, bytes);
    if (!convolver) return NULL;
    memset(convolver, 0, bytes);
    convolver->response = response;
    return convolver;
}

void convolver_destroy(struct convolver *convolver) {
    os_aligned_free(convolver);
}

int convolver_tail_frames(const struct convolver *convolver) {
    const struct plan *plan = &convolver->response->plan;
    return plan->shape.frames + 4 * plan->largest;
}

/* One stage of one signal. */
struct work {
    const struct convolver_response *response;
    const struct stage *stage;
    const struct progress *progress;
    const float *spectra;
    float *data;
};

static struct complex_row buffer(const struct work *work, int which) {
    return row_at(work->data + 2 * (size_t)which * work->stage->size, work->stage->size);
}

/* Takes one block's worth of points to their bins, through the response, and back. */
static void filter_piece(const struct work *work, int piece) {
    const struct spectrum_kernels *kernels = work->response->kernels;
    const struct stage *stage = work->stage;
    int block = work->response->plan.shape.block, node = stage->size / block + piece;
    int slots = stage->partitions, newest = work->progress->newest;
    size_t in_table = 2 * (size_t)piece * block * slots;
    float *history = work->data + HISTORY_AT * (size_t)stage->size + in_table;
    struct complex_row points =
        complex_row_from(buffer(work, work->progress->working), piece * block);
    kernels->split_all(points, block, work->response->roots, node);
    kernels->store(points, block, history, slots, newest);
    kernels->multiply(points, block, work->spectra + in_table, history, slots, newest);
    kernels->join_all(points, block, work->response->roots, node);
}

/* A stage's tasks are: its passes down, in parts of one block of butterflies; each piece; and the
 * passes back up. */
static int tasks_down(const struct stage *stage) {
    return stage->passes << stage->passes >> 1;
}

static void do_task(const struct work *work, int task) {
    const struct spectrum_kernels *kernels = work->response->kernels;
    const struct stage *stage = work->stage;
    int pieces = 1 << stage->passes, down = tasks_down(stage);
    if (task >= down && task < down + pieces) {
        filter_piece(work, task - down);
        return;
    }
    int part = task < down ? task : 2 * down + pieces - 1 - task;
    int block = work->response->plan.shape.block, depth = part >> (stage->passes - 1);
    int half = stage->size >> (depth + 1), first = (part & (pieces / 2 - 1)) * block;
    int across = first / half;
    (task < down ? kernels->split : kernels->join)(
        complex_row_from(buffer(work, work->progress->working), first + across * half), half, block,
        work->response->roots, (1 << depth) + across);
}

/* The task that this block stops at, so that each block has done its share of the cost. */
static int take_tasks(const struct stage *stage, int block, struct progress *progress) {
    int pieces = 1 << stage->passes, down = tasks_down(stage);
    int piece_cost = __builtin_ctz(block) + stage->partitions; /* against 1 for part of a pass */
    int total = 2 * down + pieces * piece_cost;
    int due = (int)((int64_t)total * (progress->block + 1) / pieces), task = progress->task;
    for (; progress->cost < due; task++)
        progress->cost += task >= down && task < down + pieces ? piece_cost : 1;
    return task;
}

static void put_input(const struct work *work, int which, const float *input) {
    int block = work->response->plan.shape.block;
    struct complex_row to = complex_row_from(buffer(work, which), work->progress->block * block);
    memcpy(to.real, input, block * sizeof(float));
    memset(to.imaginary, 0, block * sizeof(float));
}

static void add_output(const struct work *work, int which, float *output) {
    int block = work->response->plan.shape.block, at = work->progress->block * block;
    struct complex_row from = complex_row_from(buffer(work, which), at);
    float *overlap = work->data + OVERLAP_AT * (size_t)work->stage->size + at;
    struct blend_target target = {.out = output, .gain = 1};
    work->response->blend->add(from.real, block, &target, 1);
    work->response->blend->add(overlap, block, &target, 1);
    memcpy(overlap, from.imaginary, block * sizeof(float));
}

static void run_signal(struct convolver *convolver, int index, int channel, const int *last_tasks,
                       float *signal) {
    const struct convolver_response *response = convolver->response;
    const struct plan *plan = &response->plan;
    const float *input = NULL;
    for (int i = 0; i < plan->stage_count; i++) {
        const struct stage *stage = &plan->stages[i];
        const struct progress *progress = &convolver->progress[i];
        struct work work = {response, stage, progress,
                            response->data + channel * plan->channel_floats + stage->spectra,
                            convolver->data + index * plan->signal_floats + stage->own_data};
        int spare = !progress->working;
        if (i == 0) { /* it is heard in this very block, and its spare buffer keeps the input */
            put_input(&work, spare, signal), put_input(&work, progress->working, signal);
            input = buffer(&work, spare).real;
            memset(signal, 0, plan->shape.block * sizeof(float));
        }
        for (int task = progress->task; task < last_tasks[i]; task++) do_task(&work, task);
        add_output(&work, i == 0 ? progress->working : spare, signal);
        if (i > 0) put_input(&work, spare, input);
    }
}

void convolver_run(struct convolver *convolver, float *const *signals, const int *channels,
                   int count) {
    const struct plan *plan = &convolver->response->plan;
    int last_tasks[MOST_STAGES] = {0};
    for (int i = 0; i < plan->stage_count; i++)
        last_tasks[i] = take_tasks(&plan->stages[i], plan->shape.block, &convolver->progress[i]);
    for (int i = 0; i < count; i++) run_signal(convolver, i, channels[i], last_tasks, signals[i]);
    for (int i = 0; i < plan->stage_count; i++) {
        struct progress *progress = &convolver->progress[i];
        const struct stage *stage = &plan->stages[i];
        progress->task = last_tasks[i];
        if (++progress->block < 1 << stage->passes) continue;
        *progress = (struct progress){
            .newest = (progress->newest ? progress->newest : stage->partitions) - 1,
            .working = !progress->working};
    }
}
