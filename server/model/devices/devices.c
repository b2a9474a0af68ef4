#include "model/devices/devices.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/core/client.h"
#include "model/core/core.h"
#include "platform/clocks.h"

#define MODULE_NAME "devices"
#define DEADLINE_NS MILLISECONDS(1500)
#define GRACE_NS MILLISECONDS(400) /* for a switch that was made just in time */
enum { MOST_ERRANDS = 64 };

struct devices {
    struct module module;
    struct core *core;
    uv_async_t news;
    struct link errands;
    int errand_count;
    char announced[DEVICE_NAME_SIZE];
    int64_t starting_until_ns; /* 0 once the first try for a device is over */
};

struct errand {
    struct link link;
    struct client *client;
    struct request *request;
    errand_done *done;
    void *context;
};

static struct driver *driver_of(const struct devices *devices) {
    return clock_driver(devices->core->clock);
}

static void end_errand(struct devices *devices, struct errand *errand, const struct fault *fault) {
    list_remove(&errand->link);
    devices->errand_count--;
    errand->done(errand->context, fault->code ? NULL : errand->request, fault);
    driver_release_request(driver_of(devices), errand->request);
    free(errand);
}

static bool poll_errands(struct module *module) {
    static const struct fault too_late = {FAULT_DEVICE, "the sound system does not answer"};
    struct devices *devices = CONTAINER_OF(module, struct devices, module);
    LIST_EACH(link, &devices->errands) {
        struct errand *errand = CONTAINER_OF(link, struct errand, link);
        if (driver_is_done(driver_of(devices), errand->request))
            end_errand(devices, errand, &errand->request->fault);
        else if (os_now_ns() > errand->request->deadline_ns + GRACE_NS)
            end_errand(devices, errand, &too_late);
    }
    return devices->errand_count;
}

static void drop_errands(struct module *module, struct client *client) {
    static const struct fault left = {FAULT_DEVICE, "the client has left"};
    struct devices *devices = CONTAINER_OF(module, struct devices, module);
    LIST_EACH(link, &devices->errands) {
        struct errand *errand = CONTAINER_OF(link, struct errand, link);
        if (errand->client == client) end_errand(devices, errand, &left);
    }
}

static void announce_change(uv_async_t *news) {
    struct devices *devices = CONTAINER_OF(news, struct devices, news);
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
    uv_async_send(&((struct devices *)context)->news);
}

static void free_devices(uv_handle_t *news) {
    free(CONTAINER_OF(news, struct devices, news));
}

static void destroy(struct module *module) {
    uv_close((uv_handle_t *)&CONTAINER_OF(module, struct devices, module)->news, free_devices);
}

bool devices_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.name = MODULE_NAME,
                                              .poll = poll_errands,
                                              .client_closed = drop_errands,
                                              .destroy = destroy};
    struct devices *devices = calloc(1, sizeof *devices);
    if (!devices || uv_async_init(core->loop, &devices->news, announce_change)) {
        free(devices);
        return fail_no_memory(fault);
    }
    uv_unref((uv_handle_t *)&devices->news);
    devices->core = core;
    devices->starting_until_ns = os_now_ns() + MILLISECONDS(CLOCK_FIRST_TRY_MS);
    list_init(&devices->errands);
    core_add_module(core, &devices->module, &class);
    if (core->settings->clock == WIRE_CLOCK_DEVICE) {
        driver_set_waker(driver_of(devices), wake, devices);
        wake(devices); /* the first try may be over already */
    }
    return true;
}

bool devices_ask(struct client *client, enum request_kind kind, const char *device,
                 const struct format *format, errand_done *done, void *context,
                 struct fault *fault) {
    struct devices *devices =
        CONTAINER_OF(core_find_module(client->core, MODULE_NAME), struct devices, module);
    if (devices->errand_count == MOST_ERRANDS)
        return fail(fault, FAULT_DEVICE, "%d calls already wait for the devices", MOST_ERRANDS);
    struct errand *errand = malloc(sizeof *errand);
    struct request *request = calloc(1, sizeof *request);
    if (!errand || !request || !driver_of(devices)) {
        free(errand);
        free(request);
        return fail_no_memory(fault);
    }
    request->kind = kind;
    request->deadline_ns = os_now_ns() + DEADLINE_NS;
    if (device) snprintf(request->device, sizeof request->device, "%s", device);
    if (format) request->format = *format;
    *errand =
        (struct errand){.client = client, .request = request, .done = done, .context = context};
    list_append(&devices->errands, &errand->link);
    devices->errand_count++;
    driver_submit(driver_of(devices), request);
    return true;
}
