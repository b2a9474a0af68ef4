/* Snapshots: states of the mix, such as "paused", that lie on top of the player's sliders.
 * Include <pinna.h>, not this file.
 *
 *     pinna_snapshot_part parts[2] = {PINNA_SNAPSHOT_PART_INIT, PINNA_SNAPSHOT_PART_INIT};
 *     parts[0].bus = "effects", parts[0].lowpass = 600;
 *     parts[1].bus = "music", parts[1].volume = 0.5f;
 *     pinna_snapshot_define(client, "underwater", parts, 2, NULL);    // or in a bank
 *
 *     pinna_snapshot_set(client, "underwater", 1, 0.3f);              // dive
 */
#pragma once

#include "scene.h"

/* What a snapshot does to one bus at a weight of 1. */
typedef struct pinna_snapshot_part {
    uint32_t size;
    float volume;            /* multiplies the bus's own */
    const char *bus;         /* NULL is the whole scene */
    float pitch;             /* multiplies the bus's own */
    float lowpass, highpass; /* Hz; 0 is none. The strictest cutoff on a bus wins */
    int32_t reserved;        /* 0 */
} pinna_snapshot_part;

#define PINNA_SNAPSHOT_PART_INIT                                                                   \
    { sizeof(pinna_snapshot_part), 1, NULL, 1, 0, 0, 0 }
PINNA_API void pinna_snapshot_part_init(pinna_snapshot_part *part, uint32_t size);

/* A new snapshot has a weight of 0, and one that is replaced keeps its weight. `reverb` is NULL, or
 * what the scene's reverb becomes; with no preset, its unset fields are left alone. */
PINNA_API pinna_status pinna_snapshot_define(pinna_client *client, const char *name,
                                             const pinna_snapshot_part *parts, uint32_t count,
                                             const pinna_reverb *reverb);

/* Moves the weight, from 0 to 1, over `fade` seconds. */
PINNA_API pinna_status pinna_snapshot_set(pinna_client *client, const char *name, float weight,
                                          float fade);
PINNA_API pinna_status pinna_snapshot_free(pinna_client *client, const char *name);
