/* The audio half of room acoustics, as the model makes and feeds it. All is for the control thread,
 * but for the two functions at the end. */
#pragma once

#include <stddef.h>

#include "dsp/acoustics_response.h"
#include "mix/acoustics/acoustics.h"
#include "mix/mixer.h"

struct acoustics_line;

/* Each has one hold, and gives NULL when out of memory. A voice holds its room. `joins` says that
 * the voice is already sounding. */
struct mix_acoustics *mix_acoustics_create(const struct mixer_options *options);
struct acoustics_voice *acoustics_voice_create(struct mix_acoustics *acoustics, bool joins);
void mix_acoustics_retain(struct mix_acoustics *acoustics);
void acoustics_voice_retain(struct acoustics_voice *voice);

/* The bytes that the voice and its line take. */
size_t acoustics_voice_bytes(const struct acoustics_voice *voice);

/* A longer line, if the response needs one that takes at most `spare_bytes` more; else NULL. It
 * must then be given to the voice. */
struct acoustics_line *acoustics_voice_lengthen(struct acoustics_voice *voice,
                                                const struct acoustics_response *response,
                                                size_t spare_bytes);

/* ---- The audio thread, between blocks ---- */

/* If `*line` is not NULL, it is swapped for the old line, which is for free(). */
void acoustics_voice_respond(struct acoustics_voice *voice,
                             const struct acoustics_response *response,
                             struct acoustics_line **line);
void mix_acoustics_tune(struct mix_acoustics *acoustics, const struct acoustics_reverb *reverb);
