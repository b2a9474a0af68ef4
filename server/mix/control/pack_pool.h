/* A scene's voice slots. The control thread hands out the lanes of the scene's packs, and makes
 * and frees packs as they are needed. */
#pragma once

#include "mix/voices/voice.h"

/* A free voice, with one reference that its retirement releases. NULL when out of memory. */
struct mix_voice *mix_voice_reserve(struct mix_scene *scene);
void mix_voice_release(struct mix_voice *voice);

/* Gives the scene's voices, now and to come, the memory that mix/hearing/binaural.h needs. Call it
 * before sending a command that needs that memory. False when out of memory. */
bool packs_provide_spatializer(struct mix_scene *scene, enum spatializer_memory memory);

/* The same for mix/voices/stretch.h. */
bool packs_provide_stretches(struct mix_scene *scene);
