#include "dsp/shelf_filter.h"

#include "base/numbers.h"

#define LEAST_GAIN 1e-6f
#define FLATTEST_Q 0.70710678f

static struct eq_tuning tune(struct shelf_goal goal, float gain) {
    return eq_tune(goal.shape, goal.frequency, 20 * log10f(MAX(gain, LEAST_GAIN)), FLATTEST_Q,
                   (float)goal.rate);
}

void shelf_filter_run(struct shelf_filter *filter, struct shelf_goal goal, float *const *signals,
                      int count, int frames, bool fresh) {
    bool was_on = filter->is_on && !fresh;
    filter->is_on = goal.gain != 1;
    if (!was_on && !filter->is_on) return;
    struct eq_tuning from = filter->applied, to = filter->applied = tune(goal, goal.gain);
    if (!was_on) {
        from = fresh ? to : tune(goal, 1);
        for (int i = 0; i < count; i++)
            filter->states[i] = (struct eq_state){.low = fresh ? 0 : signals[i][0]};
    }
    if (!eq_tunings_are_equal(&from, &to)) {
        eq_glide(&from, &to, filter->states, signals, count, frames);
        return;
    }
    /* Made anew for each run: if kept, the matrices would be most of a voice's memory. */
    const struct eq_kernels *kernels = goal.kernels;
    struct eq_matrix matrix;
    eq_matrix_init(&matrix, &to, kernels->lanes);
    for (int i = 0; i < count; i++) kernels->run(&matrix, &filter->states[i], signals[i], frames);
}
