#include "device/null_clock.h"

#include <stdlib.h>

#include "base/log.h"
#include "platform/alarm.h"

#define AWAKE_NS MILLISECONDS(500)
#define DOZE_NS MILLISECONDS(100)
#define MOST_BEHIND_NS MILLISECONDS(2000) /* further behind than this, it gives the time up */
#define FIRST_CLAIM_POLL_NS MILLISECONDS(2)

struct null_clock {
    struct pacer *pacer;
    uv_thread_t thread;
    struct os_alarm alarm;
    _Atomic bool stopping;
    _Atomic int64_t awake_until_ns;
    float discarded[]; /* used only while holding the pacer's turn */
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
    pacer_render(pacer, clock->discarded);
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
        os_alarm_wait(&clock->alarm, next_waking(clock, now));
    }
}

struct null_clock *null_clock_start(struct pacer *pacer) {
    size_t samples = (size_t)pacer->block * layout_channels(pacer->layout);
    struct null_clock *clock = calloc(1, sizeof *clock + samples * sizeof(float));
    if (!clock) return NULL;
    clock->pacer = pacer;
    if (os_alarm_init(&clock->alarm)) {
        if (!uv_thread_create(&clock->thread, run, clock)) return clock;
        os_alarm_destroy(&clock->alarm);
    }
    free(clock);
    return NULL;
}

void null_clock_stop(struct null_clock *clock) {
    clock->stopping = true;
    os_alarm_ring(&clock->alarm);
    uv_thread_join(&clock->thread);
    os_alarm_destroy(&clock->alarm);
    free(clock);
}

void null_clock_wake(struct null_clock *clock) {
    int64_t now = os_now_ns();
    /* The margin covers a thread that is deciding to doze at this very moment. */
    bool may_doze = atomic_exchange(&clock->awake_until_ns, now + AWAKE_NS) < now + DOZE_NS;
    if (!may_doze) return;
    catch_up(clock, now);
    os_alarm_ring(&clock->alarm);
}
