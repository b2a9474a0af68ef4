/* The named values that cues' curves follow. */
#include "send.h"
#include "shared.h"

void parameter_put(pinna_params *params, const char *name, float value) {
    pinna_params_begin_map(params, "parameters");
    params_float(params, name, value);
    pinna_params_end(params);
}

pinna_status pinna_voice_set_parameter(pinna_client *client, pinna_voice voice, const char *name,
                                       float value, float fade) {
    pinna_params params = params_about(voice.id);
    parameter_put(&params, name, value);
    params_float(&params, "fade", fade);
    return send_setting(client, "voice.set", &params);
}

pinna_status pinna_scene_set_parameter(pinna_client *client, const char *name, float value,
                                       float fade) {
    pinna_params params = {0};
    parameter_put(&params, name, value);
    params_float(&params, "fade", fade);
    return send_setting(client, "scene.set", &params);
}
