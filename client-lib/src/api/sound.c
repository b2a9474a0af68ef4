
#include "client.h"
#include "platform/files.h"
#include "protocol/text_file.h"
#include "send.h"
#include "tables.h"
#include "wait.h"

enum { UPLOAD_BYTES_MAX = 1 << 30 }; /* the most that a daemon's message_bytes can be */

void pinna_sound_options_init(pinna_sound_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_sound_options)PINNA_SOUND_OPTIONS_INIT);
}

static void answer_load(pinna_client *client, const struct request *request,
                        struct wire_bytes result, const pinna_error *error) {
    struct event_label label = {error ? "error" : "sound.loaded", .handle = request->handle};
    if (!error)
        events_add(&client->events, label, result);
    else if (error->code != PINNA_DISCONNECTED)
        events_add_own(&client->events, label, error);
}

static pinna_sound load(pinna_client *client, pinna_params *params,
                        const pinna_sound_options *given) {
    const pinna_sound_options defaults = PINNA_SOUND_OPTIONS_INIT;
    pinna_sound_options options = defaults;
    sized_read(params, &options, given);
    fields_put(params, sound_options_fields, &options, &defaults);
    return (pinna_sound){send_creation(client, "sound.load", params, answer_load)};
}

static pinna_sound upload(pinna_client *client, const char *path,
                          const pinna_sound_options *options) {
    struct wire_writer bytes = {0};
    struct fault fault;
    pinna_sound sound = {0};
    if (text_file_read(&bytes, path, UPLOAD_BYTES_MAX, &fault)) {
        sound = pinna_sound_load_memory(client, bytes.data, bytes.size, options);
    } else {
        pinna_error error;
        error_from_fault(&error, &fault);
        send_report(client, &error);
    }
    wire_writer_free(&bytes);
    return sound;
}

pinna_sound pinna_sound_load(pinna_client *client, const char *path,
                             const pinna_sound_options *options) {
    if (client_is_remote(client) && path && os_path_exists(path))
        return upload(client, path, options);
    pinna_params params = {0};
    params_path(&params, "path", client, path);
    return load(client, &params, options);
}

pinna_sound pinna_sound_load_memory(pinna_client *client, const void *bytes, uint64_t count,
                                    const pinna_sound_options *options) {
    pinna_params params = {0};
    pinna_params_bytes(&params, "data", bytes, count);
    return load(client, &params, options);
}

static void put_pcm(pinna_params *params, const float *pcm, uint32_t frames, int32_t channels) {
    if (channels < 1 || channels > UINT16_MAX)
        params_note_mistake(params, "channels is out of range");
    pinna_params_bytes(params, "pcm", pcm, sizeof *pcm * frames * (uint32_t)channels);
}

pinna_sound pinna_sound_load_pcm(pinna_client *client, const float *pcm, uint32_t frames,
                                 int32_t rate, int32_t channels,
                                 const pinna_sound_options *options) {
    pinna_params params = {0};
    put_pcm(&params, pcm, frames, channels);
    pinna_params_integer(&params, "rate", rate);
    pinna_params_integer(&params, "channels", channels);
    return load(client, &params, options);
}

pinna_sound pinna_sound_load_tone(pinna_client *client, double hertz, double seconds,
                                  const pinna_sound_options *options) {
    pinna_params params = {0};
    pinna_params_number(&params, "tone", hertz);
    pinna_params_number(&params, "seconds", seconds);
    return load(client, &params, options);
}

pinna_status pinna_sound_free(pinna_client *client, pinna_sound sound) {
    return send_about(client, "sound.free", sound.id);
}

pinna_status pinna_sound_wait(pinna_client *client, pinna_sound sound, pinna_sound_info *info,
                              double timeout, pinna_error *error) {
    pinna_params params = params_about(sound.id);
    pinna_sound_info unwanted = PINNA_SOUND_INFO_INIT;
    pinna_status status = send_and_get(client, "sound.get", &params, sound_info_fields,
                                       info ? info : &unwanted, timeout, error);
    if (status == PINNA_OK || !client) return status;
    client_lock(client); /* a load that failed leaves only a stale handle, and an event */
    pinna_status cause = events_find_error(&client->events, sound.id, error);
    client_unlock(client);
    return cause != PINNA_OK ? cause : status;
}

pinna_status pinna_sound_save(pinna_client *client, pinna_sound sound, const char *path,
                              double timeout, pinna_error *error) {
    pinna_params params = params_about(sound.id);
    params_path(&params, "path", client, path);
    return send_and_wait(client, "sound.save", &params, NULL, timeout, error);
}

pinna_feed pinna_feed_open(pinna_client *client, int32_t rate, int32_t channels, double buffer) {
    pinna_params params = {0};
    pinna_params_integer(&params, "rate", rate);
    pinna_params_integer(&params, "channels", channels);
    pinna_params_number(&params, "buffer", buffer);
    return (pinna_feed){send_creation(client, "feed.open", &params, NULL)};
}

pinna_sound pinna_feed_sound(pinna_feed feed) {
    return (pinna_sound){feed.id};
}

static void answer_write(pinna_client *client, const struct request *request,
                         struct wire_bytes result, const pinna_error *error) {
    struct event_label label = {"error", .handle = request->handle};
    if (error) {
        if (error->code != PINNA_DISCONNECTED && error->code != PINNA_STALE_HANDLE)
            events_add_own(&client->events, label, error);
        return;
    }
    pinna_reply *reply = reply_create(result);
    label.count = pinna_reply_integer(reply, "accepted", request->count);
    pinna_reply_free(reply);
    if (label.count >= request->count) return;
    pinna_error full;
    error_set(&full, PINNA_LIMIT, "feed.write: the feed is full, and took %lld of %lld frames",
              (long long)label.count, (long long)request->count);
    events_add_own(&client->events, label, &full);
}

pinna_status pinna_feed_write(pinna_client *client, pinna_feed feed, const float *pcm,
                              uint32_t frames, int32_t channels) {
    pinna_params params = params_about(feed.id);
    put_pcm(&params, pcm, frames, channels);
    return send_question(client, "feed.write", &params,
                         (struct request){answer_write, .handle = feed.id, .count = frames});
}

pinna_status pinna_feed_offer(pinna_client *client, pinna_feed feed, const float *pcm,
                              uint32_t frames, int32_t channels, uint32_t *accepted,
                              uint32_t *buffered, double timeout, pinna_error *error) {
    pinna_params params = params_about(feed.id);
    put_pcm(&params, pcm, frames, channels);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "feed.write", &params, &reply, timeout, error);
    if (accepted) *accepted = (uint32_t)pinna_reply_integer(reply, "accepted", 0);
    if (buffered) *buffered = (uint32_t)pinna_reply_integer(reply, "buffered", 0);
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_feed_end(pinna_client *client, pinna_feed feed) {
    return send_about(client, "feed.end", feed.id);
}
