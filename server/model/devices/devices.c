#include "model/devices/devices.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/core/client.h"
#include "model/core/core.h"
#include "platform/clocks.h"

#define MODULE_NAME "devices"
#define DEADLINE_NS MILLISECONDS(1500)
#define GRACE_NS MILLISECONDS(400) /* for a switch that was made just in time */
enum { MOST_PENDING = 64 };

struct devices {
    struct module module;
    struct core *core;
    uv_async_t changed;
    struct link pending;
    int pending_count;
    char announced[DEVICE_NAME_SIZE];
    int64_t starting_until_ns; /* 0 once the first try for a device is over */
};

struct pending_request {
    struct link link;
    struct client *client;
    struct request *request;
    devices_answer *done;
    void *context;
};

static struct driver *driver_of(const struct devices *devices) {
    return clock_driver(devices->core->clock);
}

static void end_request(struct devices *devices, struct pending_request *pending,
                        const struct fault *fault) {
    list_remove(&pending->link);
    devices->pending_count--;
    pending->done(pending->context, fault->code ? NULL : pending->request, fault);
    driver_release_request(driver_of(devices), pending->request);
    free(pending);
}

static bool poll_requests(struct module *module) {
    static const struct fault too_late = {FAULT_DEVICE, "the sound system does not answer"};
    struct devices *devices = CONTAINER_OF(module, struct devices, module);
    LIST_EACH(link, &devices->pending) {
        struct pending_request *pending = CONTAINER_OF(link, struct pending_request, link);
        if (driver_is_done(driver_of(devices), pending->request))
            end_request(devices, pending, &pending->request->fault);
        else if (os_now_ns() > pending->request->deadline_ns + GRACE_NS)
            end_request(devices, pending, &too_late);
    }
    return devices->pending_count;
}

static void drop_requests(struct module *module, struct client *client) {
    static const struct fault left = {FAULT_DEVICE, "the client has left"};
    struct devices *devices = CONTAINER_OF(module, struct devices, module);
    LIST_EACH(link, &devices->pending) {
        struct pending_request *pending = CONTAINER_OF(link, struct pending_request, link);
        if (pending->client == client) end_request(devices, pending, &left);
    }
}

static void announce_change(uv_async_t *changed) {
    struct devices *devices = CONTAINER_OF(changed, struct devices, changed);
    struct clock_status status;
    clock_get_status(devices->core->clock, &status);
    /* The device that the daemon starts on is no change. */
    bool is_change =
        os_now_ns() > devices->starting_until_ns && strcmp(status.device, devices->announced) != 0;
    if (status.kind != CLOCK_KIND_DEVICE || *status.device) devices->starting_until_ns = 0;
    memcpy(devices->announced, status.device, sizeof devices->announced);
    if (!is_change) return;
    struct wire_device_changed_event event = {.device = status.device,
                                              .has.device = *status.device};
    LIST_EACH(link, &devices->core->clients) {
        struct client *client = CONTAINER_OF(link, struct client, in_core);
        outbox_event(&client->outbox, &wire_device_changed_event_type, &event);
    }
}

static void wake(void *context) {
    uv_async_send(&((struct devices *)context)->changed);
}

static void free_devices(uv_handle_t *changed) {
    free(CONTAINER_OF(changed, struct devices, changed));
}

static void destroy(struct module *module) {
    uv_close((uv_handle_t *)&CONTAINER_OF(module, struct devices, module)->changed, free_devices);
}

bool devices_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.name = MODULE_NAME,
                                              .poll = poll_requests,
                                              .client_closed = drop_requests,
                                              .destroy = destroy};
    struct devices *devices = calloc(1, sizeof *devices);
    if (!devices || uv_async_init(core->loop, &devices->changed, announce_change)) {
        free(devices);
        return fail_no_memory(fault);
    }
    uv_unref((uv_handle_t *)&devices->changed);
    devices->core = core;
    devices->starting_until_ns = os_now_ns() + MILLISECONDS(CLOCK_FIRST_TRY_MS);
    list_init(&devices->pending);
    core_add_module(core, &devices->module, &class);
    if (core->settings->clock == WIRE_CLOCK_DEVICE) {
        driver_set_waker(driver_of(devices), wake, devices);
        wake(devices); /* the first try may be over already */
    }
    return true;
}

bool devices_ask(struct client *client, enum request_kind kind, const char *device,
                 const struct format *format, devices_answer *done, void *context,
                 struct fault *fault) {
    struct devices *devices =
        CONTAINER_OF(core_find_module(client->core, MODULE_NAME), struct devices, module);
    if (devices->pending_count == MOST_PENDING)
        return fail(fault, FAULT_DEVICE, "%d calls already wait for the devices", MOST_PENDING);
    struct pending_request *pending = malloc(sizeof *pending);
    struct request *request = calloc(1, sizeof *request);
    if (!pending || !request || !driver_of(devices)) {
        free(pending);
        free(request);
        return fail_no_memory(fault);
    }
    request->kind = kind;
    request->deadline_ns = os_now_ns() + DEADLINE_NS;
    if (device) snprintf(request->device, sizeof request->device, "%s", device);
    if (format) request->format = *format;
    *pending = (struct pending_request){
        .client = client, .request = request, .done = done, .context = context};
    list_append(&devices->pending, &pending->link);
    devices->pending_count++;
    driver_submit(driver_of(devices), request);
    return true;
}
