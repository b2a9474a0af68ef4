#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/process.h"

void complain(const char *problem, const char *subject) {
    fprintf(stderr, "%s: %s: ", os_program_name(), problem);
    for (; *subject; subject++) fputc(iscntrl((unsigned char)*subject) ? '?' : *subject, stderr);
    fputc('\n', stderr);
}

static void print_help(const struct flag *flags) {
    for (; flags->name; flags++) printf("--%s %s: %s\n", flags->name, flags->value, flags->help);
}

static const struct flag *find(const struct flag *flags, const char *argument) {
    size_t length = strcspn(argument, "=");
    for (; flags->name && strncmp(argument, "--", 2) == 0; flags++)
        if (strlen(flags->name) + 2 == length &&
            strncmp(argument + 2, flags->name, length - 2) == 0)
            return flags;
    return NULL;
}

static bool take(const struct flag *flag, const char *value) {
    if (flag->text) return (*flag->text = value);
    for (long i = 0; flag->choices && flag->choices[i]; i++) {
        *flag->number = i;
        if (strcmp(value, flag->choices[i]) == 0) return true;
    }
    char *end;
    *flag->number = strtol(value, &end, 10);
    return !flag->choices && end > value && !*end && *flag->number >= flag->lowest &&
           *flag->number <= flag->highest;
}

void options_parse(char **arguments, const char *about, const struct flag *own,
                   const struct flag *common) {
    while (*++arguments) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            printf("%s\n\n", about);
            print_help(own);
            print_help(common);
            exit(EXIT_SUCCESS);
        }
        const struct flag *flag = find(own, *arguments);
        if (!flag && !(flag = find(common, *arguments))) {
            complain("unknown option (--help lists them)", *arguments);
            exit(EXIT_USAGE);
        }
        const char *equals = strchr(*arguments, '='), *value = equals ? equals + 1 : *++arguments;
        if (!value || !take(flag, value)) {
            char problem[128];
            snprintf(problem, sizeof problem, "--%s needs %s, got", flag->name, flag->value);
            complain(problem, value ? value : "nothing");
            exit(EXIT_USAGE);
        }
    }
}
