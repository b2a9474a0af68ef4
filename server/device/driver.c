#include "device/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "device/microphone.h"
#include "device/playback.h"
#include "platform/alarm.h"
#include "platform/daemon.h"

#define INPUT_WATCH_NS MILLISECONDS(100)
#define STOP_NS MILLISECONDS(800)

struct driver {
    uv_thread_t thread;
    struct os_alarm alarm;
    _Atomic bool stopping, stopped;

    /* Used only by the driver's thread. */
    struct playback playback;
    struct link inputs;

    uv_mutex_t lock; /* guards the rest, and is never held around a call that may hang */
    struct link queue;
    struct clock_status status;
    void (*wake)(void *context);
    void *wake_context;
};

static void publish_output(struct playback *playback) {
    struct driver *driver = CONTAINER_OF(playback, struct driver, playback);
    const struct output *output = playback->output;
    struct clock_status status = {.kind = output ? CLOCK_KIND_DEVICE : CLOCK_KIND_NULL};
    if (output) {
        memcpy(status.device, output->port.id, sizeof status.device);
        status.latency = (double)output->port.latency_ns * 1e-9;
    }
    uv_mutex_lock(&driver->lock);
    driver->status = status;
    if (driver->wake) driver->wake(driver->wake_context);
    uv_mutex_unlock(&driver->lock);
}

static bool is_awaited(struct playback *playback) {
    struct driver *driver = CONTAINER_OF(playback, struct driver, playback);
    uv_mutex_lock(&driver->lock);
    bool awaited = !list_is_empty(&driver->queue);
    uv_mutex_unlock(&driver->lock);
    return awaited || driver->stopping;
}

static void carry_out(struct driver *driver, struct request *request) {
    switch (request->kind) {
    case REQUEST_LIST:
        catalog_list(DIRECTION_OUTPUT, &request->outputs);
        catalog_list(DIRECTION_INPUT, &request->inputs);
        break;
    case REQUEST_USE:
        if (playback_use(&driver->playback, request->device, request->deadline_ns, &request->fault))
            memcpy(request->device, driver->playback.output->port.id, sizeof request->device);
        break;
    case REQUEST_CLOSE: playback_close(&driver->playback); break;
    case REQUEST_CAPTURE:
        request->input = microphone_open(request->device, request->format, &request->fault);
        if (!request->input) break;
        list_append(&driver->inputs, &request->input->link);
        memcpy(request->device, request->input->port.id, sizeof request->device);
        break;
    }
}

/* Call with the lock held. */
static void free_request(struct request *request) {
    if (request->input) request->input->released = true;
    list_remove(&request->link);
    free(request);
}

/* Serves only one request, so that the devices are checked between any two. False if there was
 * none. */
static bool serve(struct driver *driver) {
    uv_mutex_lock(&driver->lock);
    bool has_request = !list_is_empty(&driver->queue);
    if (has_request) {
        struct request *request = CONTAINER_OF(driver->queue.next, struct request, link);
        list_remove(&request->link);
        request->state = REQUEST_RUNNING;
        uv_mutex_unlock(&driver->lock);
        carry_out(driver, request);
        uv_mutex_lock(&driver->lock);
        if (request->state == REQUEST_ABANDONED)
            free_request(request);
        else
            request->state = REQUEST_DONE;
        if (driver->wake) driver->wake(driver->wake_context);
    }
    uv_mutex_unlock(&driver->lock);
    return has_request;
}

static void watch_inputs(struct driver *driver) {
    LIST_EACH(link, &driver->inputs) {
        struct microphone *input = CONTAINER_OF(link, struct microphone, link);
        uv_mutex_lock(&driver->lock);
        bool released = input->released;
        uv_mutex_unlock(&driver->lock);
        if (released) {
            list_remove(link);
            microphone_close(input);
        } else {
            microphone_watch(input);
        }
    }
}

