#include "device/port.h"

#include "base/numbers.h"

#define STALL_NS MILLISECONDS(250)
#define MOST_CATCHING_UP_NS MILLISECONDS(2000)

/* A device that never waits would keep its real-time thread running, and so freeze a core. */
static bool is_racing(struct port *port, int64_t exchanged_ns, int64_t waited_ns) {
    port->ahead_ns = MAX(port->ahead_ns + exchanged_ns - 2 * waited_ns, -MOST_CATCHING_UP_NS);
    return port->ahead_ns > 4 * port->latency_ns + STALL_NS;
}

static bool on_audio(void *context, const float *in, float *out, int frames, bool after_gap) {
    struct port *port = context;
    int64_t now = os_now_ns(), waited = now - atomic_exchange(&port->called_ns, now);
    int64_t exchanged = (int64_t)frames * MILLISECONDS(1000) / port->format.rate;
    /* A device does not flag every gap, but a wait longer than the buffer must have caused one. */
    int64_t lasts = port->latency_ns + exchanged;
    after_gap |= port->direction == DIRECTION_OUTPUT && waited > lasts;
    port->exchange(port, in, out, frames, after_gap && port_has_proved_itself(port));
    port->frames += frames;
    if (is_racing(port, exchanged, waited)) port->raced = true;
    return !port->raced;
}

static void on_finished(void *context) {
    ((struct port *)context)->finished = true;
}

static bool fail_to_open(const struct port *port, struct fault *fault) {
    fault_prefix(fault, "cannot open %s \"%s\"",
                 port->direction == DIRECTION_OUTPUT ? "output" : "input", port->id);
    return false;
}

bool port_open(struct port *port, struct format wanted, int block, double latency,
               struct fault *fault) {
    struct stream_request request = {.direction = port->direction,
                                     .id = port->id,
                                     .format = wanted,
                                     .period = (double)block / wanted.rate,
                                     .latency = latency,
                                     .exchange = on_audio,
                                     .finished = on_finished,
                                     .context = port};
    struct stream_setup setup;
    if (!(port->stream = stream_open(&request, &setup, fault))) return fail_to_open(port, fault);
    port->format = setup.format;
    port->speakers = setup.speakers;
    port->latency_ns = (int64_t)(1e9 * setup.latency);
    return true;
}

bool port_start(struct port *port, struct fault *fault) {
    port->frames = port->ahead_ns = 0;
    port->finished = port->raced = false;
    port->restarted = port->stopped;
    port->stopped = false;
    port->called_ns = os_now_ns();
    return stream_start(port->stream, fault) || fail_to_open(port, fault);
}

void port_stop(struct port *port) {
    stream_stop(port->stream);
    port->stopped = true;
}

void port_close(struct port *port) {
    if (port->stream) stream_close(port->stream);
    port->stream = NULL;
}

bool port_has_proved_itself(const struct port *port) {
    return (double)port->frames / port->format.rate > 2e-9 * (double)port->latency_ns + 0.01;
}

int64_t port_patience_ns(const struct port *port) {
    bool is_waking = port->restarted && !port_has_proved_itself(port);
    return (is_waking ? PORT_WAKING_NS : STALL_NS) + port->latency_ns;
}

bool port_is_dead(const struct port *port) {
    if (port->stopped) return stream_is_gone(port->stream);
    return port->finished || os_now_ns() - port->called_ns > port_patience_ns(port);
}
