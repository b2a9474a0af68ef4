#include "device/clock.h"

#include <stdlib.h>

#include "device/driver.h"
#include "device/null_clock.h"
#include "mix/mixer.h"
#include "platform/alarm.h"

struct clock {
    enum clock_kind kind;
    struct pacer pacer;
    struct null_clock *null_clock; /* NULL under the manual clock */
    struct driver *driver;         /* NULL until a device is needed */
    float null_block[];
};

static bool start_threads(struct clock *clock, const struct clock_options *options) {
    if (clock->kind == CLOCK_KIND_MANUAL) return true;
    if (clock->kind == CLOCK_KIND_DEVICE) {
        clock->pacer.claimed_until_ns = os_now_ns() + MILLISECONDS(CLOCK_FIRST_TRY_MS);
        clock->driver = driver_start(&clock->pacer, options);
        if (!clock->driver) return false;
    }
    clock->null_clock = null_clock_start(&clock->pacer, clock->driver);
    return clock->null_clock;
}

struct clock *clock_start(struct mixer *mixer, const struct clock_options *options,
                          struct fault *fault) {
    size_t samples = (size_t)options->block * layout_channels(options->layout);
    struct clock *clock = malloc(sizeof *clock + samples * sizeof(float));
    if (clock) {
        *clock = (struct clock){.kind = options->kind,
                                .pacer = {.mixer = mixer,
                                          .rate = options->rate,
                                          .block = options->block,
                                          .layout = options->layout,
                                          .has_deadline = options->kind != CLOCK_KIND_MANUAL,
                                          .first_time = mixer_time(mixer),
                                          .epoch_ns = os_now_ns(),
                                          .null_block = clock->null_block}};
        if (!os_alarm_init(&clock->pacer.null_clock_alarm))
            free(clock);
        else if (start_threads(clock, options))
            return clock;
        else
            clock_stop(clock);
    }
    fault_format(fault, FAULT_LIMIT, "cannot start the clock: out of memory or threads");
    return NULL;
}

void clock_stop(struct clock *clock) {
    if (!clock) return;
    if (clock->null_clock) null_clock_stop(clock->null_clock);
    if (!clock->driver || driver_stop(clock->driver)) {
        os_alarm_destroy(&clock->pacer.null_clock_alarm);
        free(clock);
        return;
    }
    /* A hung device may yet call back. So the turn is taken for good, which keeps that callback
     * away from the mixer. */
    while (!pacer_try_turn(&clock->pacer)) uv_sleep(1);
}

void clock_render(struct clock *clock, float *samples) {
    pacer_render(&clock->pacer, samples);
}

void clock_get_status(struct clock *clock, struct clock_status *status) {
    *status = (struct clock_status){.kind = clock->kind,
                                    .underruns = clock->pacer.underruns,
                                    .load = clock->pacer.load,
                                    .load_peak = clock->pacer.load_peak};
    if (clock->kind == CLOCK_KIND_DEVICE) driver_get_status(clock->driver, status);
}

int64_t clock_monotonic_ns(const struct clock *clock, uint64_t time) {
    if (clock->kind == CLOCK_KIND_MANUAL) return os_now_ns();
    return pacer_due_ns(&clock->pacer, (int64_t)(time - clock->pacer.first_time));
}

void clock_wake(struct clock *clock) {
    if (clock->null_clock) null_clock_wake(clock->null_clock);
}

struct driver *clock_driver(struct clock *clock) {
    if (!clock->driver) clock->driver = driver_start(&clock->pacer, NULL);
    return clock->driver;
}
