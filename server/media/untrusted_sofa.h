/* Has a decoder process read a SOFA file (sofa.h), and checks the set that comes back. */
#pragma once

#include "dsp/hrtf.h"
#include "media/decoder_pool.h"

/* As sofa_read(). It blocks. Clients share sets, so the process is one that has seen no other
 * file. */
struct hrtf *untrusted_sofa_read(struct decoder_pool *pool, int descriptor, int64_t size,
                                 const char *path, int rate, struct fault *fault);
