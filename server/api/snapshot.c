/* snapshot.*. */
#include "model/scenes/snapshot.h"

#include "api/call.h"
#include "model/cues/bank.h"
#include "model/scenes/scene.h"

void api_snapshot_define(struct call *call, const struct wire_snapshot_define *params) {
    struct wire_snapshot definition = wire_snapshot_defaults;
    definition.buses.items = (const void *)params->buses.items;
    definition.buses.count = params->buses.count;
    definition.has.buses = params->has.buses;
    definition.has.scene = params->scene.has.values;
    if (definition.has.scene) definition.scene = params->scene.values;
    struct fault fault;
    call_answer(call, snapshot_define(call->scene, params->name, &definition, &fault), NULL,
                &fault);
}

void api_snapshot_set(struct call *call, const struct wire_snapshot_set *params) {
    struct fault fault;
    struct snapshot *snapshot = snapshot_find(call->scene, params->name, &fault);
    if (!snapshot && !call->batch && banks_are_loading(call->scene))
        call_retry_later(call);
    else
        call_answer(call, snapshot && snapshot_set(snapshot, params, &fault), NULL, &fault);
}

void api_snapshot_free(struct call *call, const struct wire_snapshot_free *params) {
    struct fault fault;
    struct snapshot *snapshot = snapshot_find(call->scene, params->name, &fault);
    bool found = snapshot != NULL;
    if (found) snapshot_free(snapshot);
    call_answer(call, found, NULL, &fault);
}

static struct wire_snapshot_state describe(const struct snapshot *snapshot) {
    struct wire_snapshot_state state = {.weight = snapshot->weight,
                                        .weight_now = snapshot_weight_now(snapshot),
                                        .bank = snapshot->bank,
                                        .has.bank = snapshot->bank != NULL};
    memcpy(state.name, snapshot->name, sizeof state.name);
    return state;
}

void api_snapshot_list(struct call *call, const struct wire_snapshot_list *params) {
    (void)params;
    struct wire_snapshot_state *states =
        call_allocate(call, table_count(&call->scene->snapshots) * sizeof *states);
    if (!states) return;
    size_t count = 0;
    for (const struct snapshot *snapshot = NULL; (snapshot = snapshot_next(call->scene, snapshot));)
        states[count++] = describe(snapshot);
    call_reply(call, &(struct wire_snapshot_list_result){.snapshots = {states, count}});
}
