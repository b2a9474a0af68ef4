#include "common/help.h"
#include "common/output.h"

static int run(struct session *session, const struct arguments *arguments) {
    (void)session;
    if (!arguments->count) {
        help_print_overview(stdout, arguments->table);
        return EXIT_DONE;
    }
    const char *topic = arguments->words[0];
    struct fault fault;
    const struct command *command =
        command_find(arguments->table, arguments->words, arguments->count, &(int){0});
    const struct wire_method *method = wire_find_method(wire_bytes_of(topic), &fault);
    if (command)
        help_print_command(command);
    else if (method)
        help_print_method(method);
    else if (strcmp(topic, "methods") == 0)
        help_print_methods();
    else {
        complain("%s", fault.message);
        return EXIT_USAGE;
    }
    return EXIT_DONE;
}

const struct command help_command = {
    .name = "help",
    .usage = "[COMMAND | METHOD | methods]",
    .summary = "describe a command or a method, or list the methods",
    .details = " pinnactl help bus.set",
    .max_words = 2,
    .run = run,
};
