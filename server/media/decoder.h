/* Reads any frames of an examined file: finite samples, interleaved, channels in WAV order. Loads
 * and streams both read through it, which is why they sound the same. It blocks. */
#pragma once

#include "dsp/samples.h"
#include "media/sound_file.h"

struct decoder;

/* Takes a reference to the file, and reads nothing yet. NULL when out of memory. */
struct decoder *decoder_create(struct sound_file *file);
void decoder_free(struct decoder *decoder);

/* Frames past the end are silence. Reading on from the last call needs no seek. After a failure the
 * decoder can only be freed. The fault names the file. */
bool decoder_read(struct decoder *decoder, int64_t first, float *out, int64_t frames,
                  struct fault *fault);

/* Decodes the whole file. NULL on failure, and once `cancelled` is set. */
struct samples *decoder_load(struct sound_file *file, const _Atomic bool *cancelled,
                             struct fault *fault);
