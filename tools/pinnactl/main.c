#include <stdio.h>
#include <string.h>

#include "commands/table.h"
#include "common/help.h"
#include "common/output.h"

static void complain_of_unknown(const char *word) {
    size_t length = strlen(word);
    for (const struct command *const *entry = command_table; *entry; entry++) {
        if (strncmp((*entry)->name, word, length) != 0 || (*entry)->name[length] != ' ') continue;
        complain("%s is not a whole command; try pinnactl %s %s", word, (*entry)->name,
                 (*entry)->usage);
        return;
    }
    if (wire_find_method(wire_bytes_of(word), NULL))
        complain("%s is a method, not a command; try pinnactl call %s", word, word);
    else
        complain("%s is not a command; pinnactl --help lists them", word);
}

static int dispatch(struct session *session, char **words, int count) {
    struct globals globals = {.session = session};
    int taken = arguments_parse_globals(&globals, words, count);
    if (taken < 0) return EXIT_USAGE;
    words += taken, count -= taken;
    if (globals.wants_version) {
        say("pinnactl %s", pinna_version());
        return EXIT_DONE;
    }
    if (!count) {
        help_print_overview(globals.wants_help ? stdout : stderr, command_table);
        return globals.wants_help ? EXIT_DONE : EXIT_USAGE;
    }
    const struct command *command = command_find(command_table, words, count, &taken);
    if (!command) {
        complain_of_unknown(words[0]);
        return EXIT_USAGE;
    }
    struct arguments arguments = {command, words + taken, count - taken, {0}, command_table};
    if (!arguments_parse(&arguments, &globals)) return EXIT_USAGE;
    if (globals.wants_help) {
        help_print_command(command);
        return EXIT_DONE;
    }
    if (arguments.count < command->min_words || arguments.count > command->max_words) {
        complain("usage: pinnactl %s%s%s", command->name, *command->usage ? " " : "",
                 command->usage);
        return EXIT_USAGE;
    }
    return command->run(session, &arguments);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a pipe gets each line as it happens */
    struct session session = {.info = PINNA_INFO_INIT};
    int status = dispatch(&session, argv + 1, argc - 1);
    pinna_disconnect(session.client);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    complain("the output could not be written");
    return EXIT_FAILED;
}
