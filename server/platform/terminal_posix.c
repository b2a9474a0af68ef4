#include "platform/terminal.h"

#include <poll.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

_Static_assert(sizeof(struct termios) <= sizeof(struct os_terminal), "the settings must fit");

bool os_is_terminal(int file) {
    return isatty(file);
}

bool os_terminal_take_keys(struct os_terminal *saved) {
    struct termios settings;
    if (tcgetattr(STDIN_FILENO, &settings) != 0) return false;
    memcpy(saved, &settings, sizeof settings);
    settings.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    settings.c_cc[VMIN] = 1;
    return tcsetattr(STDIN_FILENO, TCSANOW, &settings) == 0;
}

void os_terminal_restore(const struct os_terminal *saved, bool drop_unread_keys) {
    struct termios settings;
    memcpy(&settings, saved, sizeof settings);
    tcsetattr(STDIN_FILENO, drop_unread_keys ? TCSAFLUSH : TCSANOW, &settings);
}

int os_wait_for_input(bool wants_stdin, int socket, int milliseconds) {
    struct pollfd inputs[] = {{wants_stdin ? STDIN_FILENO : -1, POLLIN, 0}, {socket, POLLIN, 0}};
    if (poll(inputs, 2, milliseconds) < 0) return -1;
    return (inputs[0].revents ? OS_READY_STDIN : 0) | (inputs[1].revents ? OS_READY_SOCKET : 0);
}
