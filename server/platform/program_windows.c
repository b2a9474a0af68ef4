/* Runs before main() in each of Pinna's programs, and makes the standard streams behave as they do
 * on other systems: bytes pass unchanged, and a console takes UTF-8 and escape sequences. The
 * manifest beside this file makes the arguments UTF-8. */
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "platform/win32.h"

static UINT old_code_page;

static void restore_console(void) {
    fflush(stdout);
    SetConsoleOutputCP(old_code_page);
}

__attribute__((constructor)) static void prepare_streams(void) {
    for (int stream = 0; stream < 3; stream++) _setmode(stream, _O_BINARY);
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
    /* This C library cannot buffer by lines, and the reader of a pipe wants each line at once. */
    if (GetFileType(output) == FILE_TYPE_PIPE) setvbuf(stdout, NULL, _IONBF, 0);
    old_code_page = GetConsoleOutputCP();
    if (old_code_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
    DWORD mode;
    if (GetConsoleMode(output, &mode) &&
        SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) && !getenv("TERM"))
        _putenv("TERM=xterm");
}
