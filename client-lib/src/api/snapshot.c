#include "send.h"
#include "shared.h"
#include "tables.h"

void pinna_snapshot_part_init(pinna_snapshot_part *part, uint32_t size) {
    sized_write(part, size, &(pinna_snapshot_part)PINNA_SNAPSHOT_PART_INIT);
}

/* Either the parts for buses, each under its name, or the keys of those for the scene. */
static void parts_put(pinna_params *params, const pinna_snapshot_part *parts, uint32_t count,
                      bool for_buses) {
    const pinna_snapshot_part defaults = PINNA_SNAPSHOT_PART_INIT;
    for (uint32_t i = 0; parts && i < count; i++) {
        pinna_snapshot_part part = defaults;
        sized_read(params, &part, sized_item(parts, i));
        if ((part.bus != NULL) != for_buses) continue;
        if (for_buses) pinna_params_begin_map(params, part.bus);
        fields_put(params, snapshot_part_fields, &part, &defaults);
        if (for_buses) pinna_params_end(params);
    }
}

pinna_status pinna_snapshot_define(pinna_client *client, const char *name,
                                   const pinna_snapshot_part *parts, uint32_t count,
                                   const pinna_reverb *reverb) {
    pinna_params params = params_named(name);
    pinna_params_begin_map(&params, "buses");
    parts_put(&params, parts, count, true);
    pinna_params_end(&params);
    pinna_params_begin_map(&params, "scene");
    parts_put(&params, parts, count, false);
    if (reverb) reverb_put(&params, reverb);
    pinna_params_end(&params);
    return send_call(client, "snapshot.define", &params);
}

pinna_status pinna_snapshot_set(pinna_client *client, const char *name, float weight, float fade) {
    pinna_params params = params_named(name);
    params_float(&params, "weight", weight);
    params_float(&params, "fade", fade);
    return send_setting(client, "snapshot.set", &params);
}

pinna_status pinna_snapshot_free(pinna_client *client, const char *name) {
    pinna_params params = params_named(name);
    return send_setting(client, "snapshot.free", &params);
}
