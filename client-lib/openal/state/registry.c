#include "state/registry.h"

#include <stdlib.h>

static struct os_mutex lock;
static struct device *devices;
static ALCenum error_of_no_device;
static struct context *current;
static _Thread_local struct context *thread_current; /* another thread may have destroyed it */

void registry_lock(void) {
    os_mutex_lock(&lock);
}

void registry_unlock(void) {
    os_mutex_unlock(&lock);
}

void registry_add_device(struct device *device) {
    device->next = devices;
    devices = device;
}

void registry_close_device(struct device *device) {
    struct device **link = &devices;
    while (*link != device) link = &(*link)->next;
    *link = device->next;
    device->is_closed = true;
}

ALCenum *registry_error(struct device *device) {
    return device ? &device->error : &error_of_no_device;
}

struct device *registry_device(const ALCdevice *handle, unsigned kinds) {
    struct device *device = devices;
    while (device && (const void *)device != handle) device = device->next;
    if (device && device->kind & kinds) return device;
    *registry_error(device) = ALC_INVALID_DEVICE;
    return NULL;
}

static struct context *find_context(const void *handle) {
    for (struct device *device = devices; device; device = device->next)
        for (struct context *context = device->contexts; context; context = context->next)
            if (context == handle) return context;
    return NULL;
}

struct context *registry_context(const ALCcontext *handle) {
    struct context *context = find_context(handle);
    if (!context) error_of_no_device = ALC_INVALID_CONTEXT;
    return context;
}

struct device *registry_claim(const ALCdevice *handle, unsigned kinds) {
    struct device *device = registry_device(handle, kinds);
    if (!device) return NULL;
    device->claims++;
    registry_unlock();
    os_mutex_lock(&device->busy);
    registry_lock();
    if (!device->is_closed) return device;
    registry_release(device);
    error_of_no_device = ALC_INVALID_DEVICE;
    return NULL;
}

void registry_release(struct device *device) {
    os_mutex_unlock(&device->busy);
    if (--device->claims == 0 && device->is_closed) free(device);
}

void registry_set_current(struct context *context) {
    current = context;
}

void registry_set_thread_current(struct context *context) {
    thread_current = context;
}

struct context *registry_thread_current(void) {
    if (thread_current) thread_current = find_context(thread_current);
    return thread_current;
}

struct context *registry_current(void) {
    return registry_thread_current() ? thread_current : current;
}

void registry_remove_context(struct context *context) {
    struct context **link = &context->device->contexts;
    while (*link != context) link = &(*link)->next;
    *link = context->next;
    if (current == context) current = NULL;
    if (thread_current == context) thread_current = NULL;
}

void registry_fail_al(ALenum error) {
    WITH_CONTEXT(error);
}

void registry_fail_alc(const ALCdevice *handle, ALCenum error) {
    registry_lock();
    *registry_error(handle ? registry_device(handle, DEVICE_ANY) : NULL) = error;
    registry_unlock();
}
