
#include "client.h"
#include "platform/files.h"
#include "protocol/amb_name.h"
#include "protocol/text_file.h"
#include "send.h"
#include "tables.h"
#include "upload.h"
#include "wait.h"

#define LARGEST_UPLOAD ((uint64_t)1 << 40)
#define LARGEST_FILE ((size_t)UINT32_MAX) /* that is read here, for a remote daemon */

void pinna_sound_options_init(pinna_sound_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_sound_options)PINNA_SOUND_OPTIONS_INIT);
}

static void answer_load(pinna_client *client, const struct request *request,
                        struct wire_bytes result, const pinna_error *error) {
    struct event_label label = {error ? "error" : "sound.loaded", .handle = request->handle};
    /* An upload that was refused has given the cause already. */
    bool lacks_upload = request->count && error && error->code == PINNA_STALE_HANDLE;
    if (!error)
        events_add(&client->events, label, result);
    else if (error->code != PINNA_DISCONNECTED && !lacks_upload)
        events_add_own(&client->events, label, error);
}

static void put_markers(pinna_params *params, const pinna_marker *markers, uint64_t count) {
    if (!markers || !count) return;
    pinna_params_begin_list(params, "markers");
    for (const pinna_marker *marker = markers; marker < markers + count; marker++) {
        pinna_params_begin_map(params, NULL);
        pinna_params_number(params, "seconds", marker->seconds);
        pinna_params_text(params, "name", marker->name);
        pinna_params_end(params);
    }
    pinna_params_end(params);
}

/* Adds all but the byte range, and gives the options in full. */
static pinna_sound_options put_options(pinna_params *params, const pinna_sound_options *given) {
    const pinna_sound_options defaults = PINNA_SOUND_OPTIONS_INIT;
    pinna_sound_options options = defaults;
    sized_read(params, &options, given);
    fields_put(params, sound_options_fields, &options, &defaults);
    put_markers(params, options.markers, options.marker_count);
    return options;
}

static pinna_sound load(pinna_client *client, pinna_params *params,
                        const pinna_sound_options *options) {
    if (options->byte_offset) pinna_params_integer(params, "byte_offset", options->byte_offset);
    if (options->byte_length) pinna_params_integer(params, "byte_length", options->byte_length);
    return (pinna_sound){send_creation(client, "sound.load", params, answer_load)};
}

static pinna_sound load_bytes(pinna_client *client, pinna_params *params, const char *key,
                              const void *bytes, uint64_t count,
                              const pinna_sound_options *options) {
    if (options->byte_offset || options->byte_length)
        params_note_mistake(params, "byte_offset and byte_length are only for a path");
    if (count > LARGEST_UPLOAD) params_note_mistake(params, "the data is over 1 TiB");
    if (params->mistake) count = 0;
    if (bytes && upload_is_needed(client, count, params))
        return (pinna_sound){
            send_upload(client, (struct wire_bytes){bytes, count}, params, answer_load)};
    pinna_params_bytes(params, key, bytes, count);
    return load(client, params, options);
}

static pinna_sound load_local_file(pinna_client *client, pinna_params *params, const char *path,
                                   pinna_sound_options options) {
    struct wire_writer bytes = {0};
    struct fault fault;
    pinna_sound sound = {0};
    if (text_file_read_range(&bytes, path, options.byte_offset, options.byte_length, LARGEST_FILE,
                             &fault)) {
        options.byte_offset = options.byte_length = 0;
        if (!options.ambisonic && has_amb_name(path))
            pinna_params_text(params, "ambisonic", "fuma");
        sound = load_bytes(client, params, "data", bytes.data, bytes.size, &options);
    } else {
        pinna_error error;
        error_from_fault(&error, &fault);
        send_report(client, &error);
        wire_writer_free(&params->entries);
    }
    wire_writer_free(&bytes);
    return sound;
}

pinna_sound pinna_sound_load(pinna_client *client, const char *path,
                             const pinna_sound_options *given) {
    pinna_params params = {0};
    pinna_sound_options options = put_options(&params, given);
    if (client_is_remote(client) && path && os_path_exists(path))
        return load_local_file(client, &params, path, options);
    params_path(&params, "path", client, path);
    return load(client, &params, &options);
}

pinna_sound pinna_sound_load_memory(pinna_client *client, const void *bytes, uint64_t count,
                                    const pinna_sound_options *given) {
    pinna_params params = {0};
    pinna_sound_options options = put_options(&params, given);
    return load_bytes(client, &params, "data", bytes, count, &options);
}

/* Interleaved samples, as floats or as int16_t. */
struct pcm {
    const void *samples;
    size_t sample_size;
    uint32_t frames;
    int32_t channels;
};

/* Adds the format, and gives the size in bytes. */
static uint64_t describe_pcm(pinna_params *params, struct pcm pcm) {
    if (pcm.channels < 1 || pcm.channels > UINT16_MAX) {
        params_note_mistake(params, "channels is out of range");
        return 0;
    }
    params_format(params, pcm.sample_size);
    return (uint64_t)pcm.sample_size * pcm.frames * (uint32_t)pcm.channels;
}

