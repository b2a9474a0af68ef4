/* Reads a SOFA file of head-related impulse responses, through libmysofa. For a decoder process. */
#pragma once

#include <stdint.h>

#include "dsp/hrtf.h"
#include "protocol/fault.h"

enum { SOFA_MAX_MEBIBYTES = 256 };

/* Reads the set in the open file, and prepares it for `rate`. The set has no references yet. NULL
 * with a fault that names `path` and the cause. */
struct hrtf *sofa_read(int descriptor, int64_t size, const char *path, int rate,
                       struct fault *fault);

/* Where libmysofa has installed its MIT KEMAR set, or else where it would. */
const char *sofa_default_path(void);
