/* How a scene is made and ended.
 *
 * A private scene ends with its last client, and a named one with scene.free. An ended scene has
 * left the core's list of scenes, but its memory stays until its last object has faded out. */
#pragma once

struct core;
struct fault;
struct scene;

/* With a NULL `name` the scene is private, and is named "private-N". */
struct scene *scene_create(struct core *core, const char *name, struct fault *fault);

/* For a scene that no client is in. */
void scene_end(struct scene *scene);

/* Frees the ended scenes that have nothing left in them. */
void scenes_reap(struct core *core);
