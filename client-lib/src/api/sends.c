#include "send.h"
#include "shared.h"
#include "tables.h"

void pinna_send_init(pinna_send *send, uint32_t size) {
    sized_write(send, size, &(pinna_send)PINNA_SEND_INIT);
}

void sends_put(pinna_params *params, const pinna_send *sends, uint32_t count) {
    pinna_params_begin_list(params, "sends");
    for (uint32_t i = 0; sends && i < count; i++) {
        pinna_send send = PINNA_SEND_INIT;
        sized_read(params, &send, sized_item(sends, i));
        pinna_params_begin_map(params, NULL);
        fields_put(params, send_fields, &send, &(pinna_send)PINNA_SEND_INIT);
        pinna_params_end(params);
    }
    pinna_params_end(params);
}

pinna_status pinna_voice_set_sends(pinna_client *client, pinna_voice voice, const pinna_send *sends,
                                   uint32_t count, float fade) {
    pinna_params params = params_about(voice.id);
    sends_put(&params, sends, count);
    params_float(&params, "fade", fade);
    return send_setting(client, "voice.set", &params);
}
