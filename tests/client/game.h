/* A game on libpinna, for the tests beside it. Each scenario checks what it can see itself, and
 * pauses where the test is to look at the daemon, or to do something to it. */
#pragma once

#include <math.h>
#include <pinna.h>
#include <stdbool.h>
#include <string.h>

#define PATIENCE 60.0
enum { RATE = 48000, BLOCK = 256 };

#define CHECK(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == PINNA_OK)
_Noreturn void give_up(const char *file, int line, const char *condition);

extern pinna_error error; /* the last one, which a failed check prints */

pinna_client *connect_to(const char *scene, int32_t start);

/* Prints the stage and its handles, which end with 0, and waits for a line. */
void pause_at(const char *stage, const uint64_t *handles);

/* Syncs, and requires that no call has failed. */
void settle(pinna_client *client);

/* Skips events of other types. */
pinna_event await_event(pinna_client *client, int32_t type);

/* The RMS of each channel over the last half of the next `blocks`, at most 64. */
void listen_to(pinna_client *client, int blocks, double level[2]);

pinna_voice play_loop(pinna_client *client, pinna_sound sound);

void scenario_settings(void), scenario_world(void), scenario_devices(void), scenario_any_call(void);
void scenario_flat(void), scenario_events(void), scenario_sounds(void), scenario_leases(void);
void scenario_moves(void), scenario_threads(void), scenario_versions(void);
void scenario_groups(void), scenario_packs(void);
void scenario_stuck(void), scenario_reborn(void), scenario_visit(void), scenario_private(void);
void scenario_chat(void), scenario_desk(void);
void scenario_speech(void);
void scenario_playlists(void), scenario_paths(void);
