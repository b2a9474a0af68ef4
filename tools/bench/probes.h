/* The measurements that are not a cost per voice. Each prints lines of "name value". */
#pragma once

#include "driver.h"

/* Under the manual clock. */
void probe_evenness(struct driver *driver);
void probe_game_side(struct driver *driver);
void probe_memory(struct driver *driver, const char *stereo_file);
void probe_first_sound(struct driver *driver, const char *file);
void probe_loading(struct driver *driver, const char *folder, int count); /* of 0.wav, 1.wav... */
void probe_voice_memory(struct driver *driver, const char *scenario);     /* "pan" or "hrtf" */

/* Under a real-time clock. */
void probe_latency(struct driver *driver);
void probe_idle(struct driver *driver);
