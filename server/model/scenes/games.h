/* A game is one process, or one address on TCP. Limits are shared out among games, so that opening
 * more connections or scenes gets a game no more of them. */
#pragma once

#include "model/core/client.h"
#include "model/core/share.h"

struct game {
    uint64_t peer;
    struct link link;
    int64_t clients;              /* that have said hello */
    int64_t scenes, named_scenes; /* that its clients made */
};

bool games_start(struct core *core, struct fault *fault);

/* For `hello`: has the client join its game and enter a scene, within the limits `clients` and
 * `scenes`. When the daemon has `greeted` clients and that is the most, the game with the most
 * connections loses its newest to a game that has fewer. */
bool games_admit(struct client *client, const char *scene, int64_t greeted, struct fault *fault);

/* Counts a thing that `owner` holds, which may be NULL, for a limit that `asker` is up against. */
static inline void holdings_count(struct holdings *held, const struct client *owner,
                                  const struct client *asker) {
    held->all++;
    held->ours += owner && owner->game == asker->game;
    held->my_own += owner == asker;
}
