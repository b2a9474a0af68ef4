/* sound.save: writes a sound to a file, on a worker. The data goes to a new file beside the target,
 * which is then renamed over it, so a failure leaves the old file whole. */
#pragma once

#include "model/sounds/sound.h"

/* Called on the control thread, with NULL for success. */
typedef void sound_saved(void *context, const struct fault *fault);

/* For a ready sound. Unless it returns false, `saved` will be called. */
bool sound_save(struct sound *sound, struct client *client, const char *path, bool overwrite,
                sound_saved *saved, void *context, struct fault *fault);
