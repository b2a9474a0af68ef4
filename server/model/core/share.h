/* Sharing a daemon-wide limit on things that cannot be taken back once they are given.
 *
 * Anyone may use all but the last eighth. That is kept for clients who hold none, and the last
 * sixteenth for games that hold none, so that many connections do not add up to all of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct holdings {
    int64_t all;    /* in the whole daemon */
    int64_t ours;   /* of those, the ones of the game that asks */
    int64_t my_own; /* and of the client that asks */
};

/* Whether there is one more for the client that asks. */
static inline bool share_has_one_more(int64_t limit, struct holdings held) {
    int64_t kept = held.my_own ? limit / 8 : held.ours ? limit / 16 : 0;
    return held.all < limit - kept;
}
