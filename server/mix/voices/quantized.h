/* A voice's start and commands that wait for a boundary of musical time.
 *
 * The frame of a boundary is known only in the slice that it falls in, since a pause, a pitch or a
 * new tempo may move it until then. So the voice stays busy, and asks its bus's clock each
 * slice. */
#pragma once

#include "mix/voices/voice.h"

/* Takes a command that has a `quantum`. */
void quantized_add(struct mix_voice *voice, struct command *command);

/* Before the slice of a voice that `has_quantized`: puts the commands whose boundary has come in
 * the voice's schedule. */
void quantized_release(struct mix_voice *voice);

/* For a voice that `awaits_beat`, and is otherwise free to start from a frame of this slice on.
 * Returns for how many of the next `frames` it still waits. */
int quantized_wait(struct mix_voice *voice, int frame, int frames);

/* For a voice that ends. */
void quantized_cancel(struct mix_voice *voice);
