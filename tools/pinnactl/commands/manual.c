/* The man pages, in roff, from the table of commands and the schema's settings. */
#include <ctype.h>

#include "common/help.h"
#include "common/output.h"
#include "protocol/schema.h"

static void put_escaped(const char *text, size_t length) {
    fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\')
            fputs("\\e", stdout);
        else if (text[i] == '-')
            fputs("\\-", stdout);
        else if (text[i] != '`')
            putchar(text[i]);
    }
    putchar('\n');
}

static void put_line(const char *text) {
    put_escaped(text, strlen(text));
}

static void put_entry(const char *term, const char *value, const char *text) {
    char line[SUMMARY_SIZE];
    snprintf(line, sizeof line, "%s%s%s", term, value && *value ? " " : "", value ? value : "");
    fputs(".TP\n.B\n", stdout);
    put_line(line);
    put_line(text);
}

static void put_options(const struct command_option *options) {
    for (int i = 0; i < COMMAND_OPTIONS_MAX && options[i].name; i++) {
        char term[WIRE_KEY_SIZE];
        snprintf(term, sizeof term, "--%s", options[i].name);
        put_entry(term, options[i].value, options[i].doc);
    }
}

static void put_command(const struct command *command) {
    char line[SUMMARY_SIZE];
    snprintf(line, sizeof line, "%s %s", command->name, command->usage);
    puts(".SS");
    put_line(line);
    snprintf(line, sizeof line, "%c%s.", toupper(*command->summary), command->summary + 1);
    put_line(line);
    bool was_example = false;
    for (const char *details = command->details; details && *details;) {
        size_t length = strcspn(details, "\n");
        bool is_example = *details == ' ';
        if (length) fputs(!is_example ? ".PP\n" : was_example ? ".br\n" : ".IP\n", stdout);
        if (length) put_escaped(details + is_example, length - is_example);
        was_example = is_example;
        details += length + (details[length] == '\n');
    }
    put_options(command->options);
}

static void put_heading(const char *name, const char *section, const char *purpose,
                        const char *synopsis) {
    printf(".TH %s 1 \"\" \"Pinna %s\"\n.SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", section,
           pinna_version(), name, purpose);
    put_line(synopsis);
}

static void put_server_variable(void) {
    puts(".SH ENVIRONMENT");
    put_entry("PINNA_SERVER", NULL,
              "The daemon's address. Without it: $XDG_RUNTIME_DIR/pinna/socket.");
}

static void put_pinnactl(const struct command *const *table) {
    put_heading("pinnactl", "PINNACTL",
                "play sounds through the Pinna audio server, and look inside it",
                "pinnactl [--server ADDRESS] [--scene NAME] [--json] COMMAND ...");
    puts(".SH DESCRIPTION");
    put_line(
        "Values are KEY=VALUE, with 1,0,-2 for a vector and dots in a nested key. "
        "pinnactl COMMAND --help lists a command's keys, and pinnactl help METHOD a method's.");
    puts(".SH OPTIONS");
    put_options(global_options);
    puts(".SH COMMANDS");
    for (const struct command *const *command = table; *command; command++) put_command(*command);
    put_server_variable();
    put_entry("PINNA_TOKEN", NULL, "The token of a daemon that is reached over TCP.");
    put_entry("PINNA_DAEMON", NULL, "The pinnad to start when none runs.");
    puts(".SH EXIT STATUS\n0 done, 1 refused or failed, 2 wrong usage.\n.SH SEE ALSO\n.BR pinnad "
         "(1)");
}

static void put_setting(const char *term, const char *value, const struct wire_field *field,
                        const void *defaults) {
    char summary[SUMMARY_SIZE];
    put_entry(term, value, field->doc);
    if (!field->type->bounded && field->type->kind != WIRE_TYPE_ENUM) return;
    help_summarise_field(summary, field, defaults);
    puts(".br");
    put_line(summary);
}

static void put_flag(const struct wire_field *field) {
    enum wire_type_kind kind = field->type->kind;
    if (kind == WIRE_TYPE_ANY || kind == WIRE_TYPE_STRUCT || strcmp(field->name, "version") == 0)
        return;
    char flag[WIRE_KEY_SIZE + 8];
    snprintf(flag, sizeof flag, "--%s%s", kind == WIRE_TYPE_BOOL ? "no-" : "", field->name);
    for (char *at = flag; (at = strchr(at, '_'));) *at = '-';
    put_setting(flag, kind == WIRE_TYPE_ENUM ? "NAME" : field->unit, field,
                &wire_settings_defaults);
}

static void put_pinnad(void) {
    put_heading("pinnad", "PINNAD", "the Pinna audio server for games", "pinnad [FLAG]...");
    puts(".SH DESCRIPTION");
    put_line("It runs in the foreground and logs to stderr. Once it accepts connections it prints "
             "\"ready unix=PATH\" on stdout. SIGINT and SIGTERM fade out and exit 0. Clients start "
             "it by themselves when none runs.");
    puts(".SH FLAGS");
    for (size_t i = 0; i < wire_settings_type.count; i++) put_flag(&wire_settings_type.fields[i]);
    put_entry("--limit", "NAME=VALUE", "Sets one of the limits below.");
    puts(".SH LIMITS");
    for (size_t i = 0; i < wire_limits_type.count; i++)
        put_setting(wire_limits_type.fields[i].name, NULL, &wire_limits_type.fields[i],
                    &wire_limits_defaults);
    puts(".SH FILES");
    put_entry("$XDG_CONFIG_HOME/pinna/pinnad.json", NULL,
              "The same settings as JSON, with underscores for hyphens, and with \"limits\" and "
              "\"profile\". Flags win.");
    put_server_variable();
    puts(".SH SEE ALSO\n.BR pinnactl (1)");
}

static int run(struct session *session, const struct arguments *arguments) {
    (void)session;
    const char *page = arguments->words[0];
    if (strcmp(page, "pinnactl") == 0)
        put_pinnactl(arguments->table);
    else if (strcmp(page, "pinnad") == 0)
        put_pinnad();
    else {
        complain("the pages are pinnactl and pinnad, not %s", page);
        return EXIT_USAGE;
    }
    return EXIT_DONE;
}

const struct command manual_command = {
    .name = "manual",
    .usage = "pinnactl | pinnad",
    .summary = "print a man page",
    .details = " pinnactl manual pinnad | man -l -",
    .min_words = 1,
    .max_words = 1,
    .run = run,
};
