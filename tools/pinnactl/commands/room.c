#include <inttypes.h>

#include "common/command.h"
#include "common/output.h"
#include "rooms/level.h"

static int run(struct session *session, const struct arguments *arguments) {
    double scale = 1;
    if (!arguments_number(arguments, "scale", 1e-6, 1e6, &scale)) return EXIT_USAGE;
    struct level level;
    pinna_reply *reply;
    bool added = level_read(&level, arguments->words[0], scale) &&
                 session_connect(session, REACH_ANY) && level_add(&level, session, true, &reply);
    level_clear(&level);
    if (!added) return EXIT_FAILED;
    if (session->json)
        print_reply(session, reply);
    else
        say("%" PRId64, pinna_reply_integer(reply, "handle", 0));
    pinna_reply_free(reply);
    return EXIT_DONE;
}

const struct command room_command = {
    .name = "room",
    .usage = "FILE",
    .summary = "add a level to the scene, and print its handle",
    .details = "FILE is OBJ, glTF or a JSON room. In OBJ and glTF, a material whose name has a "
               "built-in one as a word, such as \"Wood_floor\", is that material, and any other is "
               "concrete. "
               "The level stays until it is freed.\n"
               " level=$(pinnactl room hall.obj)\n"
               " pinnactl play clap.wav position=4,1.5,-3\n"
               " pinnactl call geometry.free handle=\"$level\"",
    .options = {{"scale", "N", "multiply its coordinates: 0.01 for a file in centimetres"}},
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
