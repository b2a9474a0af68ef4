/* The command for feeds. */
#include "dsp/stream.h"
#include "mix/control/send.h"

struct skip_cleared {
    struct command command;
    struct stream *stream;
    void (*done)(void *context);
    void *context;
};

static void apply(struct command *command) {
    stream_skip_cleared(((struct skip_cleared *)command)->stream);
}

static void finish(struct command *command) {
    const struct skip_cleared *skip = (struct skip_cleared *)command;
    skip->done(skip->context);
}

bool command_skip_cleared(struct mixer *mixer, struct stream *stream, void (*done)(void *context),
                          void *context) {
    struct skip_cleared *skip = command_create(mixer, NULL, sizeof *skip, apply);
    if (!skip) return false;
    skip->command.finish = finish;
    skip->stream = stream;
    skip->done = done;
    skip->context = context;
    command_send(&skip->command, AT_ONCE);
    return true;
}
