/* Which scene each client is in: entering one, leaving with the connection, and scene.free. */
#pragma once

#include "model/core/client.h"

/* A remote client may enter only the shared scenes. */
bool client_may_enter(const struct client *client, const char *name);

/* Joins the scene of that name, which is made if need be, or with NULL a private one. */
bool client_enter_scene(struct client *client, const char *name, struct fault *fault);

/* Ends the client's objects and its private scene, and frees the client. */
void client_close(struct client *client);

/* Moves each of the scene's clients to a new private scene, and ends the scene. */
bool scene_free(struct scene *scene, struct fault *fault);
