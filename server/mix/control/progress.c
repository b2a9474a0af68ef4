/* The control thread's end of mix/voices/progress.h. */
#include "mix/voices/progress.h"

#include <stdlib.h>
#include <string.h>

#include "mix/control/memory.h"
#include "mix/control/send.h"

/* A slice makes a few entries at most, however many markers it passes. */
enum { NEWS_KEPT = 256 };

struct report {
    struct command command;
    struct progress *progress;
};

static void apply_report(struct command *command) {
    command->voice->has_extras = true;
    command->voice->control.extras->progress = ((struct report *)command)->progress;
}

bool command_report_progress(struct mix_voice *voice, const int64_t *markers, size_t count) {
    struct report *report = command_create_for_voice(voice, sizeof *report, apply_report);
    struct progress *progress = calloc(1, sizeof *progress + count * sizeof *markers);
    if (!report || !progress || !voice_extras_provide(&voice->control.extras) ||
        !ring_init(&progress->news, sizeof(struct voice_progress), NEWS_KEPT)) {
        free(report);
        free(progress);
        return false;
    }
    progress->notice.class = &progress_notice_class;
    progress->voice = voice;
    progress->marker_count = count;
    if (count) memcpy(progress->markers, markers, count * sizeof *markers);
    voice->control.extras->allocated_progress = report->progress = progress;
    command_send(&report->command, AT_ONCE);
    return true;
}

bool voice_take_progress(struct mix_voice *voice, struct voice_progress *news) {
    return ring_read(&voice->control.extras->allocated_progress->news, news, 1);
}
