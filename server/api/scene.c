/* scene.* and listener.*. */
#include "model/scenes/scene.h"

#include "api/call.h"
#include "mix/readback.h"
#include "model/core/core.h"
#include "model/hearing/hearing.h"
#include "model/scenes/membership.h"
#include "model/scenes/reverb_choice.h"
#include "model/scenes/scene_set.h"
#include "model/sounds/responses.h"

void api_scene_set(struct call *call, const struct wire_scene_set *params) {
    struct fault fault;
    const struct wire_scene_properties *change = &params->properties;
    struct held_responses held;
    enum preparation preparation = PREPARATION_FAILED;
    if (responses_hold(call->scene, change->effects.items, change->effects.count, &held, &fault))
        preparation = hearing_prepare_scene(call->scene, change, call->client->remote, &fault);
    switch (held.is_loading ? PREPARATION_PENDING : preparation) {
    case PREPARATION_PENDING: call_retry_later(call); break;
    case PREPARATION_FAILED: call_fail(call, &fault); break;
    case PREPARATION_DONE:
        call_answer(call, scene_set(call->scene, change, params->fade, &fault), NULL, &fault);
        break;
    }
    responses_release(&held);
}

void api_scene_get(struct call *call, const struct wire_scene_get *params) {
    (void)params;
    const struct scene *scene = call->scene;
    struct wire_scene_get_result result = {.properties = *scene->settings};
    size_t count = result.properties.zones.count;
    struct wire_zone *zones = call_allocate(call, count * sizeof *zones);
    if (!zones) return;
    for (size_t i = 0; i < count; i++) {
        zones[i] = scene->settings->zones.items[i];
        zones[i].reverb = reverb_choice_report(&zones[i].reverb);
        zones[i].blend_distance = scene->properties.zones.items[i].blend_distance;
        zones[i].has.blend_distance = true;
    }
    result.properties.zones.items = zones;
    PARAMETERS_REPORT(&result.properties, scene->parameters);
    result.properties.reverb = reverb_choice_report(&scene->settings->reverb);
    struct reverb_settings blend =
        zones_blend(&scene->properties, scene->listener.properties.position);
    result.reverb_now = reverb_choice_from_settings(&blend);
    memcpy(result.name, scene->name, sizeof result.name);
    call_reply(call, &result);
}

/* Writes the names of the scene's clients to `names`. */
static struct wire_scene_entry describe(const struct scene *scene, const char **names) {
    struct wire_scene_entry entry = {
        .private = scene->private,
        .clients.items = names,
        .voices = scene->slots.taken,
        .volume = scene->properties.volume,
        .paused = scene->properties.paused,
    };
    memcpy(entry.name, scene->name, sizeof entry.name);
    LIST_EACH(link, &scene->clients) {
        names[entry.clients.count++] = CONTAINER_OF(link, struct client, in_scene)->name;
    }
    return entry;
}

void api_scene_list(struct call *call, const struct wire_scene_list *params) {
    (void)params;
    const struct core *core = call->core;
    const char **names = call_allocate(call, list_length(&core->clients) * sizeof *names);
    if (!names) return;
    struct wire_scene_entry *entries =
        call_allocate(call, list_length(&core->scenes) * sizeof *entries);
    if (!entries) return;
    size_t count = 0;
    LIST_EACH(link, &core->scenes) {
        const struct scene *scene = CONTAINER_OF(link, struct scene, in_core);
        if (!client_may_enter(call->client, scene->name)) continue;
        entries[count] = describe(scene, names);
        names += entries[count++].clients.count;
    }
    call_reply(call, &(struct wire_scene_list_result){.scenes = {entries, count}});
}

void api_scene_free(struct call *call, const struct wire_scene_free *params) {
    (void)params;
    struct fault fault;
    call_answer(call, scene_free(call->scene, &fault), NULL, &fault);
}

void api_listener_set(struct call *call, const struct wire_listener_set *params) {
    struct fault fault;
    call_answer(call, listener_set(call->scene, &params->properties, &fault), NULL, &fault);
}

void api_listener_get(struct call *call, const struct wire_listener_get *params) {
    (void)params;
    call_reply(call, &(struct wire_listener_get_result){listener_report(&call->scene->listener)});
}
