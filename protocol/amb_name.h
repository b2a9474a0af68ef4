/* The one case in which a sound file's name counts. Editors that cannot write the header of an AMB
 * file write a plain WAV, which is then renamed. Whoever passes such a file on as bytes must say
 * that it is FuMa. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "platform/text.h"

static inline bool has_amb_name(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && os_strcasecmp(ending, ".amb") == 0;
}
