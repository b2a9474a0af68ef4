#include "send.h"
#include "shared.h"

pinna_status pinna_bus_create(pinna_client *client, const char *name, const char *parent) {
    pinna_params params = params_named(name);
    if (parent) pinna_params_text(&params, "parent", parent);
    return send_setting(client, "bus.create", &params);
}

pinna_status pinna_bus_free(pinna_client *client, const char *name) {
    pinna_params params = params_named(name);
    return send_setting(client, "bus.free", &params);
}

pinna_status pinna_bus_set_reverb(pinna_client *client, const char *name,
                                  const pinna_reverb *reverb) {
    pinna_params params = params_named(name);
    reverb_put(&params, reverb);
    return send_setting(client, "bus.set", &params);
}

pinna_status pinna_bus_set_echo(pinna_client *client, const char *name, float delay, float feedback,
                                float wet) {
    pinna_params params = params_named(name);
    pinna_params_begin_map(&params, "echo");
    params_float(&params, "delay", wet != 0 ? delay : PINNA_UNSET);
    params_float(&params, "feedback", feedback);
    params_float(&params, "wet", wet);
    pinna_params_end(&params);
    return send_setting(client, "bus.set", &params);
}

static pinna_params begin_duck(const char *name, float volume, float attack, float release) {
    pinna_params params = params_named(name);
    pinna_params_begin_map(&params, "duck");
    params_float(&params, "volume", volume);
    params_float(&params, "attack", attack);
    params_float(&params, "release", release);
    return params;
}

pinna_status pinna_bus_set_duck(pinna_client *client, const char *name, const char *by,
                                float volume, float attack, float release) {
    pinna_params params = begin_duck(name, volume, attack, release);
    pinna_params_text(&params, "by", by);
    pinna_params_end(&params);
    return send_setting(client, "bus.set", &params);
}

pinna_status pinna_bus_set_duck_by(pinna_client *client, const char *name, const char *const *by,
                                   uint32_t count, float volume, float attack, float hold,
                                   float release) {
    pinna_params params = begin_duck(name, volume, attack, release);
    params_float(&params, "hold", hold);
    if (count && !by) params_note_mistake(&params, "the array of buses is NULL");
    pinna_params_begin_list(&params, "by");
    for (uint32_t i = 0; by && i < count; i++) pinna_params_text(&params, NULL, by[i]);
    pinna_params_end(&params);
    pinna_params_end(&params);
    return send_setting(client, "bus.set", &params);
}

pinna_status pinna_bus_set_echo_taps(pinna_client *client, const char *name, float tap,
                                     float spread, float damping, float dry) {
    pinna_params params = params_named(name);
    pinna_params_begin_map(&params, "echo");
    params_float(&params, "tap", tap);
    params_float(&params, "spread", spread);
    params_float(&params, "damping", damping);
    params_float(&params, "dry", dry);
    pinna_params_end(&params);
    return send_setting(client, "bus.set", &params);
}
