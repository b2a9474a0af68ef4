#include "model/scenes/games.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/descriptor_budget.h"
#include "model/scenes/membership.h"
#include "model/scenes/scene.h"

#define GAMES_MODULE "games"

struct games {
    struct module module;
    struct core *core;
    struct link all;
    int64_t named_scenes;
    bool scenes_changed;
};

static struct games *games_from(struct module *module) {
    return CONTAINER_OF(module, struct games, module);
}

/* A peer that the system cannot name is a game of its own. NULL when out of memory. */
static struct game *find_or_add(struct games *games, uint64_t peer) {
    LIST_EACH(link, &games->all) {
        struct game *game = CONTAINER_OF(link, struct game, link);
        if (peer && game->peer == peer) return game;
    }
    struct game *game = calloc(1, sizeof *game);
    if (!game) return NULL;
    game->peer = peer;
    list_append(&games->all, &game->link);
    return game;
}

static void free_if_unused(struct game *game) {
    if (game->clients || game->scenes) return;
    list_remove(&game->link);
    free(game);
}

static void adopt_scene(struct games *games, const struct client *client) {
    struct scene *scene = client->scene;
    if (!client->game || !scene || scene->game) return;
    scene->game = client->game;
    scene->game->scenes++;
    scene->game->named_scenes += !scene->private;
    games->named_scenes += !scene->private;
}

/* The connection that must give way to one more of `game`, or NULL. */
static struct client *find_surplus(const struct core *core, const struct game *game) {
    struct client *surplus = NULL;
    int64_t most = game->clients + 2;
    LIST_EACH(link, &core->clients) {
        struct client *client = CONTAINER_OF(link, struct client, in_core);
        if (!client->game || client->evicted || client->game->clients < most) continue;
        surplus = client;
        most = client->game->clients;
    }
    return surplus;
}

static bool may_name_scene(const struct games *games, const struct game *game, const char *name,
                           struct fault *fault) {
    int64_t most = games->core->settings->limits.scenes;
    struct holdings held = {.all = games->named_scenes, .ours = game->named_scenes};
    return scene_find(games->core, name) || share_has_one_more(most, held) ||
           fail(fault, FAULT_LIMIT,
                "there are at most %" PRId64 " named scenes, the last few for new games (scenes)",
                most);
}

bool games_admit(struct client *client, const char *scene, int64_t greeted, struct fault *fault) {
    struct games *games = games_from(core_find_module(client->core, GAMES_MODULE));
    struct game *game = find_or_add(games, client->peer);
    if (!game) return fail_no_memory(fault);
    int64_t limit = client->core->settings->limits.clients;
    int64_t most = MIN(limit, descriptor_budget().clients);
    struct client *surplus = greeted < most ? NULL : find_surplus(client->core, game);
    client->evicted = greeted >= most && !surplus;
    if (client->evicted)
        fault_format(fault, FAULT_LIMIT, "the daemon is at its limit %s (%" PRId64 ")",
                     most < limit ? "on descriptors for clients" : "clients", most);
    if (client->evicted || (scene && !may_name_scene(games, game, scene, fault)) ||
        !client_enter_scene(client, scene, fault)) {
        free_if_unused(game);
        return false;
    }
    if (surplus) surplus->evicted = true;
    client->game = game;
    game->clients++;
    adopt_scene(games, client);
    return true;
}

static bool scene_created(struct module *module, struct scene *scene, struct fault *fault) {
    (void)scene, (void)fault;
    games_from(module)->scenes_changed = true;
    return true;
}

static void scene_ended(struct module *module, struct scene *scene) {
    struct game *game = scene->game;
    if (!game) return;
    scene->game = NULL;
    game->scenes--;
    game->named_scenes -= !scene->private;
    games_from(module)->named_scenes -= !scene->private;
    games_from(module)->scenes_changed = true;
    free_if_unused(game);
}

static void client_closed(struct module *module, struct client *client) {
    (void)module;
    if (!client->game) return;
    client->game->clients--;
    free_if_unused(client->game);
    client->game = NULL;
}

/* Gives a game the scenes that `scene.free` has made, and tells the mixer each scene's share. */
static bool poll(struct module *module) {
    struct games *games = games_from(module);
    if (!games->scenes_changed) return false;
    games->scenes_changed = false;
    LIST_EACH(link, &games->core->clients) {
        adopt_scene(games, CONTAINER_OF(link, struct client, in_core));
    }
    LIST_EACH(link, &games->core->scenes) {
        const struct scene *scene = CONTAINER_OF(link, struct scene, in_core);
        if (scene->game) mix_scene_set_siblings(scene->mix, (int)scene->game->scenes - 1);
    }
    return false;
}

static void destroy(struct module *module) {
    free(games_from(module));
}

bool games_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {.name = GAMES_MODULE,
                                              .poll = poll,
                                              .scene_created = scene_created,
                                              .scene_ended = scene_ended,
                                              .client_closed = client_closed,
                                              .destroy = destroy};
    struct games *games = calloc(1, sizeof *games);
    if (!games) return fail_no_memory(fault);
    games->core = core;
    list_init(&games->all);
    core_add_module(core, &games->module, &class);
    return true;
}
