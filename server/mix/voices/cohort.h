/* Keeping streamed files in step. Each has its own decoder, which delivers in its own time.
 *
 * The streams of a scene that are played or sought in one block form a cohort. Before each slice
 * the cohort is asked as a whole: no member plays unless all that are due can, and none does its
 * seek until all can. */
#pragma once

#include "mix/voices/voice.h"

/* For a voice with extras: puts it in the cohort of this block. */
void cohort_join(struct mix_voice *voice);

/* The same, for any voice: one that is in no cohort is left alone. */
void cohort_rejoin(struct mix_voice *voice);

/* For a seek that comes due: makes it wait until its cohort has been asked. */
void cohort_delay_seek(struct mix_voice *voice);

/* Before a slice's voices: sets each member's `holds_play` and `holds_seek`. */
void cohorts_prepare(struct mix_scene *scene);
