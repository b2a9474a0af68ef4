#include "send.h"
#include "shared.h"
#include "wait.h"

void quantize_put(pinna_params *params, double quantize) {
    if (quantize == PINNA_QUANTIZE_BAR)
        pinna_params_text(params, "quantize", "bar");
    else if (quantize != 0)
        pinna_params_number(params, "quantize", quantize);
}

pinna_status pinna_bus_get_beat(pinna_client *client, const char *name, double *beat,
                                double timeout, pinna_error *error) {
    pinna_params params = params_named(name);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "bus.get", &params, &reply, timeout, error);
    if (beat) *beat = pinna_reply_number(reply, "beat", -1);
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_voice_stop_quantized(pinna_client *client, pinna_voice voice, float fade,
                                        double quantize) {
    pinna_params params = params_about(voice.id);
    params_float(&params, "fade", fade);
    quantize_put(&params, quantize);
    return send_setting(client, "voice.stop", &params);
}

pinna_status pinna_voice_seek_quantized(pinna_client *client, pinna_voice voice, double seconds,
                                        double quantize) {
    pinna_params params = params_about(voice.id);
    pinna_params_number(&params, "seconds", seconds);
    quantize_put(&params, quantize);
    return send_setting(client, "voice.seek", &params);
}
