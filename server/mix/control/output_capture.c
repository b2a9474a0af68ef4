/* Commands for output captures. */
#include "mix/render/output_capture.h"
#include "mix/control/send.h"

struct attach_capture {
    struct command command;
    struct output_capture *capture;
};

static void apply_attach(struct command *command) {
    struct output_capture *capture = ((struct attach_capture *)command)->capture;
    struct output_capture **captures =
        command->scene ? &command->scene->captures : &command->mixer->captures;
    capture->next = *captures;
    *captures = capture;
    output_captures_prune(captures, false);
}

bool command_attach_capture(struct mixer *mixer, struct mix_scene *scene,
                            struct output_capture *capture) {
    struct attach_capture *attach = command_create(mixer, scene, sizeof *attach, apply_attach);
    if (!attach) return false;
    attach->capture = capture;
    command_send(&attach->command, AT_ONCE);
    return true;
}

void command_detach_capture(struct mixer *mixer, struct output_capture *capture) {
    atomic_store(&capture->leaving, true);
    atomic_store(&mixer->captures_leaving, true);
}
