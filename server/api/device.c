/* device.*. */
#include "api/call.h"
#include "model/core/core.h"
#include "model/devices/devices.h"

static size_t describe_devices(const struct catalog *catalog, struct wire_device *described) {
    for (int index = 0; index < catalog->count; index++) {
        const struct device *device = &catalog->devices[index];
        described[index] = (struct wire_device){.id = device->id,
                                                .name = device->name,
                                                .channels = device->channels,
                                                .default_ = device->is_default};
    }
    return catalog->count;
}

static void reply_with_list(struct call *call, const struct request *request) {
    struct wire_device outputs[CATALOG_MAX_DEVICES], inputs[CATALOG_MAX_DEVICES];
    call_reply(call, &(struct wire_device_list_result){
                         .outputs = {outputs, describe_devices(&request->outputs, outputs)},
                         .inputs = {inputs, describe_devices(&request->inputs, inputs)}});
}

static void answer(void *call, struct request *request, const struct fault *fault) {
    if (!request)
        call_fail(call, fault);
    else if (request->kind == REQUEST_LIST)
        reply_with_list(call, request);
    else if (request->kind == REQUEST_USE)
        call_reply(call, &(struct wire_device_use_result){.device = request->device});
    else
        call_reply(call, NULL);
}

static void ask(struct call *call, enum request_kind kind, const char *device) {
    struct fault fault;
    if (devices_ask(call->client, kind, device, NULL, answer, call, &fault))
        call_defer(call);
    else
        call_fail(call, &fault);
}

static bool has_device_clock(const struct call *call) {
    return call->core->settings->clock == WIRE_CLOCK_DEVICE;
}

void api_device_list(struct call *call, const struct wire_device_list *params) {
    (void)params;
    ask(call, REQUEST_LIST, NULL);
}

void api_device_use(struct call *call, const struct wire_device_use *params) {
    if (has_device_clock(call))
        ask(call, REQUEST_USE, params->id);
    else
        call_refuse(call, FAULT_UNSUPPORTED, "the daemon runs with --clock %s, which has no device",
                    wire_clock_names[call->core->settings->clock]);
}

void api_device_close(struct call *call, const struct wire_device_close *params) {
    (void)params;
    if (has_device_clock(call))
        ask(call, REQUEST_CLOSE, NULL);
    else
        call_reply(call, NULL);
}
