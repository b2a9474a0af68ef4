#include "device/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/numbers.h"
#include "platform/alarm.h"

#define FADE_SECONDS 0.005f
#define ALIGNMENT_SHARE 0.05 /* small, because callbacks come in bursts */
#define MOST_DRAIN_NS MILLISECONDS(300)

static void mix_into(struct output *output, float *out, int frames) {
    int channels = output->port.format.channels;
    while (frames) {
        if (!output->ready_frames) {
            pacer_render(output->pacer, output->block);
            output->ready = converter_run(output->converter, output->block, output->pacer->block,
                                          &output->ready_frames);
        }
        int count = MIN(frames, output->ready_frames);
        memcpy(out, output->ready, sizeof(float) * count * channels);
        out += count * channels;
        output->ready += count * channels;
        output->ready_frames -= count;
        frames -= count;
    }
}

static void fade(struct output *output, float *out, int frames, bool rising) {
    if (rising && output->gain == 1) return;
    struct format format = output->port.format;
    float step = (rising ? 1.f : -1.f) / (FADE_SECONDS * (float)format.rate);
    for (int frame = 0; frame < frames; frame++) {
        output->gain = clampf(output->gain + step, 0, 1);
        for (int channel = 0; channel < format.channels; channel++) *out++ *= output->gain;
    }
}

static void play(struct port *port, const float *in, float *out, int frames, bool after_gap) {
    (void)in;
    struct output *output = CONTAINER_OF(port, struct output, port);
    struct pacer *pacer = output->pacer;
    enum output_state state = output->state;
    int64_t now = port->called_ns;
    if (state != OUTPUT_SILENT) pacer->claimed_until_ns = now + port_patience_ns(port);
    if (state == OUTPUT_SILENT || !pacer_try_turn(pacer)) {
        memset(out, 0, sizeof(float) * frames * port->format.channels);
        output->gain = 0;
        return;
    }
    if (after_gap && output->gain > 0) {
        output->gaps++;
        pacer->underruns++;
    }
    pacer_align(pacer, now, output->gain > 0 ? ALIGNMENT_SHARE : 1);
    /* Only silence comes before the first block and a held one, so they need no fade-in. */
    if (!pacer->frames || pacer->holds_block) output->gain = 1;
    bool dozes_off = state == OUTPUT_DROWSY && pacer_has_long_been_silent(pacer);
    if (dozes_off)
        memset(out, 0, sizeof(float) * frames * port->format.channels);
    else
        mix_into(output, out, frames);
    pacer_end_turn(pacer);
    fade(output, out, frames, state != OUTPUT_LEAVING);
    if (state == OUTPUT_DROWSY)
        atomic_compare_exchange_strong(&output->state, &state,
                                       dozes_off ? OUTPUT_SILENT : OUTPUT_PLAYING);
    else if (state == OUTPUT_LEAVING && output->gain == 0)
        output->state = OUTPUT_SILENT;
}

static void destroy(struct output *output) {
    port_close(&output->port);
    converter_free(output->converter);
    free(output);
}

static bool start(struct output *output, double latency, struct fault *fault) {
    const struct pacer *pacer = output->pacer;
    struct format mixed = {pacer->rate, layout_channels(pacer->layout)};
    if (!port_open(&output->port, mixed, pacer->block, latency, fault)) return false;
    output->converter =
        converter_create(mixed, output->port.format, &output->port.speakers, pacer->block);
    return output->converter ? port_start(&output->port, fault) : fail_no_memory(fault);
}

struct output *output_open(struct pacer *pacer, const char *id, double latency,
                           struct fault *fault) {
    size_t samples = (size_t)pacer->block * layout_channels(pacer->layout);
    struct output *output = calloc(1, sizeof *output + samples * sizeof(float));
    if (!output) {
        (void)fail_no_memory(fault);
        return NULL;
    }
    output->pacer = pacer;
    output->port.direction = DIRECTION_OUTPUT;
    output->port.exchange = play;
    snprintf(output->port.id, sizeof output->port.id, "%s", id);
    if (start(output, latency, fault)) return output;
    destroy(output);
    return NULL;
}

/* Returns once the callback has moved on from this state, or should have. */
static void pass_through(struct output *output, enum output_state state) {
    output->state = state;
    int64_t deadline = os_now_ns() + port_patience_ns(&output->port);
    while (output->state == state && !port_is_dead(&output->port) && os_now_ns() < deadline)
        uv_sleep(1);
}

void output_doze(struct output *output) {
    pass_through(output, OUTPUT_DROWSY);
    enum output_state unanswered = OUTPUT_DROWSY;
    atomic_compare_exchange_strong(&output->state, &unanswered, OUTPUT_PLAYING);
    if (output->state != OUTPUT_SILENT) return;
    output->pacer->device_dozes = true;
    output->pacer->claimed_until_ns = 0;
    os_alarm_ring(&output->pacer->null_clock_alarm);
    port_stop(&output->port);
}

void output_wake(struct output *output) {
    struct fault ignored;
    output->gain = 1;
    output->state = OUTPUT_PLAYING;
    if (!port_start(&output->port, &ignored)) output->port.finished = true;
}

void output_leave(struct output *output) {
    if (!output->port.stopped) pass_through(output, OUTPUT_LEAVING);
    output->state = OUTPUT_SILENT;
}

void output_close(struct output *output) {
    if (!output->port.stopped && port_has_proved_itself(&output->port) &&
        !port_is_dead(&output->port))
        uv_sleep(MIN(2 * output->port.latency_ns, MOST_DRAIN_NS) / MILLISECONDS(1));
    destroy(output);
}
