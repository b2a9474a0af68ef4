/* Allocating the state of room acoustics: the only part of this folder that runs on the control
 * thread. mix/acoustics.h declares the functions that release it. */
#pragma once

#include "mix/acoustics.h"
#include "mix/acoustics/acoustics.h"

/* Each has one reference, and is NULL when out of memory. The reflections and the reverb return to
 * `root`. `joins` says that the voice is already sounding. */
struct mix_acoustics *mix_acoustics_create(const struct mixer_options *options,
                                           struct mix_bus *root);
struct acoustics_voice *acoustics_voice_create(struct mix_acoustics *acoustics, bool joins);
void mix_acoustics_retain(struct mix_acoustics *acoustics);
void acoustics_voice_retain(struct acoustics_voice *voice);

/* For mix_acoustics_add_return(). NULL when out of memory. */
struct acoustics_return *acoustics_spare_return_create(const struct mix_acoustics *acoustics);

/* A longer line, if the response needs one that takes at most `spare_bytes` more; else NULL. The
 * line must then be given to acoustics_voice_respond(). */
struct acoustics_line *acoustics_voice_lengthen(struct acoustics_voice *voice,
                                                const struct acoustics_response *response,
                                                size_t spare_bytes);
