/* What the games share: the connection, the keys, the clock and the lines of text.
 *
 *     game_open(&game, arguments, about, flags);
 *     while (game_tick(&game)) react_to(game.key);
 *     return game_close(&game, won);
 *
 * A game moves in fixed ticks and draws on one seeded generator, so under the manual clock the same
 * script gives the same audio. It prints whole lines only, and never moves the cursor. */
#pragma once

#include <pinna.h>

#include "base/random.h"
#include "keys.h"
#include "options.h"

struct game {
    pinna_client *client;
    struct random random;
    double seconds, tick_seconds;
    enum key key; /* of this tick */

    const char *about;
    struct keys keys;
    pinna_info info;
    int tick_frames;
    FILE *audio;
    double due; /* when this tick ends, by os_now() */
    bool has_stopped;
    int failure; /* an exit status, or 0 */
};

/* Reads the command line, connects, and prints `about`. It exits if it cannot. */
void game_open(struct game *game, char **arguments, const char *about, const struct flag *flags);

/* Sends the last tick's calls and lets it pass, then takes a key. False once the player has quit.
 */
bool game_tick(struct game *game);

/* Lets a sound ring out. A script's keys wait meanwhile. */
void game_pause(struct game *game, double seconds);

/* One line for the player. */
void game_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A sound that is not in the world: a jingle. */
void game_signal(struct game *game, pinna_sound sound);

/* Gives the exit status. */
int game_close(struct game *game, bool won);
