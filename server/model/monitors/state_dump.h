/* A state dump tells a new monitor what a scene holds, as the ordinary calls that would build it
 * again.
 *
 * Things come before what names them: settings, buses, snapshots, sounds and emitters, effects,
 * then what the modules keep, then voices, then the changes that wait for a time. What lives only
 * in the mixer is left out: fades count as done, and reverb tails and a feed's buffered samples are
 * not in the dump. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/schema.h"

struct monitor;
struct scene;
struct state_dump;
struct sound;

void state_dump_send(struct scene *scene, struct monitor *monitor);

/* ---- For a module's `describe` ---- */

/* `params` is that method's struct. Only keys that are required or have their `has` are sent. With
 * `handle`, the call makes that object. */
void state_dump_call(struct state_dump *dump, const char *method, const void *params,
                     uint64_t handle);

/* The handle by which a call can name a sound. One that has none is loaded under a made-up handle,
 * and freed at the end. 0 when the sound cannot be dumped. */
uint64_t state_dump_sound(struct state_dump *dump, struct sound *sound);
