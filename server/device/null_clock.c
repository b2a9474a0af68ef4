#include "device/null_clock.h"

#include <stdlib.h>

#include "base/log.h"
#include "device/driver.h"

#define AWAKE_NS MILLISECONDS(500)
#define DOZE_NS MILLISECONDS(100)
#define MOST_BEHIND_NS MILLISECONDS(2000) /* further behind than this, it gives the time up */
#define FIRST_CLAIM_POLL_NS MILLISECONDS(2)

struct null_clock {
    struct pacer *pacer;
    struct driver *driver;
    uv_thread_t thread;
    _Atomic bool stopping;
    _Atomic int64_t awake_until_ns;
};

static bool is_due(const struct pacer *pacer, int64_t now) {
    return pacer->claimed_until_ns <= now && pacer_due_ns(pacer, pacer->frames) <= now;
}

static void render_due_block(struct null_clock *clock, int64_t now) {
    struct pacer *pacer = clock->pacer;
    if (!is_due(pacer, now)) return;
    if (!pacer->frames) {
        if (pacer->claimed_until_ns) log_line("no audio device has answered yet: keeping time");
        pacer_align(pacer, now, 1);
    } else if (now - pacer_due_ns(pacer, pacer->frames) > MOST_BEHIND_NS) {
        pacer_align(pacer, now, 1);
        pacer->underruns++;
    }
    pacer_render(pacer, pacer->null_block);
    if (!pacer->device_dozes || pacer->silent_frames) return;
    pacer->holds_block = true;
    pacer->claimed_until_ns = os_now_ns() + MILLISECONDS(CLOCK_FIRST_TRY_MS);
    pacer->device_dozes = false;
    driver_alert(clock->driver);
}

static void catch_up(struct null_clock *clock, int64_t now) {
    while (is_due(clock->pacer, now) && !clock->stopping) {
        if (pacer_try_turn(clock->pacer)) {
            render_due_block(clock, now);
            pacer_end_turn(clock->pacer);
        } else {
            uv_sleep(1);
        }
    }
}

static int64_t next_waking(const struct null_clock *clock, int64_t now) {
    const struct pacer *pacer = clock->pacer;
    int64_t claimed_until = pacer->claimed_until_ns;
    if (claimed_until > now) return pacer->frames ? claimed_until : now + FIRST_CLAIM_POLL_NS;
    return now < clock->awake_until_ns ? pacer_due_ns(pacer, pacer->frames) : now + DOZE_NS;
}

static void run(void *context) {
    struct null_clock *clock = context;
    while (!clock->stopping) {
        int64_t now = os_now_ns();
        catch_up(clock, now);
        os_alarm_wait(&clock->pacer->null_clock_alarm, next_waking(clock, now));
    }
}

struct null_clock *null_clock_start(struct pacer *pacer, struct driver *driver) {
    struct null_clock *clock = calloc(1, sizeof *clock);
    if (!clock) return NULL;
    clock->pacer = pacer;
    clock->driver = driver;
    if (!uv_thread_create(&clock->thread, run, clock)) return clock;
    free(clock);
    return NULL;
}

void null_clock_stop(struct null_clock *clock) {
    clock->stopping = true;
    os_alarm_ring(&clock->pacer->null_clock_alarm);
    uv_thread_join(&clock->thread);
    free(clock);
}

void null_clock_wake(struct null_clock *clock) {
    int64_t now = os_now_ns();
    /* The margin covers a thread that is deciding to doze at this very moment. */
    bool may_doze = atomic_exchange(&clock->awake_until_ns, now + AWAKE_NS) < now + DOZE_NS;
    if (!may_doze) return;
    catch_up(clock, now);
    os_alarm_ring(&clock->pacer->null_clock_alarm);
}
