/* The open devices, the current context, and the lock that every OpenAL call holds. Nothing waits
 * for a shared daemon while it has that lock. */
#pragma once

#include "state/objects.h"

void registry_lock(void);
void registry_unlock(void);

/* Each sets an error, and takes the lock itself. The rest are called with it. */
void registry_fail_al(ALenum error);
void registry_fail_alc(const ALCdevice *handle, ALCenum error);

void registry_add_device(struct device *device);

/* No call finds it from now on. It is freed with its last claim. */
void registry_close_device(struct device *device);

/* NULL unless it is an open device of one of those kinds; that sets ALC_INVALID_DEVICE. */
struct device *registry_device(const ALCdevice *handle, unsigned kinds);

/* NULL unless it is a context; that sets ALC_INVALID_CONTEXT. */
struct context *registry_context(const ALCcontext *handle);

/* As registry_device(), but first waits until no other thread has claimed the device. Its contexts
 * and its format then stay as they are until the release, even while the lock is let go. */
struct device *registry_claim(const ALCdevice *handle, unsigned kinds);
void registry_release(struct device *device);

/* Where the ALC error of a device is kept, or with NULL that of no device. */
ALCenum *registry_error(struct device *device);

/* The process's current context, and the one that the calling thread has put before it. */
void registry_set_current(struct context *context);
void registry_set_thread_current(struct context *context);
struct context *registry_thread_current(void);
struct context *registry_current(void);

void registry_remove_context(struct context *context);

/* The body of an AL call. `call` runs with the lock and the current `context`, if there is one, and
 * gives an error or AL_NO_ERROR. The first error stays until alGetError(). */
#define WITH_CONTEXT(call)                                                                         \
    do {                                                                                           \
        registry_lock();                                                                           \
        struct context *context = registry_current();                                              \
        ALenum outcome = context ? (call) : AL_NO_ERROR;                                           \
        if (outcome && !context->error) context->error = outcome;                                  \
        registry_unlock();                                                                         \
    } while (0)
