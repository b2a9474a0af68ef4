#include "model/sounds/sound_store.h"

#include <stdlib.h>

#include "model/core/client.h"
#include "model/sounds/feed.h"

static struct sounds *sounds_from(struct module *module) {
    return CONTAINER_OF(module, struct sounds, module);
}

static bool poll_feeds(struct module *module) {
    feeds_report_low(sounds_from(module));
    return false;
}

static bool is_settled(struct module *module) {
    struct sounds *sounds = sounds_from(module);
    if (sounds->loads > 0) return false;
    /* Once a block, however often it is asked: what a lossy decoder gives depends on its past. */
    uint64_t now = core_time(sounds->core);
    if (sounds->stepped_at != now) streamer_step(sounds->streamer);
    sounds->stepped_at = now;
    return true;
}

static void client_closed(struct module *module, struct client *client) {
    feeds_forget_writer(sounds_from(module), client);
    sound_account_release(client->sound_account);
    client->sound_account = NULL;
}

static void destroy(struct module *module) {
    struct sounds *sounds = sounds_from(module);
    sound_account_release(sounds->own_account);
    streamer_free(sounds->streamer);
    decoder_pool_free(sounds->decoders);
    table_clear(&sounds->files);
    free(sounds);
}

bool sounds_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.name = SOUNDS_MODULE,
                                              .poll = poll_feeds,
                                              .is_settled = is_settled,
                                              .client_closed = client_closed,
                                              .destroy = destroy};
    struct sounds *sounds = calloc(1, sizeof *sounds);
    if (!sounds) return fail_no_memory(fault);
    const struct wire_limits *limits = &core->settings->limits;
    sounds->decoders = decoder_pool_create(
        (struct decoder_limits){limits->decoder_seconds, limits->decoder_bytes});
    if (sounds->decoders) sounds->streamer = streamer_create(sounds->decoders, core->manual);
    if (!sounds->streamer || !table_reserve(&sounds->files)) {
        destroy(&sounds->module);
        return fail_no_memory(fault);
    }
    sounds->core = core;
    sounds->stepped_at = UINT64_MAX;
    list_init(&sounds->feeds);
    core_add_module(core, &sounds->module, &class);
    return true;
}

struct decoder_pool *sounds_decoders(const struct core *core) {
    return sounds_of(core)->decoders;
}

int64_t sounds_count(const struct core *core) {
    return sounds_of(core)->count;
}

int64_t sounds_bytes(const struct core *core) {
    return sounds_of(core)->bytes;
}
