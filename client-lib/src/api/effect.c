#include "send.h"
#include "tables.h"

void pinna_effect_init(pinna_effect *effect, uint32_t size) {
    sized_write(effect, size, &(pinna_effect)PINNA_EFFECT_INIT);
}

static void effect_put(pinna_params *params, const pinna_effect *given) {
    pinna_effect effect = PINNA_EFFECT_INIT, defaults = PINNA_EFFECT_INIT;
    sized_read(params, &effect, given);
    defaults.type = ~effect.type; /* so that it is always sent */
    pinna_params_begin_map(params, NULL);
    fields_put(params, effect_fields, &effect, &defaults);
    if (effect.sound.id) params_handle(params, "sound", effect.sound.id);
    pinna_params_end(params);
}

static pinna_status send_effects(pinna_client *client, const char *method, pinna_params params,
                                 const pinna_effect *effects, uint32_t count, float fade) {
    pinna_params_begin_list(&params, "effects");
    for (uint32_t i = 0; effects && i < count; i++) effect_put(&params, sized_item(effects, i));
    pinna_params_end(&params);
    params_float(&params, "fade", fade);
    return send_setting(client, method, &params);
}

pinna_status pinna_bus_set_effects(pinna_client *client, const char *name,
                                   const pinna_effect *effects, uint32_t count, float fade) {
    return send_effects(client, "bus.set", params_named(name), effects, count, fade);
}

pinna_status pinna_scene_set_effects(pinna_client *client, const pinna_effect *effects,
                                     uint32_t count, float fade) {
    return send_effects(client, "scene.set", (pinna_params){0}, effects, count, fade);
}
