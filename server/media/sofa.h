/* Reads a SOFA file of head-related impulse responses, through libmysofa. For a decoder process. */
#pragma once

#include <stdint.h>

#include "dsp/hrtf.h"
#include "platform/files.h"
#include "protocol/fault.h"

enum { SOFA_MAX_MEBIBYTES = 256 };

/* Reads the set in the open file, and prepares it for `rate`. The set has no references yet. NULL
 * with a fault that names `path` and the cause. */
struct hrtf *sofa_read(int descriptor, int64_t size, const char *path, int rate,
                       struct fault *fault);

/* Where libmysofa's MIT KEMAR set is: beside this program, as in a bundle, or where the library
 * installs it. If it is in neither place, the first. `beside` is room for that path. */
const char *sofa_default_path(char beside[OS_PATH_SIZE]);
