#include "device/microphone.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"
#include "platform/clocks.h"

#define LATENCY 0.1 /* only room: frames are handed on as soon as a period is full */
#define RETRY_NS MILLISECONDS(150)
enum { PERIODS_A_SECOND = 100, CHUNK_FRAMES = 512, RING_SECONDS = 1 };

static void keep(struct port *port, const float *in, float *out, int frames, bool after_gap) {
    (void)out;
    struct microphone *input = CONTAINER_OF(port, struct microphone, port);
    size_t kept = ring_write(&input->ring, in, frames);
    input->lost += frames - (int64_t)kept;
    if (after_gap) input->lost += frames; /* the device does not say how many */
}

static bool open_port(struct microphone *input, struct format format, struct fault *fault) {
    return port_open(&input->port, format, format.rate / PERIODS_A_SECOND, LATENCY, fault);
}

static bool start(struct microphone *input, const char *device, struct fault *fault) {
    if (!catalog_find(DIRECTION_INPUT, device, input->port.id, fault)) return false;
    if (!open_port(input, input->wanted, fault)) return false;
    struct format held = input->held = input->port.format;
    input->converter = converter_create(held, input->wanted, NULL, CHUNK_FRAMES);
    if (!input->converter ||
        !ring_init(&input->ring, sizeof(float) * held.channels, RING_SECONDS * held.rate))
        return fail_no_memory(fault);
    return port_start(&input->port, fault);
}

struct microphone *microphone_open(const char *device, struct format wanted, struct fault *fault) {
    struct microphone *input =
        calloc(1, sizeof *input + sizeof(float) * CHUNK_FRAMES * DEVICE_MAX_CHANNELS);
    if (!input) {
        (void)fail_no_memory(fault);
        return NULL;
    }
    input->port.direction = DIRECTION_INPUT;
    input->port.exchange = keep;
    input->wanted = wanted;
    list_init(&input->link);
    if (start(input, device, fault)) return input;
    microphone_close(input);
    return NULL;
}

static void reopen(struct microphone *input) {
    struct port *port = &input->port;
    struct fault fault;
    char id[DEVICE_NAME_SIZE];
    if (catalog_find(DIRECTION_INPUT, port->id, id, &fault) &&
        open_port(input, input->held, &fault) && port->format.rate == input->held.rate &&
        port->format.channels == input->held.channels && port_start(port, &fault))
        return;
    port_close(port);
}

void microphone_watch(struct microphone *input) {
    struct port *port = &input->port;
    if (port->stream && port_is_dead(port) && (port->frames || port->finished)) {
        if (!port->raced)
            log_line("input \"%s\" has stopped: waiting for it to come back", port->id);
        else if (!input->has_raced)
            log_line("input \"%s\" does not record in real time", port->id);
        input->has_raced = port->raced;
        input->lost++; /* so that a recording reports the gap */
        port_close(port);
    }
    if (port->stream && stream_has_lost_default(port->stream)) {
        input->lost++;
        port_close(port);
    }
    if (port->stream || os_now_ns() < input->next_try_ns) return;
    reopen(input);
    input->next_try_ns = os_now_ns() + RETRY_NS;
}

void microphone_close(struct microphone *input) {
    port_close(&input->port);
    ring_destroy(&input->ring);
    converter_free(input->converter);
    free(input);
}

const float *microphone_read(struct microphone *input, int *frames) {
    int count = (int)ring_read(&input->ring, input->chunk, CHUNK_FRAMES);
    if (!count) return NULL;
    for (int index = 0; index < count * input->held.channels; index++)
        if (!isfinite(input->chunk[index])) input->chunk[index] = 0;
    return converter_run(input->converter, input->chunk, count, frames);
}

int64_t microphone_take_lost(struct microphone *input) {
    int64_t lost = atomic_exchange(&input->lost, 0);
    return (lost * input->wanted.rate + input->held.rate - 1) / input->held.rate;
}
