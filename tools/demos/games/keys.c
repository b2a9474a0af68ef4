#include "keys.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "platform/files.h"
#include "platform/terminal.h"
#include "platform/text.h"

enum { ESCAPE = 27, CONTROL_D = 4, LARGEST_AMOUNT = 100000, USUAL_STEP_TICKS = 8 };

static const struct {
    const char *name, *letters;
    unsigned char arrow;
} bindings[KEY_WRONG] = {
    [KEY_LEFT] = {"left", "a", 'D'},       [KEY_RIGHT] = {"right", "d", 'C'},
    [KEY_FORWARD] = {"forward", "w", 'A'}, [KEY_BACK] = {"back", "s", 'B'},
    [KEY_CLAP] = {"clap", " c", 0},        [KEY_MODEL] = {"model", "m", 0},
    [KEY_STATUS] = {"status", "i", 0},     [KEY_HELP] = {"help", "h?", 0},
    [KEY_QUIT] = {"quit", "q", 0},
};

bool keys_open(struct keys *keys, const char *script) {
    *keys = (struct keys){.step_ticks = USUAL_STEP_TICKS};
    if (script) {
        keys->script = strcmp(script, "-") == 0 ? stdin : os_fopen(script, "r");
        if (!keys->script) complain(strerror(errno), script);
        return keys->script;
    }
    keys->changed_terminal = os_terminal_take_keys(&keys->original); /* or keys are piped in */
    return true;
}

void keys_close(struct keys *keys) {
    if (keys->changed_terminal) os_terminal_restore(&keys->original, true);
    if (keys->script && keys->script != stdin) fclose(keys->script);
}

/* An arrow is ESC [ A, or ESC O A, and may have digits in between. */
static enum key decode(struct keys *keys, unsigned char byte) {
    bool is_arrow = keys->parsing == IN_SEQUENCE;
    if (is_arrow && !isalpha(byte) && byte != '~') return KEY_NONE;
    bool opens_sequence = keys->parsing == AFTER_ESCAPE && (byte == '[' || byte == 'O');
    keys->parsing = byte == ESCAPE ? AFTER_ESCAPE : opens_sequence ? IN_SEQUENCE : PLAIN;
    for (enum key key = KEY_LEFT; byte && key < KEY_WRONG; key++)
        if (is_arrow ? bindings[key].arrow == byte : !!strchr(bindings[key].letters, tolower(byte)))
            return key;
    return byte == CONTROL_D ? KEY_QUIT : KEY_NONE;
}

static enum key next_from_terminal(struct keys *keys) {
    enum key key = KEY_NONE;
    while (key == KEY_NONE && os_wait_for_input(true, -1, 0) > 0) {
        unsigned char byte;
        key = os_read(OS_STDIN, &byte, 1) == 1 ? decode(keys, byte) : KEY_QUIT;
    }
    return key;
}

static bool obey(struct keys *keys, char *line, double tick_seconds) {
    static const char spaces[] = " \t\r\n", byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, 3) == 0) line += 3;
    line[strcspn(line, "#")] = 0;
    const char *word = strtok(line, spaces), *number = strtok(NULL, spaces);
    if (!word) return true;
    char *end = "";
    double amount = number ? strtod(number, &end) : 1;
    if (*end || strtok(NULL, spaces) || !(amount >= 0 && amount <= LARGEST_AMOUNT)) return false;
    if (os_strcasecmp(word, "wait") == 0) {
        keys->idle_ticks = lround(amount / tick_seconds);
        return true;
    }
    keys->repeats = lround(amount);
    for (keys->repeated = KEY_LEFT; keys->repeated < KEY_WRONG; keys->repeated++)
        if (os_strcasecmp(word, bindings[keys->repeated].name) == 0) return amount == floor(amount);
    return false;
}

/* A line ends in LF, CR or both. What does not fit is dropped. False at the script's end. */
static bool read_line(struct keys *keys, char *line, size_t size) {
    int byte = getc(keys->script);
    if (byte == '\n' && keys->last_byte == '\r') byte = getc(keys->script);
    size_t length = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getc(keys->script))
        if (length + 1 < size) line[length++] = (char)byte;
    line[length] = 0;
    keys->last_byte = byte;
    return byte != EOF || length > 0;
}

static enum key next_from_script(struct keys *keys, double tick_seconds) {
    while (keys->idle_ticks == 0 && keys->repeats == 0) {
        char line[1024], where[32];
        if (!read_line(keys, line, sizeof line)) return KEY_QUIT;
        snprintf(where, sizeof where, "line %d of the script", ++keys->line);
        if (obey(keys, line, tick_seconds)) continue;
        complain(where, "expected `wait SECONDS`, or one of left, right, forward, back, clap, "
                        "model, status, help and quit, with an optional count");
        return KEY_WRONG;
    }
    if (keys->idle_ticks > 0) {
        keys->idle_ticks--;
        return KEY_NONE;
    }
    keys->repeats--;
    keys->idle_ticks = keys->step_ticks - 1;
    return keys->repeated;
}

enum key keys_next(struct keys *keys, double tick_seconds) {
    return keys->script ? next_from_script(keys, tick_seconds) : next_from_terminal(keys);
}
