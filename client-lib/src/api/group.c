#include "send.h"

static pinna_params params_in(const char *group) {
    pinna_params params = {0};
    if (group) pinna_params_text(&params, "group", group);
    return params;
}

pinna_emitter pinna_emitter_create_in(pinna_client *client, const char *group,
                                      pinna_vec3 position) {
    pinna_params params = params_in(group);
    pinna_params_vec3(&params, "position", position);
    return (pinna_emitter){send_creation(client, "emitter.create", &params, NULL)};
}

pinna_feed pinna_feed_open_in(pinna_client *client, const char *group, int32_t rate,
                              int32_t channels, double buffer) {
    pinna_params params = params_in(group);
    pinna_params_integer(&params, "rate", rate);
    pinna_params_integer(&params, "channels", channels);
    pinna_params_number(&params, "buffer", buffer);
    return (pinna_feed){send_creation(client, "feed.open", &params, NULL)};
}

pinna_status pinna_group_free(pinna_client *client, const char *name, float fade) {
    pinna_params params = params_named(name);
    params_float(&params, "fade", fade);
    return send_call(client, "group.free", &params);
}
