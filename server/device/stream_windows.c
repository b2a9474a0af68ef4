/* A stream on Windows: PortAudio on WASAPI, in shared mode. */
#include "device/stream.h"

#include <math.h>
#include <pa_win_wasapi.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "device/host_windows.h"

struct stream {
    PaStream *port_audio;
    struct stream_request request;
    bool follows_default;
    unsigned default_changes; /* when it was opened */
};

static int on_audio(const void *in, void *out, unsigned long frames,
                    const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                    void *context) {
    (void)times;
    const struct stream_request *request = context;
    bool after_gap = flags & (paOutputUnderflow | paInputOverflow);
    return request->exchange(request->context, in, out, (int)frames, after_gap) ? paContinue
                                                                                : paAbort;
}

static void on_finished(void *context) {
    const struct stream_request *request = context;
    request->finished(request->context);
}

static bool succeeded(PaError error, struct fault *fault) {
    const char *cause = error == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                        : error == paInvalidDevice        ? "it is not there"
                        : error == paDeviceUnavailable    ? "it is busy or gone"
                                                          : Pa_GetErrorText(error);
    return !error || fail(fault, FAULT_DEVICE, "%s", cause);
}

/* A PortAudio that started with no device has no room for any, but then no stream is open. */
static PaError list_devices(void) {
    if (Pa_GetDeviceCount() > 0) return PaWasapi_UpdateDeviceList();
    streams_finish();
    return Pa_Initialize();
}

/* An output has the device's own rate and no more than its channels, so that Windows has nothing to
 * resample or mix down. An input keeps its rate, so that it can move to another microphone. */
static struct format choose_format(const struct stream_request *request,
                                   const PaDeviceInfo *device) {
    bool plays = request->direction == DIRECTION_OUTPUT;
    int most = plays ? device->maxOutputChannels : device->maxInputChannels;
    int channels = MIN(request->format.channels, most);
    if (!plays) return (struct format){request->format.rate, channels};
    return (struct format){(int)device->defaultSampleRate, MAX(1, channels / 2 * 2)};
}

static PaError open_device(struct stream *stream, struct stream_setup *setup) {
    struct stream_request *request = &stream->request;
    if (!host_probe_device(request->direction, request->id)) return paInvalidDevice;
    PaError error = list_devices();
    if (error) return error;
    PaDeviceIndex device = host_portaudio_index(request->direction, request->id);
    if (device == paNoDevice) return paInvalidDevice;
    struct format format = choose_format(request, Pa_GetDeviceInfo(device));

    /* The priority is a task of MMCSS. An input has room to be late, and any client may open one,
     * so it must not rival the output. */
    bool plays = request->direction == DIRECTION_OUTPUT;
    PaWasapiStreamInfo options = {.size = sizeof options,
                                  .hostApiType = paWASAPI,
                                  .version = 1,
                                  .flags = paWinWasapiThreadPriority | paWinWasapiAutoConvert,
                                  .threadPriority =
                                      plays ? eThreadPriorityProAudio : eThreadPriorityAudio};
    PaStreamParameters parameters = {device, format.channels, paFloat32, request->latency,
                                     &options};
    error = Pa_OpenStream(
        &stream->port_audio, plays ? NULL : &parameters, plays ? &parameters : NULL, format.rate,
        (unsigned long)lround(request->period * format.rate), paNoFlag, on_audio, request);
    if (error) return error;
    const PaStreamInfo *info = Pa_GetStreamInfo(stream->port_audio);
    *setup = (struct stream_setup){format, channel_map_in_wav_order(format.channels),
                                   fmax(info->outputLatency, info->inputLatency)};
    return Pa_SetStreamFinishedCallback(stream->port_audio, on_finished);
}

struct stream *stream_open(const struct stream_request *request, struct stream_setup *setup,
                           struct fault *fault) {
    struct stream *stream = malloc(sizeof *stream);
    if (!stream) return (void)fail_no_memory(fault), NULL;
    *stream = (struct stream){.request = *request,
                              .follows_default = strcmp(request->id, HOST_DEFAULT_DEVICE) == 0,
                              .default_changes = host_default_changes(request->direction)};
    if (succeeded(open_device(stream, setup), fault)) return stream;
    free(stream);
    return NULL;
}

bool stream_start(struct stream *stream, struct fault *fault) {
    return succeeded(Pa_StartStream(stream->port_audio), fault);
}

void stream_stop(struct stream *stream) {
    Pa_AbortStream(stream->port_audio);
}

bool stream_is_gone(const struct stream *stream) {
    return !host_probe_device(stream->request.direction, stream->request.id);
}

bool stream_has_lost_default(const struct stream *stream) {
    return stream->follows_default &&
           stream->default_changes != host_default_changes(stream->request.direction);
}

void stream_close(struct stream *stream) {
    Pa_AbortStream(stream->port_audio);
    Pa_CloseStream(stream->port_audio);
    free(stream);
}

void streams_finish(void) {
    if (Pa_GetDeviceCount() != paNotInitialized) Pa_Terminate();
}
