#include <stdlib.h>

#include "send.h"
#include "tables.h"
#include "wait.h"

pinna_status pinna_device_list(pinna_client *client, pinna_device *devices, uint32_t capacity,
                               uint32_t *count, double timeout, pinna_error *error) {
    if (count) *count = 0;
    if (capacity && sized_check(devices, error) != PINNA_OK) return PINNA_INVALID;
    pinna_reply *reply;
    pinna_status status = pinna_call(client, "device.list", NULL, &reply, timeout, error);
    uint32_t found = 0;
    for (int32_t input = 0; reply && input <= 1; input++) {
        const struct wire_value *list = wire_member(reply->value, input ? "inputs" : "outputs");
        for (size_t i = 0; i < wire_count(list); i++, found++) {
            if (found >= capacity) continue;
            pinna_device device = {.size = sizeof device, .input = input};
            fields_get(wire_item(list, i), device_fields, &device);
            sized_write((char *)devices + (size_t)found * devices->size, devices->size, &device);
        }
    }
    if (count) *count = found;
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_device_use(pinna_client *client, const char *id, double timeout,
                              pinna_error *error) {
    pinna_params params = {0};
    if (id) pinna_params_text(&params, "id", id);
    return send_and_wait(client, "device.use", &params, NULL, timeout, error);
}

pinna_status pinna_device_close(pinna_client *client, double timeout, pinna_error *error) {
    return pinna_call(client, "device.close", NULL, NULL, timeout, error);
}

/* Waits, and gives one whole number of the result; 0 on failure. */
static pinna_status ask_for_integer(pinna_client *client, const char *method, pinna_params *params,
                                    const char *key, int64_t *integer, double timeout,
                                    pinna_error *error) {
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, method, params, &reply, timeout, error);
    if (integer) *integer = pinna_reply_integer(reply, key, 0);
    pinna_reply_free(reply);
    return status;
}

void pinna_capture_options_init(pinna_capture_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_capture_options)PINNA_CAPTURE_OPTIONS_INIT);
}

pinna_status pinna_capture_open(pinna_client *client, const pinna_capture_options *given,
                                pinna_capture *capture, double timeout, pinna_error *error) {
    const pinna_capture_options defaults = PINNA_CAPTURE_OPTIONS_INIT;
    pinna_capture_options options = defaults;
    pinna_params params = {0};
    sized_read(&params, &options, given);
    fields_put(&params, capture_options_fields, &options, &defaults);
    return ask_for_integer(client, "capture.open", &params, "handle",
                           capture ? (int64_t *)&capture->id : NULL, timeout, error);
}

static pinna_status read_capture(pinna_client *client, pinna_capture capture, void *pcm,
                                 size_t sample_size, uint32_t frames, int32_t channels,
                                 pinna_capture_info *info, double timeout, pinna_error *error) {
    if (sized_check(info, error) != PINNA_OK) return PINNA_INVALID;
    if (channels < 1 || (frames && !pcm))
        return error_set(error, PINNA_INVALID, "capture.read: there is no room for the samples");
    pinna_params params = params_about(capture.id);
    pinna_params_integer(&params, "frames", frames);
    params_format(&params, sample_size);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "capture.read", &params, &reply, timeout, error);
    uint64_t size, frame_size = sample_size * (uint64_t)channels;
    const void *bytes = pinna_reply_bytes(reply, "pcm", &size);
    if (size > frames * frame_size || size % frame_size) {
        status = error_set(error, PINNA_INVALID, "the capture does not have %d channels", channels);
        size = 0;
    }
    if (size && pcm) memcpy(pcm, bytes, size);
    fields_get(reply ? reply->value : NULL, capture_info_fields, info);
    info->frames = (uint32_t)(size / frame_size);
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_capture_read(pinna_client *client, pinna_capture capture, float *pcm,
                                uint32_t frames, int32_t channels, pinna_capture_info *info,
                                double timeout, pinna_error *error) {
    return read_capture(client, capture, pcm, sizeof *pcm, frames, channels, info, timeout, error);
}

