#include "send.h"
#include "shared.h"
#include "tables.h"
#include "wait.h"

pinna_status pinna_bank_load(pinna_client *client, const char *path, int32_t watch, double timeout,
                             pinna_error *error) {
    pinna_params params = {0};
    params_path(&params, "path", client, path);
    pinna_params_bool(&params, "watch", watch);
    return send_and_wait(client, "bank.load", &params, NULL, timeout, error);
}

pinna_status pinna_bank_free(pinna_client *client, const char *path) {
    pinna_params params = {0};
    params_path(&params, "path", client, path);
    return send_call(client, "bank.free", &params);
}

pinna_status pinna_bank_load_memory(pinna_client *client, const char *name, const void *bytes,
                                    uint64_t count, const char *const *paths,
                                    const pinna_sound *sounds, uint32_t sound_count, double timeout,
                                    pinna_error *error) {
    if (sound_count && !(paths && sounds))
        return error_set(error, PINNA_INVALID, "bank.load: paths or sounds is NULL");
    pinna_params params = params_named(name);
    pinna_params_bytes(&params, "data", bytes, count);
    pinna_params_begin_map(&params, "sounds");
    for (uint32_t i = 0; i < sound_count; i++) params_handle(&params, paths[i], sounds[i].id);
    pinna_params_end(&params);
    return send_and_wait(client, "bank.load", &params, NULL, timeout, error);
}

pinna_status pinna_bank_free_named(pinna_client *client, const char *name) {
    pinna_params params = params_named(name);
    return send_call(client, "bank.free", &params);
}

void pinna_cue_options_init(pinna_cue_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_cue_options)PINNA_CUE_OPTIONS_INIT);
}

static void range_put(pinna_params *params, const char *key, float low, float high, float scale) {
    params_floats(params, key, (const float[]){low * scale, high * scale}, 2);
}

pinna_status pinna_cue_define(pinna_client *client, const char *name, const pinna_sound *sounds,
                              uint32_t count, const pinna_cue_options *given) {
    pinna_params params = params_named(name);
    pinna_params_begin_list(&params, "sounds");
    for (uint32_t i = 0; sounds && i < count; i++) params_handle(&params, NULL, sounds[i].id);
    pinna_params_end(&params);

    const pinna_cue_options defaults = PINNA_CUE_OPTIONS_INIT;
    pinna_cue_options options = defaults;
    sized_read(&params, &options, given);
    fields_put(&params, cue_options_fields, &options, &defaults);

    pinna_play_options voice = PINNA_PLAY_OPTIONS_INIT;
    sized_read(&params, &voice, options.voice);
    range_put(&params, "volume", options.volume_low, options.volume_high, voice.volume);
    range_put(&params, "pitch", options.pitch_low, options.pitch_high, voice.pitch);
    voice.volume = voice.pitch = 1;
    play_options_put(&params, &voice);
    return send_call(client, "cue.define", &params);
}

pinna_voice pinna_cue_play(pinna_client *client, const char *name,
                           const pinna_play_options *options) {
    pinna_params params = params_named(name);
    play_options_put(&params, options);
    return (pinna_voice){send_creation(client, "cue.play", &params, NULL)};
}

void pinna_contact_rule_init(pinna_contact_rule *rule, uint32_t size) {
    sized_write(rule, size, &(pinna_contact_rule)PINNA_CONTACT_RULE_INIT);
}

static void materials_put(pinna_params *params, const char *const *names, uint32_t count) {
    pinna_params_begin_list(params, "materials");
    for (uint32_t i = 0; names && i < count; i++) pinna_params_text(params, NULL, names[i]);
    pinna_params_end(params);
}

pinna_status pinna_contact_define(pinna_client *client, const char *material_a,
                                  const char *material_b, const pinna_contact_rule *given) {
    pinna_params params = {0};
    materials_put(&params, (const char *const[]){material_a, material_b}, 2);
    const pinna_contact_rule defaults = PINNA_CONTACT_RULE_INIT;
    pinna_contact_rule rule = defaults;
    sized_read(&params, &rule, given);
    fields_put(&params, contact_rule_fields, &rule, &defaults);
    return send_call(client, "contact.define", &params);
}

pinna_status pinna_report_contacts(pinna_client *client, const pinna_contact *points,
                                   uint32_t count, const char *const *material_names,
                                   uint32_t material_count) {
    _Static_assert(sizeof *points == 48, "the public struct is sent as it lies");
    pinna_params params = {0};
    pinna_params_bytes(&params, "packed", points, count * (uint64_t)sizeof *points);
    materials_put(&params, material_names, material_count);
    return send_setting(client, "contacts", &params);
}
