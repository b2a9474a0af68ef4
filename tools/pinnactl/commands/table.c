#include "commands/table.h"

/* In the order of --help. */
/* clang-format off */
#define COMMANDS(X) \
    X(play) X(set) X(stop) X(wait) X(group_free) X(call) X(why) \
    X(demo) X(demo_desk) X(demo_rooms) \
    X(scenes) X(voices) X(buses) X(snapshots) X(sounds) X(stats) X(watch) X(top) \
    X(run) X(trace) X(replay) X(cue) X(bank_check) X(room) X(probe) \
    X(devices) X(record) X(tune) X(track) \
    X(help) X(manual) X(completion)
/* clang-format on */

#define DECLARE(name) extern const struct command name##_command;
#define POINT_AT(name) &name##_command,

COMMANDS(DECLARE)

const struct command *const command_table[] = {COMMANDS(POINT_AT) NULL};
