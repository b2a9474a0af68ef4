/* Load shedding for voices. A scene with a quota has only so many audible, and its least important
 * voices (lowest priority, then quietest) turn virtual. mix/render/shedder.c sets the quotas. */
#pragma once

struct mix_scene;
struct mix_voice;

/* Chooses anew which of the scene's voices are within its quota. */
void shed_voices(struct mix_scene *scene);

/* For a voice that is starting: while the quota is full, an unimportant one starts virtual. */
void shed_newcomer(struct mix_voice *voice);