static void run(void *context) {
    struct driver *driver = context;
    while (!driver->stopping) {
        int64_t next = playback_watch(&driver->playback);
        watch_inputs(driver);
        if (serve(driver)) continue;
        if (!list_is_empty(&driver->inputs)) next = MIN(next, os_now_ns() + INPUT_WATCH_NS);
        os_alarm_wait(&driver->alarm, next);
    }
    playback_close(&driver->playback);
    LIST_EACH(link, &driver->inputs) microphone_close(CONTAINER_OF(link, struct microphone, link));
    streams_finish();
    driver->stopped = true;
}

static bool start_thread(struct driver *driver) {
    if (uv_mutex_init(&driver->lock)) return false;
    if (os_alarm_init(&driver->alarm)) {
        if (!uv_thread_create(&driver->thread, run, driver)) return true;
        os_alarm_destroy(&driver->alarm);
    }
    uv_mutex_destroy(&driver->lock);
    return false;
}

struct driver *driver_start(struct pacer *pacer, const struct clock_options *options) {
    struct driver *driver = calloc(1, sizeof *driver);
    if (!driver) return NULL;
    struct playback *playback = &driver->playback;
    *playback =
        (struct playback){.pacer = pacer, .changed = publish_output, .is_awaited = is_awaited};
    if (options) {
        playback->wanted = true;
        playback->latency = options->latency;
        if (options->device)
            snprintf(playback->chosen, sizeof playback->chosen, "%s", options->device);
    }
    driver->status.kind = CLOCK_KIND_DEVICE; /* until the first try says otherwise */
    list_init(&driver->inputs);
    list_init(&driver->queue);
    if (start_thread(driver)) return driver;
    free(driver);
    return NULL;
}

bool driver_stop(struct driver *driver) {
    driver_set_waker(driver, NULL, NULL);
    driver->stopping = true;
    os_alarm_ring(&driver->alarm);
    for (int64_t deadline = os_now_ns() + STOP_NS; !driver->stopped; uv_sleep(1)) {
        if (os_now_ns() <= deadline) continue;
        os_thread_detach(&driver->thread); /* stuck in a call, which may yet return */
        return false;
    }
    uv_thread_join(&driver->thread);
    os_alarm_destroy(&driver->alarm);
    uv_mutex_destroy(&driver->lock);
    free(driver);
    return true;
}

void driver_get_status(struct driver *driver, struct clock_status *status) {
    uv_mutex_lock(&driver->lock);
    status->kind = driver->status.kind;
    status->latency = driver->status.latency;
    memcpy(status->device, driver->status.device, sizeof status->device);
    uv_mutex_unlock(&driver->lock);
}

void driver_set_waker(struct driver *driver, void (*wake)(void *context), void *context) {
    uv_mutex_lock(&driver->lock);
    driver->wake = wake;
    driver->wake_context = context;
    uv_mutex_unlock(&driver->lock);
}

void driver_alert(struct driver *driver) {
    os_alarm_ring(&driver->alarm);
}

void driver_submit(struct driver *driver, struct request *request) {
    uv_mutex_lock(&driver->lock);
    request->state = REQUEST_QUEUED;
    list_append(&driver->queue, &request->link);
    uv_mutex_unlock(&driver->lock);
    os_alarm_ring(&driver->alarm);
}

bool driver_is_done(struct driver *driver, const struct request *request) {
    uv_mutex_lock(&driver->lock);
    bool done = request->state == REQUEST_DONE;
    uv_mutex_unlock(&driver->lock);
    return done;
}

void driver_release_request(struct driver *driver, struct request *request) {
    uv_mutex_lock(&driver->lock);
    if (request->state == REQUEST_RUNNING)
        request->state = REQUEST_ABANDONED;
    else
        free_request(request);
    uv_mutex_unlock(&driver->lock);
}

void driver_release_microphone(struct driver *driver, struct microphone *input) {
    uv_mutex_lock(&driver->lock);
    input->released = true;
    uv_mutex_unlock(&driver->lock);
    os_alarm_ring(&driver->alarm);
}
