/* The list of pinnactl's commands. Only main.c reads it, and hands it to the command that runs. */
#pragma once

#include "common/command.h"

/* Ends with NULL. */
extern const struct command *const command_table[];
