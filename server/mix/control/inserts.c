#include "mix/control/inserts.h"

#include "mix/control/memory.h"

/* Changes that wait for a time may come in any order, so only the audio thread knows which chain
 * each will find. They bring their own effects, and so do all others until they are over. */
static bool needs_effects(const struct mix_bus *bus, struct inserts list, uint64_t at) {
    struct insert_types types = insert_types_of(list);
    return at != AT_ONCE || bus->control.waiting_inserts || !bus->control.inserts_are_known ||
           !insert_types_match(&bus->control.insert_types, &types);
}

size_t inserts_bytes_after(const struct mix_scene *scene, const struct mix_bus *bus,
                           struct inserts list, uint64_t at) {
    bool with_effects = !bus || needs_effects(bus, list, at);
    return scene->control.insert_bytes +
           insert_chain_bytes(&scene->mixer->options, list, with_effects);
}

struct mix_bus *mix_scene_root(struct mix_scene *scene) {
    return scene->root;
}

static void release(struct insert_chain *chain) {
    struct mix_scene *scene = chain->scene;
    struct insert_settings settings[MOST_INSERTS];
    int count = chain->types.count;
    for (int i = 0; i < count; i++) settings[i] = chain->inserts[i].settings;
    scene->control.insert_bytes -= chain->bytes;
    insert_chain_destroy(chain);
    for (int i = 0; i < count; i++) {
        impulse_response_release(settings[i].response);
        if (settings[i].sidechain) mix_bus_release(settings[i].sidechain);
    }
    mix_scene_release(scene);
}

static void close_retirement(struct message *message) {
    release(CONTAINER_OF(message, struct insert_chain, retirement));
}

static const struct message_class retirement_class = {.close = close_retirement};

bool insert_change_prepare(struct insert_change *change, struct mix_bus *bus, struct inserts list,
                           uint64_t at) {
    struct mix_scene *scene = bus->scene;
    struct insert_chain *chain =
        insert_chain_create(&scene->mixer->options, list, needs_effects(bus, list, at));
    *change = (struct insert_change){.bus = bus, .chain = chain};
    if (!chain) return false;
    chain->retirement.class = &retirement_class;
    chain->scene = scene;
    scene->control.references++;
    scene->control.insert_bytes += chain->bytes;
    for (int i = 0; i < list.count; i++) {
        struct mix_bus *sidechain = list.items[i].sidechain;
        if (list.items[i].response) list.items[i].response->references++;
        if (!sidechain) continue;
        sidechain->control.references++;
        chain->inserts[i].sidechain = &sidechain->sidechain;
    }
    return true;
}

void insert_change_send(struct insert_change *change, uint64_t at) {
    if (!change->chain) return;
    struct mix_bus *bus = change->bus;
    change->waits = at != AT_ONCE;
    bus->control.waiting_inserts += change->waits;
    bus->control.inserts_are_known = !bus->control.waiting_inserts;
    bus->control.insert_types = change->chain->types;
}

void insert_change_apply(struct insert_change *change, float fade) {
    if (!change->chain || change->bus->freed) return;
    mix_bus_set_inserts(change->bus, change->chain, fade);
    change->chain = NULL;
}

void insert_change_finish(struct insert_change *change) {
    if (change->waits) change->bus->control.waiting_inserts--;
    if (change->chain) release(change->chain);
}
