#include "script/script.h"

#include <ctype.h>
#include <stdlib.h>

#include "platform/text.h"
#include "protocol/codec.h"
#include "protocol/text_file.h"
#include "script/split.h"

#define LONGEST_WAIT 86400
#define ANY_HANDLE "1" /* stands in for those that do not exist yet */
enum { WORDS_MAX = 260, REPORTS_MAX = 20 };

static struct script_name *find_name(const struct script *script, const char *word) {
    struct script_name *name = script->names;
    while (name && strcmp(name->text, word + (*word == '$')) != 0) name = name->next;
    return name;
}

static bool find_handle(void *script, const char *word, uint64_t *handle) {
    const struct script_name *name = find_name(script, word);
    if (name) *handle = name->handle;
    return name != NULL;
}

static bool is_name(const char *word) {
    bool is_fine = *word && !isdigit((unsigned char)*word) && strcmp(word, "scene") != 0 &&
                   strcmp(word, "listener") != 0 && strcmp(word, "nil") != 0 &&
                   strcmp(word, "null") != 0;
    for (; *word; word++)
        is_fine &= isalnum((unsigned char)*word) || *word == '_' || (*word & 0x80);
    return is_fine;
}

static bool add_name(struct script *script, struct step *step, const char *text,
                     struct fault *fault) {
    text += *text == '$';
    if (!is_name(text))
        return fail(fault, FAULT_INVALID, "\"%s\" cannot be a name: use letters, digits and _",
                    text);
    if ((step->result = find_name(script, text))) return true;
    if (script->name_count++ >= SCRIPT_NAMES_MAX)
        return fail(fault, FAULT_LIMIT, "a script has at most %d names", SCRIPT_NAMES_MAX);
    step->result = wire_arena_alloc(script->arena, sizeof *step->result);
    if (!step->result) return fail_no_memory(fault);
    *step->result = (struct script_name){text, 1, script->names};
    script->names = step->result;
    return true;
}

static char *shift(struct step *step) {
    return step->count ? (step->count--, *step->words++) : NULL;
}

/* Takes "NAME =" off the front, however it is spaced. */
static const char *take_name(struct step *step) {
    char *name = step->words[0], *equals = strchr(name, '=');
    if (!equals) {
        if (step->count < 2 || *step->words[1] != '=') return NULL;
        shift(step);
        equals = step->words[0];
    }
    *equals = '\0';
    step->words[0] = equals + 1;
    if (!equals[1]) shift(step);
    return name;
}

static bool take_word(struct step *step, const char *word) {
    for (int i = 0; i < step->count; i++) {
        if (strcmp(step->words[i], word) != 0) continue;
        memmove(step->words + i, step->words + i + 1, (size_t)(--step->count - i) * sizeof(char *));
        return true;
    }
    return false;
}

static bool read_wait(const struct script *script, struct step *step, struct fault *fault) {
    if (step->count != 1)
        return fail(fault, FAULT_INVALID, "wait takes seconds, or the name of a voice");
    const char *word = shift(step);
    step->voice = find_name(script, word);
    step->kind = step->voice ? STEP_WAIT_VOICE : STEP_WAIT_SECONDS;
    if (step->voice) return true;
    char *end;
    step->seconds = strtod(word, &end);
    if (end == word) return fail(fault, FAULT_INVALID, "%s has not been named", word);
    if (strcmp(end, "ms") == 0)
        step->seconds /= 1000;
    else if (*end && strcmp(end, "s") != 0)
        step->seconds = -1;
    return (step->seconds >= 0 && step->seconds <= LONGEST_WAIT) ||
           fail(fault, FAULT_INVALID, "wait takes 0 to %d seconds, such as 0.5, got %s",
                LONGEST_WAIT, word);
}

static bool take_subject(struct step *step, const char *method, const char *key, const char *lack,
                         struct fault *fault) {
    step->method = method;
    step->first_key = key;
    return (step->first_value = shift(step)) || fail(fault, FAULT_INVALID, "%s", lack);
}

static bool read_play(struct step *step, struct fault *fault) {
    step->streams = take_word(step, "--stream") || take_word(step, "stream=true");
    if (take_word(step, "ambisonic=ambix")) step->ambisonic = PINNA_AMBISONIC_AMBIX;
    if (take_word(step, "ambisonic=fuma")) step->ambisonic = PINNA_AMBISONIC_FUMA;
    take_word(step, "--detach"); /* a script never waits for a play */
    if (!take_subject(step, "voice.play", "sound", "play needs a file", fault)) return false;
    if (*step->first_value == '$') return true;
    step->file = step->first_value;
    step->first_value = ANY_HANDLE;
    return true;
}

static bool take_voice(const struct script *script, struct step *step, const char *method,
                       struct fault *fault) {
    if (!take_subject(step, method, "handle", "the name of a voice is missing", fault))
        return false;
    return isdigit((unsigned char)*step->first_value) || find_name(script, step->first_value) ||
           fail(fault, FAULT_INVALID, "%s has not been named", step->first_value);
}

