#include "send.h"
#include "shared.h"
#include "tables.h"
#include "wait.h"

static const pinna_play_options play_defaults = PINNA_PLAY_OPTIONS_INIT;

void pinna_play_options_init(pinna_play_options *options, uint32_t size) {
    sized_write(options, size, &play_defaults);
}

void play_options_put(pinna_params *params, const pinna_play_options *given) {
    if (!given) return;
    pinna_play_options options = play_defaults;
    sized_read(params, &options, given);
    fields_put(params, play_options_fields, &options, &play_defaults);
    quantize_put(params, options.quantize);
    if (options.send_count) sends_put(params, options.sends, (uint32_t)options.send_count);
    if (!options.parameters || !options.parameter_count) return;
    pinna_params_begin_map(params, "parameters");
    for (uint64_t i = 0; i < options.parameter_count; i++)
        params_float(params, options.parameters[i].name, (float)options.parameters[i].value);
    pinna_params_end(params);
}

pinna_voice pinna_play(pinna_client *client, pinna_sound sound, const pinna_play_options *options) {
    if (!sound.id) return (pinna_voice){0};
    pinna_params params = {0};
    params_handle(&params, "sound", sound.id);
    play_options_put(&params, options);
    return (pinna_voice){send_creation(client, "voice.play", &params, NULL)};
}

pinna_voice pinna_play_3d(pinna_client *client, pinna_sound sound, pinna_vec3 position) {
    pinna_play_options options = play_defaults;
    options.position = position;
    return pinna_play(client, sound, &options);
}

pinna_status pinna_voice_stop(pinna_client *client, pinna_voice voice, float fade) {
    return pinna_voice_stop_at(client, voice, fade, 0);
}

pinna_status pinna_voice_stop_at(pinna_client *client, pinna_voice voice, float fade, int64_t at) {
    pinna_params params = params_about(voice.id);
    params_float(&params, "fade", fade);
    if (at > 0) pinna_params_integer(&params, "at", at);
    return send_setting(client, "voice.stop", &params);
}

static pinna_status stop_matching(pinna_client *client, pinna_params *params, float fade) {
    params_float(params, "fade", fade);
    return send_setting(client, "voice.stop_all", params);
}

static pinna_status stop_named(pinna_client *client, const char *key, const char *name,
                               float fade) {
    pinna_params params = {0};
    /* Sent as nil, it would stop every voice. */
    if (!name) params_note_mistake(&params, "the tag or the queue is NULL");
    pinna_params_text(&params, key, name);
    return stop_matching(client, &params, fade);
}

pinna_status pinna_stop_all(pinna_client *client, const char *bus, float fade) {
    pinna_params params = {0};
    if (bus) pinna_params_text(&params, "bus", bus);
    return stop_matching(client, &params, fade);
}

pinna_status pinna_stop_tag(pinna_client *client, const char *tag, float fade) {
    return stop_named(client, "tag", tag, fade);
}

pinna_status pinna_stop_queue(pinna_client *client, const char *queue, float fade) {
    return stop_named(client, "queue", queue, fade);
}

pinna_status pinna_stop_emitter(pinna_client *client, pinna_emitter emitter, float fade) {
    if (!emitter.id) return PINNA_OK;
    pinna_params params = {0};
    params_handle(&params, "emitter", emitter.id);
    return stop_matching(client, &params, fade);
}

pinna_status pinna_voice_seek(pinna_client *client, pinna_voice voice, double seconds) {
    pinna_params params = params_about(voice.id);
    pinna_params_number(&params, "seconds", seconds);
    return send_setting(client, "voice.seek", &params);
}

pinna_status pinna_voice_get(pinna_client *client, pinna_voice voice, pinna_voice_info *info,
                             double timeout, pinna_error *error) {
    if (!voice.id && sized_check(info, error) == PINNA_OK) {
        fields_get(NULL, voice_info_fields, info);
        return PINNA_OK;
    }
    pinna_params params = params_about(voice.id);
    return send_and_get(client, "voice.get", &params, voice_info_fields, info, timeout, error);
}

pinna_status pinna_voice_explain(pinna_client *client, pinna_voice voice, char *text,
                                 uint32_t capacity, double timeout, pinna_error *error) {
    pinna_params params = params_about(voice.id);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "voice.explain", &params, &reply, timeout, error);
    pinna_reply_text(reply, "text", text, capacity);
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_voice_set_loop_range(pinna_client *client, pinna_voice voice, double start,
                                        double end) {
    pinna_params params = params_about(voice.id);
    pinna_params_number(&params, "loop_start", start);
    pinna_params_number(&params, "loop_end", end);
    return send_setting(client, "voice.set", &params);
}

pinna_status pinna_voice_reset(pinna_client *client, pinna_voice voice, const char *property) {
    pinna_params params = params_about(voice.id);
    pinna_params_nil(&params, property);
    return send_call(client, "voice.set", &params);
}
