/* An account counts the memory and streams of one client's sounds, toward that client's limits and
 * the daemon's. The last quarter of each of the daemon's limits is rationed, so that a newcomer
 * always finds room.
 *
 * An account is reference-counted, because a detached sound, or one that a voice still plays,
 * outlives its client. */
#pragma once

#include <stdint.h>

#include "base/list.h"
#include "protocol/fault.h"

struct client;
struct sounds;

struct sound_account {
    struct sounds *sounds;
    int references;
    int64_t bytes, streams;
    uint64_t decoder_owner; /* media/decoder_pool.h */
    int running_loads;
    struct link waiting_loads; /* sound_load.c's */
};

/* The client's account, or with NULL the daemon's own, made if need be. It gives the caller a
 * reference. */
struct sound_account *sound_account_of(struct sounds *sounds, struct client *client,
                                       struct fault *fault);
void sound_account_release(struct sound_account *account);

/* `own` bytes count against the client, and `fresh` bytes against the daemon: they differ for a
 * file that is in memory already. Call it before the memory is taken. */
bool sound_account_charge(struct sound_account *account, int64_t own, int64_t fresh,
                          struct fault *fault);
void sound_account_refund(struct sound_account *account, int64_t own, int64_t fresh);

/* The same for one streamed sound. */
bool sound_account_charge_stream(struct sound_account *account, struct fault *fault);
void sound_account_refund_stream(struct sound_account *account);
