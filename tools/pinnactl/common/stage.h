/* The timeline of a command that plays something. Its time passes in real time, or as fast as a
 * file can be rendered, and the command's code is the same for both:
 *
 *     struct stage stage;
 *     if (!stage_open(&stage, session, REACH_OWN_SCENE, arguments_option(arguments, "out"))) ...
 *     while (stage.seconds < 10 && stage_advance(&stage, 1.0 / 60)) move_things(stage.seconds);
 *     return stage_close(&stage) ? EXIT_DONE : EXIT_FAILED;
 */
#pragma once

#include "base/atomic_file.h"
#include "common/session.h"

struct stage {
    struct session *session;
    double seconds;  /* since it opened */
    const char *out; /* the file, or NULL when it is heard */
    bool failed;
    bool shows_progress; /* of a rendering, on stderr */
    bool carries_on;     /* past calls that the daemon refuses */

    /* If set, is given each event that is not a failure. */
    void (*on_event)(void *context, const pinna_event *event);
    void *context;

    struct atomic_file file; /* of `out` */
    pinna_recording recording;
    double started;   /* on the system's clock */
    double reported;  /* likewise */
    int64_t rendered; /* frames */
};

/* Connects, unless the session already has, and catches Ctrl-C. With `out` it takes a private
 * daemon, and stage_close() must follow. */
bool stage_open(struct stage *stage, struct session *session, enum reach reach, const char *out);

/* Flushes, lets `seconds` pass, and stamps the moves that follow with the stage's time. False after
 * Ctrl-C, or once a call has failed. */
bool stage_advance(struct stage *stage, double seconds);

static inline int64_t round_up(int64_t frames, int64_t block) {
    return (frames + block - 1) / block * block;
}

/* False if anything failed, and then no file is made or changed. Ctrl-C is no failure, unless the
 * short rendering would replace a file. */
bool stage_close(struct stage *stage);