static bool read_command(const struct script *script, struct step *step, struct fault *fault) {
    if (step->count && strcmp(*step->words, "pinnactl") == 0) shift(step);
    const char *verb = shift(step);
    if (!verb) return fail(fault, FAULT_INVALID, "the command is missing");
    if (strcmp(verb, "wait") == 0) return read_wait(script, step, fault);
    if (strcmp(verb, "play") == 0) return read_play(step, fault);
    if (strcmp(verb, "cue") == 0)
        return take_subject(step, "cue.play", "name", "cue needs a name", fault);
    if (strcmp(verb, "call") == 0)
        return (step->method = shift(step)) || fail(fault, FAULT_INVALID, "call needs a method");
    if (strcmp(verb, "stop") == 0) {
        step->method = "voice.stop_all";
        return take_word(step, "--all") || take_voice(script, step, "voice.stop", fault);
    }
    if (strcmp(verb, "set") != 0)
        return fail(fault, FAULT_INVALID,
                    "\"%s\" is not a command: there are play, cue, set, stop, call and wait", verb);
    const char *target = step->count ? *step->words : "";
    /* With no name after it, `bus` is a voice that the script has named so. */
    if (strcmp(target, "bus") == 0 && step->count > 1 && !strchr(step->words[1], '=') &&
        shift(step))
        return take_subject(step, "bus.set", "name", "set bus needs a name", fault);
    step->method = strcmp(target, "scene") == 0      ? "scene.set"
                   : strcmp(target, "listener") == 0 ? "listener.set"
                                                     : NULL;
    return step->method ? shift(step) != NULL : take_voice(script, step, "voice.set", fault);
}

bool script_write_params(const struct script *script, const struct step *step,
                         struct wire_writer *out, struct fault *fault) {
    return pairs_write(out, &script->context, step->method, step->first_key, step->first_value,
                       step->words, step->count, fault);
}

static bool check_call(const struct script *script, const struct step *step, bool is_named,
                       struct fault *fault) {
    const struct wire_method *method = wire_find_method(wire_bytes_of(step->method), fault);
    if (!method) return false;
    if (is_named && !(method->result && wire_find_field(method->result, wire_bytes_of("handle"))))
        return fail(fault, FAULT_INVALID, "%s makes nothing to name", step->method);
    struct wire_arena *arena = wire_arena_create();
    void *decoded = arena ? wire_arena_alloc(arena, method->params->size) : NULL;
    struct wire_writer map = {0};
    bool is_written =
        decoded ? script_write_params(script, step, &map, fault) : fail_no_memory(fault);
    const struct wire_value *value = is_written ? wire_parse_written(arena, &map, fault) : NULL;
    bool is_right = value && wire_decode(method->params, value, decoded, arena, fault);
    wire_writer_free(&map);
    wire_arena_free(arena);
    return is_right;
}

/* Leaves `made` NULL for a line with nothing on it. */
static bool read_line(struct script *script, char *line, struct step **made, struct fault *fault) {
    char *words[WORDS_MAX];
    int count = split_words(line, words, WORDS_MAX, fault);
    if (count <= 0) return count == 0;
    struct step *step = *made = wire_arena_alloc(script->arena, sizeof *step);
    char **kept = wire_arena_alloc(script->arena, (size_t)count * sizeof *kept);
    if (!step || !kept) return fail_no_memory(fault);
    step->words = memcpy(kept, words, (size_t)count * sizeof *kept);
    step->count = count;

    const char *name = take_name(step);
    bool is_right = read_command(script, step, fault);
    if (is_right && step->kind == STEP_CALL)
        is_right = check_call(script, step, name != NULL, fault);
    if (is_right && step->kind != STEP_CALL && name)
        is_right = fail(fault, FAULT_INVALID, "wait makes nothing to name");
    /* Even a wrong line gives its name, so that the lines that use it are not blamed too. */
    return (!name || add_name(script, step, name, is_right ? fault : &(struct fault){0})) &&
           is_right;
}

static char *normalise(struct script *script, const void *bytes, size_t size, struct fault *fault) {
    struct wire_writer text = {0};
    char *kept = NULL;
    if (text_normalise(&text, bytes, size, fault)) {
        if (text.size && memchr(text.data, '\0', text.size))
            fault_format(fault, FAULT_BAD_FILE, "this is not a text file");
        else if (!(script->arena = wire_arena_create()) ||
                 !(kept =
                       wire_arena_text(script->arena, (struct wire_bytes){text.data, text.size})))
            (void)fail_no_memory(fault);
    }
    wire_writer_free(&text);
    return kept;
}

bool script_read(struct script *script, const void *bytes, size_t size, script_report *report,
                 void *context) {
    script->context.find_handle = find_handle;
    script->context.names = script;
    struct fault fault;
    char *rest = normalise(script, bytes, size, &fault);
    if (!rest) return report(context, &fault), false;
    struct step **last = &script->steps;
    int wrong = 0;
    for (int number = 1; rest && wrong < REPORTS_MAX; number++) {
        struct step *step = NULL;
        if (!read_line(script, os_strsep(&rest, "\n"), &step, &fault)) {
            fault_prefix(&fault, "line %d", number);
            report(context, &fault);
            wrong++;
        } else if (step) {
            step->line = number;
            *last = step;
            last = &step->next;
        }
    }
    return !wrong;
}

void script_free(struct script *script) {
    wire_arena_free(script->arena);
}
