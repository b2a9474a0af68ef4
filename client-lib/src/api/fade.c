/* Fades of any number, by its name on the wire, and fades of a volume along a curve. */
#include <stdio.h>

#include "send.h"
#include "shared.h"
#include "tables.h"

static pinna_status send_fade(pinna_client *client, const char *method, pinna_params *params,
                              float fade) {
    params_float(params, "fade", fade);
    return send_setting(client, method, params);
}

static pinna_status fade_number(pinna_client *client, const char *method, pinna_params params,
                                const char *property, float value, float fade) {
    const char *dot = property ? strchr(property, '.') : NULL;
    if (dot) {
        char group[64];
        snprintf(group, sizeof group, "%.*s", (int)(dot - property), property);
        pinna_params_begin_map(&params, group);
    }
    params_float(&params, dot ? dot + 1 : property, value);
    if (dot) pinna_params_end(&params);
    return send_fade(client, method, &params, fade);
}

pinna_status pinna_voice_fade(pinna_client *client, pinna_voice voice, const char *property,
                              float value, float fade) {
    return fade_number(client, "voice.set", params_about(voice.id), property, value, fade);
}

pinna_status pinna_voice_fade_quantized(pinna_client *client, pinna_voice voice,
                                        const char *property, float value, float fade,
                                        double quantize) {
    pinna_params params = params_about(voice.id);
    quantize_put(&params, quantize);
    return fade_number(client, "voice.set", params, property, value, fade);
}

pinna_status pinna_emitter_fade(pinna_client *client, pinna_emitter emitter, const char *property,
                                float value, float fade) {
    return fade_number(client, "emitter.set", params_about(emitter.id), property, value, fade);
}

pinna_status pinna_bus_fade(pinna_client *client, const char *name, const char *property,
                            float value, float fade) {
    return fade_number(client, "bus.set", params_named(name), property, value, fade);
}

pinna_status pinna_scene_fade(pinna_client *client, const char *property, float value, float fade) {
    return fade_number(client, "scene.set", (pinna_params){0}, property, value, fade);
}

pinna_status pinna_bus_fade_reverb(pinna_client *client, const char *name,
                                   const pinna_reverb *reverb, float fade) {
    pinna_params params = params_named(name);
    reverb_put(&params, reverb);
    return send_fade(client, "bus.set", &params, fade);
}

pinna_status pinna_scene_fade_reverb(pinna_client *client, const pinna_reverb *reverb, float fade) {
    pinna_params params = {0};
    reverb_put(&params, reverb);
    return send_fade(client, "scene.set", &params, fade);
}

static pinna_status send_curved(pinna_client *client, const char *method, pinna_params params,
                                float fade, int32_t curve) {
    params_choice(&params, "fade_curve", fade_curve_names, curve);
    params_float(&params, "fade", fade);
    return send_call(client, method, &params);
}

static pinna_params with_volume(pinna_params params, float volume) {
    params_float(&params, "volume", volume);
    return params;
}

pinna_status pinna_voice_fade_volume(pinna_client *client, pinna_voice voice, float volume,
                                     float fade, int32_t curve) {
    return send_curved(client, "voice.set", with_volume(params_about(voice.id), volume), fade,
                       curve);
}

pinna_status pinna_bus_fade_volume(pinna_client *client, const char *name, float volume, float fade,
                                   int32_t curve) {
    return send_curved(client, "bus.set", with_volume(params_named(name), volume), fade, curve);
}

pinna_status pinna_scene_fade_volume(pinna_client *client, float volume, float fade,
                                     int32_t curve) {
    return send_curved(client, "scene.set", with_volume((pinna_params){0}, volume), fade, curve);
}

pinna_status pinna_voice_fade_out(pinna_client *client, pinna_voice voice, float fade,
                                  int32_t curve) {
    return send_curved(client, "voice.stop", params_about(voice.id), fade, curve);
}

pinna_status pinna_fade_out_all(pinna_client *client, const char *bus, float fade, int32_t curve) {
    pinna_params params = {0};
    if (bus) pinna_params_text(&params, "bus", bus);
    return send_curved(client, "voice.stop_all", params, fade, curve);
}
