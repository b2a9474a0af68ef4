/* What the end of a voice means to a command that waited for it. */
#pragma once

#include "common/session.h"

/* Takes a PINNA_EVENT_VOICE_ENDED, and returns an exit status. It complains unless the voice
 * finished or was stopped. With --json it prints the event. */
int report_end(const struct session *session, const pinna_event *event, const pinna_reply *details);
