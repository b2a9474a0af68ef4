/* Groups: things that end together. Include <pinna.h>, not this file.
 *
 *     pinna_sound_options sound = PINNA_SOUND_OPTIONS_INIT;
 *     pinna_play_options play = PINNA_PLAY_OPTIONS_INIT;
 *     sound.group = play.group = "cave";
 *     pinna_play(client, pinna_sound_load(client, "drips.ogg", &sound), &play);
 *     ...
 *     pinna_group_free(client, "cave", 2.0f);
 *
 * The options of sounds, voices, meshes, captures and recordings each have a `group`. */
#pragma once

#include "types.h"

/* As pinna_emitter_create() and pinna_feed_open(), in a group. */
PINNA_API pinna_emitter pinna_emitter_create_in(pinna_client *client, const char *group,
                                                pinna_vec3 position);
PINNA_API pinna_feed pinna_feed_open_in(pinna_client *client, const char *group, int32_t rate,
                                        int32_t channels, double buffer);

/* Ends all that this client has made in the group, and what is detached in it. Its voices fade out
 * over `fade` seconds; the rest ends at once. The name can be used again in the next call. */
PINNA_API pinna_status pinna_group_free(pinna_client *client, const char *name, float fade);
