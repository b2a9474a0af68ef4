/* Help on the terminal, made from the table of commands and from the schema. */
#pragma once

#include <stdio.h>

#include "common/command.h"
#include "protocol/table.h"

void help_print_overview(FILE *stream, const struct command *const *table);
void help_print_command(const struct command *command);
void help_print_method(const struct wire_method *method);
void help_print_methods(void);

enum { SUMMARY_SIZE = 512 };

/* What a key takes, such as "0 to 16, default 1". `defaults` are those of its struct. */
void help_summarise_field(char summary[SUMMARY_SIZE], const struct wire_field *field,
                          const void *defaults);
