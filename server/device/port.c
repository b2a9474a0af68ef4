#include "device/port.h"

#include "base/numbers.h"
#include "device/host.h"
#include "platform/clocks.h"

#define STALL_NS MILLISECONDS(250)
#define MOST_CATCHING_UP_NS MILLISECONDS(2000)

/* A device that never waits would keep its real-time thread running, and so freeze a core. */
static bool is_racing(struct port *port, int64_t exchanged_ns, int64_t waited_ns) {
    port->ahead_ns = MAX(port->ahead_ns + exchanged_ns - 2 * waited_ns, -MOST_CATCHING_UP_NS);
    return port->ahead_ns > 4 * port->latency_ns + STALL_NS;
}

static int on_audio(const void *in, void *out, unsigned long frames,
                    const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                    void *context) {
    (void)times;
    struct port *port = context;
    int64_t now = os_now_ns(), waited = now - atomic_exchange(&port->called_ns, now);
    int64_t exchanged = (int64_t)frames * MILLISECONDS(1000) / port->format.rate;
    /* PortAudio does not flag every gap, but a wait longer than the buffer must have caused one. */
    int64_t lasts = port->latency_ns + exchanged;
    bool after_gap = flags & (paOutputUnderflow | paInputOverflow) ||
                     (port->direction == DIRECTION_OUTPUT && waited > lasts);
    port->exchange(port, in, out, (int)frames, after_gap && port_has_proved_itself(port));
    port->frames += (int64_t)frames;
    if (!is_racing(port, exchanged, waited)) return paContinue;
    port->raced = true;
    return paAbort;
}

static void on_finished(void *context) {
    ((struct port *)context)->finished = true;
}

static PaError try_format(struct port *port, struct format format, double period, double latency) {
    PaStreamParameters parameters = {
        .channelCount = format.channels, .sampleFormat = paFloat32, .suggestedLatency = latency};
    port->format = format;
    return host_open_stream(&port->stream, port->direction, port->id, parameters, format.rate,
                            (int)lround(period * format.rate), on_audio, port);
}

static PaError try_rates(struct port *port, struct format format, double period, double latency) {
    static const int rates[] = {48000, 44100, 96000, 192000, 32000, 16000, 8000};
    PaError error = try_format(port, format, period, latency);
    for (size_t index = 0; error == paInvalidSampleRate && index < COUNT_OF(rates); index++)
        error = try_format(port, (struct format){rates[index], format.channels}, period, latency);
    return error;
}

/* First fewer channels than were wanted, from the most down, and then more. */
static PaError try_channels(struct port *port, struct format wanted, double period,
                            double latency) {
    PaError error = try_rates(port, wanted, period, latency);
    bool speakers = port->direction == DIRECTION_OUTPUT;
    int most = speakers ? LAYOUT_MAX_CHANNELS : DEVICE_MAX_CHANNELS;
    for (int step = 1; error == paInvalidChannelCount && step < most; step++) {
        int channels = step < wanted.channels ? wanted.channels - step : step + 1;
        if (speakers && channels > 1 && channels % 2) continue;
        error = try_rates(port, (struct format){wanted.rate, channels}, period, latency);
    }
    return error;
}

static bool fail_with(struct port *port, PaError error, struct fault *fault) {
    const char *cause = error == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                                                          : Pa_GetErrorText(error);
    if (error == paBadIODeviceCombination) cause = "it is not there";
    if (error == paDeviceUnavailable) cause = "it is busy or gone";
    return fail(fault, FAULT_DEVICE, "cannot open %s \"%s\": %s",
                port->direction == DIRECTION_OUTPUT ? "output" : "input", port->id, cause);
}

static bool is_initialized(void) {
    return Pa_GetHostApiCount() != paNotInitialized;
}

bool port_open(struct port *port, struct format wanted, int block, double latency,
               struct fault *fault) {
    /* Starting PortAudio probes every device, which is slow, so first see that this one works. */
    if (!is_initialized() && !host_probe_device(port->direction, port->id))
        return fail_with(port, paBadIODeviceCombination, fault);
    PaError error = is_initialized() ? paNoError : Pa_Initialize();
    if (!error) error = try_channels(port, wanted, (double)block / wanted.rate, latency);
    if (error) {
        port->stream = NULL;
        return fail_with(port, error, fault);
    }
    const PaStreamInfo *info = Pa_GetStreamInfo(port->stream);
    port->latency_ns = (int64_t)(1e9 * fmax(info->outputLatency, info->inputLatency));
    Pa_SetStreamFinishedCallback(port->stream, on_finished);
    return true;
}

bool port_start(struct port *port, struct fault *fault) {
    port->frames = port->ahead_ns = 0;
    port->finished = port->raced = false;
    port->called_ns = os_now_ns();
    PaError error = Pa_StartStream(port->stream);
    return !error || fail_with(port, error, fault);
}

void port_close(struct port *port) {
    if (!port->stream) return;
    Pa_AbortStream(port->stream); /* to stop it would wait for ever on a suspended device */
    Pa_CloseStream(port->stream);
    port->stream = NULL;
}

bool port_has_proved_itself(const struct port *port) {
    return (double)port->frames / port->format.rate > 2e-9 * (double)port->latency_ns + 0.01;
}

int64_t port_patience_ns(const struct port *port) {
    return STALL_NS + port->latency_ns;
}

bool port_is_dead(const struct port *port) {
    return port->finished || os_now_ns() - port->called_ns > port_patience_ns(port);
}

void ports_finish(void) {
    if (is_initialized()) Pa_Terminate();
}