pinna_status pinna_capture_read_int16(pinna_client *client, pinna_capture capture, int16_t *pcm,
                                      uint32_t frames, int32_t channels, pinna_capture_info *info,
                                      double timeout, pinna_error *error) {
    return read_capture(client, capture, pcm, sizeof *pcm, frames, channels, info, timeout, error);
}

pinna_sound pinna_capture_sound(pinna_capture capture) {
    return (pinna_sound){capture.id};
}

pinna_status pinna_capture_close(pinna_client *client, pinna_capture capture) {
    return send_about(client, "capture.close", capture.id);
}

void pinna_record_options_init(pinna_record_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_record_options)PINNA_RECORD_OPTIONS_INIT);
}

pinna_status pinna_record_start(pinna_client *client, const char *path,
                                const pinna_record_options *given, pinna_recording *recording,
                                double timeout, pinna_error *error) {
    static const char *const sources[] = {"output", "scene", NULL};
    const pinna_record_options defaults = PINNA_RECORD_OPTIONS_INIT;
    pinna_record_options options = defaults;
    pinna_params params = {0};
    sized_read(&params, &options, given);
    if (path) params_path(&params, "path", client, path);
    if (options.capture.id)
        params_handle(&params, "source", options.capture.id);
    else
        params_choice(&params, "source", sources, options.source);
    fields_put(&params, record_options_fields, &options, &defaults);
    return ask_for_integer(client, "record.start", &params, "handle",
                           recording ? (int64_t *)&recording->id : NULL, timeout, error);
}

pinna_status pinna_record_stop(pinna_client *client, pinna_recording recording, int64_t *frames,
                               double timeout, pinna_error *error) {
    pinna_params params = params_about(recording.id);
    return ask_for_integer(client, "record.stop", &params, "frames", frames, timeout, error);
}

static pinna_status take(pinna_client *client, pinna_recording recording, pinna_audio *audio,
                         size_t sample_size, double timeout, pinna_error *error) {
    if (sized_check(audio, error) != PINNA_OK) return PINNA_INVALID;
    pinna_params params = params_about(recording.id);
    params_format(&params, sample_size);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "record.stop", &params, &reply, timeout, error);
    uint64_t size;
    const void *bytes = pinna_reply_bytes(reply, "pcm", &size);
    pinna_audio taken = {sizeof taken,
                         (int32_t)pinna_reply_integer(reply, "rate", 0),
                         (int32_t)pinna_reply_integer(reply, "channels", 0),
                         0,
                         NULL,
                         NULL};
    void *pcm = size && taken.channels > 0 ? malloc(size) : NULL;
    if (pcm) {
        memcpy(pcm, bytes, size);
        if (sample_size == sizeof(float))
            taken.pcm = pcm;
        else
            taken.pcm_int16 = pcm;
        taken.frames = (uint32_t)(size / sample_size / (uint64_t)taken.channels);
    } else if (size) {
        status = error_set(error, PINNA_LIMIT, "record.stop: out of memory");
    }
    pinna_reply_free(reply);
    sized_write(audio, audio->size, &taken);
    return status;
}

pinna_status pinna_record_take(pinna_client *client, pinna_recording recording, pinna_audio *audio,
                               double timeout, pinna_error *error) {
    return take(client, recording, audio, sizeof *audio->pcm, timeout, error);
}

/* A game that was built before the member existed has a smaller struct. */
static bool has_int16(const pinna_audio *audio) {
    return audio->size >= offsetof(pinna_audio, pcm_int16) + sizeof(int16_t *);
}

pinna_status pinna_record_take_int16(pinna_client *client, pinna_recording recording,
                                     pinna_audio *audio, double timeout, pinna_error *error) {
    if (!audio || !has_int16(audio))
        return error_set(error, PINNA_INVALID, "start the pinna_audio from PINNA_AUDIO_INIT");
    return take(client, recording, audio, sizeof *audio->pcm_int16, timeout, error);
}

void pinna_audio_free(pinna_audio *audio) {
    if (!audio) return;
    free(audio->pcm);
    audio->pcm = NULL;
    audio->frames = 0;
    if (!has_int16(audio)) return;
    free(audio->pcm_int16);
    audio->pcm_int16 = NULL;
}
