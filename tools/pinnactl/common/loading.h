/* Loading a sound for pinnactl play and for scripts. */
#pragma once

#include "common/session.h"

/* Waits until the file, or with "-" all of stdin, has loaded. */
pinna_status load_sound(struct session *session, const char *path, bool stream, pinna_sound *sound,
                        pinna_error *error);
