/* Which context is current, and suspending one. */
#include "al/context_state.h"
#include "state/registry.h"

static ALCboolean make_current(ALCcontext *handle, bool for_process) {
    registry_lock();
    struct context *context = handle ? registry_context(handle) : NULL;
    bool is_valid = context || !handle;
    if (is_valid) registry_set_thread_current(for_process ? NULL : context);
    if (is_valid && for_process) registry_set_current(context);
    registry_unlock();
    return is_valid;
}

ALCboolean alcMakeContextCurrent(ALCcontext *context) {
    return make_current(context, true);
}

ALCboolean alcSetThreadContext(ALCcontext *context) {
    return make_current(context, false);
}

static ALCcontext *with_lock(struct context *(*find)(void)) {
    registry_lock();
    struct context *context = find();
    registry_unlock();
    return (ALCcontext *)context;
}

ALCcontext *alcGetCurrentContext(void) {
    return with_lock(registry_current);
}

ALCcontext *alcGetThreadContext(void) {
    return with_lock(registry_thread_current);
}

ALCdevice *alcGetContextsDevice(ALCcontext *handle) {
    registry_lock();
    struct context *context = registry_context(handle);
    struct device *device = context ? context->device : NULL;
    registry_unlock();
    return (ALCdevice *)device;
}

/* Games put these around each frame's changes, so a suspended context plays on. */
static void suspend(ALCcontext *handle, bool suspends) {
    registry_lock();
    struct context *context = registry_context(handle);
    if (context) context_defer(context, suspends);
    registry_unlock();
}

void alcSuspendContext(ALCcontext *context) {
    suspend(context, true);
}

void alcProcessContext(ALCcontext *context) {
    suspend(context, false);
}
