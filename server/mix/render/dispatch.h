/* Where each command arrives on the audio thread. It is applied at once, put in its voice's or
 * scene's schedule, or sent back unapplied if its voice has ended. */
#pragma once

#include "mix/core/mailbox.h"

/* The `open` of a `struct command`. */
void command_dispatch(struct message *message);
