/* Playlists: sounds that are made of other sounds, with no gap. Include <pinna.h>, not this file.
 *
 *     pinna_sound words[] = {two, hundred, metres};
 *     pinna_playlist phrase = pinna_playlist_create(client, words, 3);
 *     pinna_play(client, pinna_playlist_sound(phrase), NULL);
 *     pinna_playlist_append(client, phrase, &ahead, 1);
 *
 * Offsets, seeks and playheads count from the start of the first sound that a playlist ever had. A
 * voice that reaches its end finishes, unless it loops. PINNA_EVENT_PLAYLIST_ADVANCED tells of each
 * new sound that a voice comes to. */
#pragma once

#include "types.h"

typedef struct pinna_playlist {
    uint64_t id;
} pinna_playlist;

/* It takes at least one sound, and then only sounds of the same rate and channels. They are loaded
 * ones, not streams or feeds. They may still be loading, and may be freed afterwards. */
PINNA_API pinna_playlist pinna_playlist_create(pinna_client *client, const pinna_sound *sounds,
                                               uint32_t count);

/* The playlist as something to play, or to free. */
PINNA_API pinna_sound pinna_playlist_sound(pinna_playlist playlist);

PINNA_API pinna_status pinna_playlist_append(pinna_client *client, pinna_playlist playlist,
                                             const pinna_sound *sounds, uint32_t count);

/* Drops its first sounds, for later plays, seeks and loops. A voice that is in one plays on. */
PINNA_API pinna_status pinna_playlist_trim(pinna_client *client, pinna_playlist playlist,
                                           uint32_t count);
