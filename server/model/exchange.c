#include "model/exchange.h"

#include "device/clock.h"
#include "model/core/core.h"
#include "model/scenes/scene_life.h"
#include "model/voices/voice_end.h"

static void publish(struct core *core) {
    if (core->clock && queue_open_count(&core->queue)) clock_wake(core->clock);
    queue_publish(&core->queue);
    if (core->manual) mixer_apply(core->mixer);
}

/* A voice's end may lead to more commands, which should not wait for the next turn. */
void exchange_commands(struct core *core) {
    uint64_t before;
    publish(core);
    do {
        before = core->queue.published;
        queue_collect(&core->queue, voice_collect);
        publish(core);
    } while (core->queue.published != before);
}

bool exchange_all(struct core *core, struct voice_pool *voices) {
    bool wanted = false;
    queue_collect(&core->queue, voice_collect); /* for the frames of quantized changes */
    scheduled_apply_due(core);
    LIST_EACH(link, &core->modules) {
        struct module *module = module_at(link);
        if (module->class->poll && module->class->poll(module)) wanted = true;
    }
    voices_end_unplayed(voices);
    exchange_commands(core);
    scenes_reap(core);
    return wanted;
}

bool exchange_is_settled(struct core *core) {
    bool settled = true;
    LIST_EACH(link, &core->modules) {
        struct module *module = module_at(link);
        if (module->class->is_settled && !module->class->is_settled(module)) settled = false;
    }
    publish(core);
    return settled;
}
