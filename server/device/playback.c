#include "device/playback.h"

#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "device/host.h"
#include "platform/alarm.h"

#define WATCH_NS MILLISECONDS(100)
#define DOZING_WATCH_NS MILLISECONDS(400)
#define SHORT_TRIAL_NS MILLISECONDS(300) /* when other work waits */
#define RETRY_NS MILLISECONDS(150) /* so that a device that comes back is heard within 0.5 s */
#define GAP_WINDOW_NS MILLISECONDS(10000)
#define MOST_LATENCY 0.2
enum { PERSISTENT_GAPS = 3, NO_DEADLINE = 0 };

static bool passes_trial(struct playback *playback, const struct port *port, int64_t deadline) {
    int64_t start = os_now_ns() + 2 * port->latency_ns;
    for (;;) {
        uv_sleep(2);
        int64_t now = os_now_ns();
        if (port->finished || port->raced || (deadline && now > deadline)) return false;
        if (port_has_proved_itself(port)) return true;
        bool hurried = !deadline && playback->is_awaited(playback);
        if (now - start > (hurried ? SHORT_TRIAL_NS : PORT_WAKING_NS)) return false;
    }
}

/* Reports the change before closing the old output, because closing may hang. */
static void replace_output(struct playback *playback, struct output *next) {
    struct output *old = playback->output;
    if (old) output_leave(old);
    playback->pacer->device_dozes = false;
    playback->pacer->silent_frames = 0;
    if (next)
        next->state = OUTPUT_PLAYING;
    else
        playback->pacer->claimed_until_ns = 0;
    playback->output = next;
    playback->gaps_since_ns = os_now_ns();
    playback->changed(playback);
    if (old) output_close(old);
}

static bool move_to(struct playback *playback, const char *id, int64_t deadline,
                    struct fault *fault) {
    struct output *next = output_open(playback->pacer, id, playback->latency, fault);
    if (!next) return false;
    const struct port *port = &next->port;
    if (!passes_trial(playback, port, deadline)) {
        output_close(next);
        return fail(fault, FAULT_DEVICE, "output \"%s\" opens, but does not play in real time", id);
    }
    log_line("playing on \"%s\": %d Hz, %d channels, %.0f ms of latency", id, port->format.rate,
             port->format.channels, (double)port->latency_ns * 1e-6);
    replace_output(playback, next);
    return true;
}

static bool try_device(struct playback *playback, const char *device, int64_t deadline,
                       struct fault *fault) {
    char id[DEVICE_NAME_SIZE];
    if (!catalog_find(DIRECTION_OUTPUT, device, id, fault)) return false;
    bool is_playing = playback->output && !strcmp(playback->output->port.id, id);
    return is_playing || move_to(playback, id, deadline, fault);
}

static void try_default(struct playback *playback) {
    struct fault ignored;
    if (!playback->output) try_device(playback, "", NO_DEADLINE, &ignored);
}

static void search(struct playback *playback) {
    struct fault fault;
    playback->on_chosen = try_device(playback, playback->chosen, NO_DEADLINE, &fault);
    if (!playback->on_chosen && *playback->chosen) try_default(playback);
    if (!playback->tried && !playback->output) {
        log_line("no audio device (%s): keeping time without one, and looking", fault.message);
        replace_output(playback, NULL);
    } else if (!playback->tried && !playback->on_chosen) {
        log_line("%s: using the default until it is there", fault.message);
    }
    playback->tried = true;
    playback->next_try_ns = os_now_ns() + RETRY_NS;
}

static void abandon_output(struct playback *playback) {
    bool was_default = !strcmp(playback->output->port.id, HOST_DEFAULT_DEVICE);
    playback->on_chosen = false;
    playback->next_try_ns = 0;
    replace_output(playback, NULL);
    if (!was_default) try_default(playback); /* first, since a stalled device is slow to refuse */
}

static void watch_gaps(struct playback *playback) {
    struct output *output = playback->output;
    if (output->gaps >= PERSISTENT_GAPS && playback->latency < MOST_LATENCY) {
        double had = fmax(playback->latency, (double)output->port.latency_ns * 1e-9);
        playback->latency = fmin(2 * had, MOST_LATENCY);
        log_line("gaps persist: raising the latency to %.0f ms", playback->latency * 1e3);
        char id[DEVICE_NAME_SIZE];
        memcpy(id, output->port.id, sizeof id);
        struct fault fault;
        /* An exclusive device must be closed before it opens again. */
        if (!move_to(playback, id, NO_DEADLINE, &fault)) {
            playback->on_chosen = false;
            replace_output(playback, NULL);
        }
    } else if (os_now_ns() - playback->gaps_since_ns > GAP_WINDOW_NS) {
        output->gaps = 0;
        playback->gaps_since_ns = os_now_ns();
    }
}

/* The old device plays on until the new one has proved itself. */
static void follow_default(struct playback *playback) {
    struct fault ignored;
    if (stream_has_lost_default(playback->output->port.stream) &&
        !move_to(playback, HOST_DEFAULT_DEVICE, NO_DEADLINE, &ignored))
        abandon_output(playback);
}

static void doze_or_wake(struct playback *playback) {
    struct output *output = playback->output;
    const struct pacer *pacer = playback->pacer;
    if (!output->port.stopped && pacer_has_long_been_silent(pacer)) output_doze(output);
    if (output->port.stopped && !pacer->device_dozes) output_wake(output);
}

int64_t playback_watch(struct playback *playback) {
    if (!playback->wanted) return INT64_MAX;
    if (playback->output) doze_or_wake(playback);
    if (playback->output && port_is_dead(&playback->output->port)) {
        log_line("output \"%s\" has %s: keeping time, and looking for a device",
                 playback->output->port.id, playback->output->port.finished ? "gone" : "stalled");
        playback->pacer->underruns++;
        abandon_output(playback);
    }
    if (playback->output) follow_default(playback);
    if (playback->output) watch_gaps(playback);
    if (!playback->on_chosen && os_now_ns() >= playback->next_try_ns) search(playback);
    int64_t interval = playback->pacer->device_dozes ? DOZING_WATCH_NS : WATCH_NS;
    int64_t next_watch = playback->output ? os_now_ns() + interval : INT64_MAX;
    return playback->on_chosen ? next_watch : MIN(next_watch, playback->next_try_ns);
}

bool playback_use(struct playback *playback, const char *device, int64_t deadline_ns,
                  struct fault *fault) {
    if (!try_device(playback, device, deadline_ns, fault)) return false;
    const char *id = playback->output->port.id;
    memcpy(playback->chosen, id, sizeof playback->chosen);
    if (!strcmp(id, HOST_DEFAULT_DEVICE)) *playback->chosen = 0;
    playback->wanted = playback->on_chosen = playback->tried = true;
    return true;
}

void playback_close(struct playback *playback) {
    playback->wanted = playback->on_chosen = false;
    replace_output(playback, NULL);
}
