/* The exchange with the mixer: commands go out, and ended voices and spent commands come back. It
 * happens once a loop turn, and between the blocks of a render. */
#pragma once

#include <stdbool.h>

struct core;
struct voice_pool;

/* Publishes the open list of commands, and collects what the mixer has sent back. */
void exchange_commands(struct core *core);

/* Polls the modules, exchanges commands, and frees what has ended. True if a module wants to be
 * polled again soon. */
bool exchange_all(struct core *core, struct voice_pool *voices);

/* True if every module is ready for the manual clock's next block. */
bool exchange_is_settled(struct core *core);
