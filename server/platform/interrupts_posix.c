/* The signal calls of process.h. They have a file of their own so that libpinna, which must leave a
 * game's signals alone, does not link them. */
#include "platform/process.h"

#include <signal.h>

void os_catch_signal(enum os_signal which, void (*handler)(int), bool once) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    struct sigaction action = {.sa_handler = handler, .sa_flags = once ? SA_RESETHAND : 0};
    sigaction(numbers[which], &action, NULL);
}

void os_ignore_broken_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}
