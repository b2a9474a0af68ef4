/* A benchmark scene (world.h) played on Pinna: its sounds, its voices and their moves. */
#pragma once

#include "driver.h"

struct crowd {
    struct driver *driver;
    struct world world;
    pinna_sound *clips;
    pinna_transform *transforms; /* one a source, with its voice's handle */
    pinna_mesh door;             /* of the building */
};

/* Sets the scene up and loads its clips. No voice plays yet, and the reverb is off. */
struct crowd crowd_create(struct driver *driver, struct world world);
void crowd_destroy(struct crowd *crowd);

/* Gives the "room" case its level, from a file that assets.py wrote. */
void crowd_add_level(struct crowd *crowd, const char *path);

/* Plays a file as four looping streams. */
void crowd_add_streams(struct crowd *crowd, const char *path);
void crowd_add_reverb(struct crowd *crowd);

void crowd_start(struct crowd *crowd, int first, int count);
void crowd_stop(struct crowd *crowd);

/* Moves and starts voices, if a tick is due. Nothing is flushed. */
void crowd_tick(struct crowd *crowd);
void crowd_render(struct crowd *crowd, float *stereo, int frames);

/* Whole ticks, each as one message of transforms and one render. Returns the daemon's CPU time. */
double crowd_run(struct crowd *crowd, int frames);
