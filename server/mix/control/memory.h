/* Allocating and freeing the mixer's objects, which only the control thread does.
 *
 * Scenes, buses and emitters count their references. Each has one from the start, which is
 * released when the audio thread sends its `free_message` back, and one for each command that
 * names it. Buses, emitters and voices each keep a reference to their scene. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct mix_bus;
struct mix_emitter;
struct mix_scene;
struct pack;

/* Zeroed, aligned for any kernel, and for os_aligned_free(). The pages are written here, so that
 * the audio thread meets no page fault. */
void *mix_allocate(size_t size);

void mix_scene_release(struct mix_scene *scene);
void mix_bus_release(struct mix_bus *bus);
void mix_emitter_release(struct mix_emitter *emitter);

/* For objects that the audio thread has never seen, or has sent back. */
void mix_scene_destroy(struct mix_scene *scene);
void mix_bus_destroy(struct mix_bus *bus);
void pack_destroy(struct pack *pack);

struct voice_extras;

/* Allocates them unless they are there already. False when out of memory. */
bool voice_extras_provide(struct voice_extras **extras);

/* Accepts NULL. */
void voice_extras_free(struct voice_extras *extras);