static pinna_sound load_pcm(pinna_client *client, struct pcm pcm, int32_t rate,
                            const pinna_sound_options *given) {
    pinna_params params = {0};
    pinna_sound_options options = put_options(&params, given);
    pinna_params_integer(&params, "rate", rate);
    pinna_params_integer(&params, "channels", pcm.channels);
    return load_bytes(client, &params, "pcm", pcm.samples, describe_pcm(&params, pcm), &options);
}

pinna_sound pinna_sound_load_pcm(pinna_client *client, const float *pcm, uint32_t frames,
                                 int32_t rate, int32_t channels,
                                 const pinna_sound_options *options) {
    return load_pcm(client, (struct pcm){pcm, sizeof *pcm, frames, channels}, rate, options);
}

pinna_sound pinna_sound_load_int16(pinna_client *client, const int16_t *pcm, uint32_t frames,
                                   int32_t rate, int32_t channels,
                                   const pinna_sound_options *options) {
    return load_pcm(client, (struct pcm){pcm, sizeof *pcm, frames, channels}, rate, options);
}

pinna_sound pinna_sound_load_tone(pinna_client *client, double hertz, double seconds,
                                  const pinna_sound_options *given) {
    pinna_params params = {0};
    pinna_sound_options options = put_options(&params, given);
    pinna_params_number(&params, "tone", hertz);
    pinna_params_number(&params, "seconds", seconds);
    return load(client, &params, &options);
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

static pinna_feed open_feed(pinna_client *client, int32_t rate, int32_t channels, const char *key,
                            double seconds) {
    pinna_params params = {0};
    pinna_params_integer(&params, "rate", rate);
    pinna_params_integer(&params, "channels", channels);
    pinna_params_number(&params, key, seconds);
    return (pinna_feed){send_creation(client, "feed.open", &params, NULL)};
}

pinna_feed pinna_feed_open(pinna_client *client, int32_t rate, int32_t channels, double buffer) {
    return open_feed(client, rate, channels, "buffer", buffer);
}

pinna_feed pinna_feed_open_live(pinna_client *client, int32_t rate, int32_t channels,
                                double latency) {
    return open_feed(client, rate, channels, "latency", latency);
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

static pinna_params params_for_feed(pinna_feed feed, struct pcm pcm) {
    pinna_params params = params_about(feed.id);
    pinna_params_bytes(&params, "pcm", pcm.samples, describe_pcm(&params, pcm));
    return params;
}

static pinna_status write_feed(pinna_client *client, pinna_feed feed, struct pcm pcm) {
    pinna_params params = params_for_feed(feed, pcm);
    return send_question(client, "feed.write", &params,
                         (struct request){answer_write, .handle = feed.id, .count = pcm.frames});
}

static pinna_status offer(pinna_client *client, pinna_feed feed, struct pcm pcm, uint32_t *accepted,
                          uint32_t *buffered, double timeout, pinna_error *error) {
    pinna_params params = params_for_feed(feed, pcm);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "feed.write", &params, &reply, timeout, error);
    if (accepted) *accepted = (uint32_t)pinna_reply_integer(reply, "accepted", 0);
    if (buffered) *buffered = (uint32_t)pinna_reply_integer(reply, "buffered", 0);
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_feed_write(pinna_client *client, pinna_feed feed, const float *pcm,
                              uint32_t frames, int32_t channels) {
    return write_feed(client, feed, (struct pcm){pcm, sizeof *pcm, frames, channels});
}

pinna_status pinna_feed_offer(pinna_client *client, pinna_feed feed, const float *pcm,
                              uint32_t frames, int32_t channels, uint32_t *accepted,
                              uint32_t *buffered, double timeout, pinna_error *error) {
    return offer(client, feed, (struct pcm){pcm, sizeof *pcm, frames, channels}, accepted, buffered,
                 timeout, error);
}

pinna_status pinna_feed_write_int16(pinna_client *client, pinna_feed feed, const int16_t *pcm,
                                    uint32_t frames, int32_t channels) {
    return write_feed(client, feed, (struct pcm){pcm, sizeof *pcm, frames, channels});
}

pinna_status pinna_feed_offer_int16(pinna_client *client, pinna_feed feed, const int16_t *pcm,
                                    uint32_t frames, int32_t channels, uint32_t *accepted,
                                    uint32_t *buffered, double timeout, pinna_error *error) {
    return offer(client, feed, (struct pcm){pcm, sizeof *pcm, frames, channels}, accepted, buffered,
                 timeout, error);
}

pinna_status pinna_feed_clear(pinna_client *client, pinna_feed feed) {
    return send_about(client, "feed.clear", feed.id);
}

pinna_status pinna_feed_get(pinna_client *client, pinna_feed feed, pinna_feed_info *info,
                            double timeout, pinna_error *error) {
    pinna_params params = params_about(feed.id);
    return send_and_get(client, "feed.get", &params, feed_info_fields, info, timeout, error);
}

pinna_status pinna_feed_end(pinna_client *client, pinna_feed feed) {
    return send_about(client, "feed.end", feed.id);
}
