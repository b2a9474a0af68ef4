#include "alc/devices.h"

#include <stdlib.h>

#include "al/context_state.h"
#include "alc/attributes.h"
#include "alc/device_list.h"
#include "link/connect.h"
#include "link/link.h"
#include "state/registry.h"
#include "state/source.h"

enum { PLAYS = DEVICE_PLAYBACK | DEVICE_LOOPBACK };

ALCdevice *device_publish(struct device *device, ALCenum error) {
    registry_lock();
    if (error)
        *registry_error(NULL) = error;
    else
        registry_add_device(device);
    registry_unlock();
    if (!error) return (ALCdevice *)device;
    free(device);
    return NULL;
}

/* Lets go of the library's lock meanwhile. */
static pinna_client *connect_and_ask(struct device *device, const struct attributes *attributes) {
    pinna_info info = PINNA_INFO_INIT;
    pinna_profile profile = PINNA_PROFILE_INIT;
    registry_unlock();
    pinna_client *client = connect_device(device, attributes);
    pinna_get_info(client, &info);
    pinna_profile_get(client, &profile, PATIENCE, NULL);
    registry_lock();
    if (!client) return NULL;
    device->info = info;
    device->profile_is_hrtf = profile.spatial == PINNA_SPATIAL_HRTF;
    return client;
}

static ALCdevice *open_device(enum device_kind kind, const char *name) {
    struct device *device = calloc(1, sizeof *device);
    if (!device) return device_publish(NULL, ALC_OUT_OF_MEMORY);
    device->kind = kind;
    device->attributes = DEFAULT_ATTRIBUTES;
    if (!device_look_up(device, name)) return device_publish(device, ALC_INVALID_VALUE);
    if (kind == DEVICE_LOOPBACK) return device_publish(device, ALC_NO_ERROR);
    registry_lock();
    device->spare = connect_and_ask(device, &device->attributes);
    registry_unlock();
    return device_publish(device, device->spare ? ALC_NO_ERROR : ALC_INVALID_VALUE);
}

ALCdevice *alcOpenDevice(const ALCchar *name) {
    return open_device(DEVICE_PLAYBACK, name);
}

ALCdevice *alcLoopbackOpenDeviceSOFT(const ALCchar *name) {
    return open_device(DEVICE_LOOPBACK, name);
}

static void destroy_context(struct context *context) {
    registry_remove_context(context);
    link_close(context);
    FOR_EACH_NAMED (source, source, &context->sources) source_detach(source);
    names_free(&context->sources);
    names_free(&context->slots);
    free(context);
}

ALCboolean alcCloseDevice(ALCdevice *handle) {
    registry_lock();
    struct device *device = registry_claim(handle, PLAYS);
    if (device) {
        while (device->contexts) destroy_context(device->contexts);
        registry_close_device(device);
        FOR_EACH_NAMED (buffer, buffer, &device->buffers) free(buffer->samples);
        names_free(&device->buffers);
        names_free(&device->effects);
        names_free(&device->filters);
        pinna_disconnect(device->spare);
        free(device->rendered.pcm);
        registry_release(device);
    }
    registry_unlock();
    return device != NULL;
}

static ALCenum apply_attributes(struct device *device, const ALCint *list) {
    struct attributes before = device->attributes, after = before;
    if (!attributes_read(&after, list, device->kind)) return ALC_INVALID_VALUE;
    device->attributes = after;
    bool needs_new_daemons = device->kind == DEVICE_LOOPBACK &&
                             (after.rate != before.rate || after.layout != before.layout ||
                              after.limiter != before.limiter);
    if (needs_new_daemons) device->rendered.count = 0;
    for (struct context *context = device->contexts; context; context = context->next) {
        context->scene_is_changed = true;
        if (!needs_new_daemons && context->link.client) continue;
        link_follow_playheads(context);
        link_close(context);
        pinna_client *client = connect_and_ask(device, &after);
        if (!client || !link_open(context, client)) return ALC_INVALID_DEVICE;
    }
    return ALC_NO_ERROR;
}

static ALCenum add_context(struct device *device, struct context **made) {
    pinna_client *client =
        device->spare ? device->spare : connect_and_ask(device, &device->attributes);
    device->spare = NULL;
    if (!client) return ALC_INVALID_DEVICE;
    struct context *context = calloc(1, sizeof *context);
    if (!context) {
        pinna_disconnect(client);
        return ALC_OUT_OF_MEMORY;
    }
    context->device = device;
    context->next = device->contexts;
    device->contexts = context;
    context_state_init(context);
    if (!link_open(context, client)) {
        destroy_context(context);
        return ALC_OUT_OF_MEMORY;
    }
    *made = context;
    return ALC_NO_ERROR;
}

/* With `made`, it also adds a context. */
static bool configure(ALCdevice *handle, const ALCint *attributes, struct context **made) {
    registry_lock();
    struct device *device = registry_claim(handle, PLAYS);
    ALCenum error = device ? apply_attributes(device, attributes) : ALC_INVALID_DEVICE;
    if (!error && made) error = add_context(device, made);
    if (device && error) device->error = error;
    if (device) registry_release(device);
    registry_unlock();
    return !error;
}

ALCcontext *alcCreateContext(ALCdevice *device, const ALCint *attributes) {
    struct context *context = NULL;
    configure(device, attributes, &context);
    return (ALCcontext *)context;
}

ALCboolean alcResetDeviceSOFT(ALCdevice *device, const ALCint *attributes) {
    return configure(device, attributes, NULL);
}

void alcDestroyContext(ALCcontext *handle) {
    registry_lock();
    struct context *context = registry_context(handle);
    struct device *device = context ? registry_claim((ALCdevice *)context->device, PLAYS) : NULL;
    if (device) {
        context = registry_context(handle); /* another thread may have been first */
        if (context && context->device == device) destroy_context(context);
        registry_release(device);
    }
    registry_unlock();
}

static void set_paused(ALCdevice *handle, bool is_paused) {
    registry_lock();
    struct device *device = registry_device(handle, DEVICE_PLAYBACK);
    if (device) {
        device->is_paused = is_paused;
        for (struct context *context = device->contexts; context; context = context->next)
            pinna_scene_set_paused(context->link.client, is_paused);
    }
    registry_unlock();
}

void alcDevicePauseSOFT(ALCdevice *device) {
    set_paused(device, true);
}

void alcDeviceResumeSOFT(ALCdevice *device) {
    set_paused(device, false);
}
