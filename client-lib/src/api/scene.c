#include "send.h"
#include "shared.h"
#include "tables.h"
#include "wait.h"

pinna_status pinna_scene_set_hrtf(pinna_client *client, const char *path) {
    pinna_params params = {0};
    params_path(&params, "hrtf", client, path);
    return send_setting(client, "scene.set", &params);
}

void pinna_reverb_init(pinna_reverb *reverb, uint32_t size) {
    sized_write(reverb, size, &(pinna_reverb)PINNA_REVERB_INIT);
}

void reverb_put(pinna_params *params, const pinna_reverb *given) {
    if (!given) {
        pinna_params_nil(params, "reverb");
        return;
    }
    pinna_reverb reverb = PINNA_REVERB_INIT;
    sized_read(params, &reverb, given);
    pinna_params_begin_map(params, "reverb");
    fields_put(params, reverb_fields, &reverb, NULL);
    pinna_params_end(params);
}

pinna_status pinna_scene_set_reverb(pinna_client *client, const pinna_reverb *reverb) {
    pinna_params params = {0};
    reverb_put(&params, reverb);
    return send_setting(client, "scene.set", &params);
}

void pinna_zone_init(pinna_zone *zone, uint32_t size) {
    sized_write(zone, size, &(pinna_zone)PINNA_ZONE_INIT);
}

static void zone_put(pinna_params *params, const pinna_zone *given) {
    pinna_zone zone = PINNA_ZONE_INIT;
    sized_read(params, &zone, given);
    pinna_params_begin_map(params, NULL);
    fields_put(params, zone_fields, &zone, NULL);
    reverb_put(params, zone.reverb);
    pinna_params_end(params);
}

pinna_status pinna_scene_set_zones(pinna_client *client, const pinna_zone *zones, uint32_t count) {
    pinna_params params = {0};
    pinna_params_begin_list(&params, "zones");
    for (uint32_t i = 0; zones && i < count; i++) zone_put(&params, sized_item(zones, i));
    pinna_params_end(&params);
    return send_setting(client, "scene.set", &params);
}

pinna_status pinna_profile_get(pinna_client *client, pinna_profile *profile, double timeout,
                               pinna_error *error) {
    return send_and_get(client, "profile.get", NULL, profile_fields, profile, timeout, error);
}

pinna_status pinna_profile_set(pinna_client *client, const pinna_profile *given, int32_t save,
                               double timeout, pinna_error *error) {
    pinna_params params = {0};
    pinna_profile profile = PINNA_PROFILE_INIT;
    sized_read(&params, &profile, given);
    profile.hrtf[sizeof profile.hrtf - 1] = '\0';
    /* A program that is older than a key must not reset what the player has set it to. */
    if (given) profile.size = sized_size(given);
    fields_put(&params, profile_fields, &profile, NULL);
    pinna_params_bool(&params, "save", save);
    return send_and_wait(client, "profile.set", &params, NULL, timeout, error);
}

pinna_status pinna_head_set(pinna_client *client, float x, float y, float z, float w) {
    pinna_params params = {0};
    params_floats(&params, "orientation", (const float[]){x, y, z, w}, 4);
    return send_setting(client, "head.set", &params);
}
