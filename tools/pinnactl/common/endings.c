#include "common/endings.h"

#include "common/command.h"
#include "common/output.h"

int report_end(const struct session *session, const pinna_event *event,
               const pinna_reply *details) {
    if (session->json) print_reply(session, details);
    if (event->reason == PINNA_ENDED_FINISHED || event->reason == PINNA_ENDED_STOPPED)
        return EXIT_DONE;
    complain("%s", event->reason == PINNA_ENDED_FAILED ? "the voice failed"
                   : event->reason == PINNA_ENDED_REFUSED
                       ? "the voice was refused: the scene is at its max_voices"
                       : "the voice was stolen by a newer one");
    return EXIT_FAILED;
}
