#include "platform/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/text.h"
#include "platform/win32.h"

const char os_program_suffix[] = ".exe";
const char os_path_list_separator[] = ";";

/* A copy that lasts as long as the process. Equal texts share one. */
static const char *intern(const char *text) {
    static SRWLOCK lock;
    static struct entry {
        struct entry *next;
        char text[];
    } * first;
    AcquireSRWLockExclusive(&lock);
    struct entry *entry = first;
    while (entry && strcmp(entry->text, text) != 0) entry = entry->next;
    if (!entry && (entry = malloc(sizeof *entry + strlen(text) + 1))) {
        memcpy(entry->text, text, strlen(text) + 1);
        entry->next = first;
        first = entry;
    }
    ReleaseSRWLockExclusive(&lock);
    return entry ? entry->text : NULL;
}

static bool module_file(HMODULE module, char *path, size_t size) {
    wchar_t wide[OS_PATH_SIZE];
    DWORD length = GetModuleFileNameW(module, wide, OS_PATH_SIZE);
    return length && length < OS_PATH_SIZE && win32_narrow_path(wide, path, size);
}

bool os_program_file(char *path, size_t size) {
    return module_file(NULL, path, size);
}

bool os_library_file(char *path, size_t size) {
    HMODULE module;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              (const void *)os_program_suffix, &module) &&
           module_file(module, path, size);
}

const char *os_program_name(void) {
    char path[OS_PATH_SIZE];
    if (!os_program_file(path, sizeof path)) return "";
    char *dot = strrchr(path, '.');
    if (dot && os_strcasecmp(dot, os_program_suffix) == 0) *dot = '\0';
    const char *name = intern(os_path_name(path));
    return name ? name : "";
}

const char *os_environment(const char *name) {
    wchar_t wide_name[128];
    if (!win32_widen(name, wide_name, ARRAYSIZE(wide_name))) return NULL;
    size_t room = GetEnvironmentVariableW(wide_name, NULL, 0);
    if (!room) return NULL;
    wchar_t *wide = calloc(room, sizeof *wide);
    char *text = malloc(3 * room);
    bool found = wide && text && GetEnvironmentVariableW(wide_name, wide, (DWORD)room) < room &&
                 win32_narrow(wide, text, 3 * room);
    const char *value = found ? intern(text) : NULL;
    free(wide);
    free(text);
    return value;
}

/* This sets the system's copy too. Only Pinna's programs call it, and their code page is UTF-8. */
void os_set_environment(const char *name, const char *value) {
    _putenv_s(name, value);
}

void os_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before, (void)in_parent, (void)in_child;
}

/* Quotes a word so that the C library's parser gives it back: backslashes are doubled only before a
 * quotation mark. `at` has room for twice the word and three more bytes. */
static char *quote(char *at, const char *word) {
    *at++ = '"';
    for (;; word++) {
        size_t slashes = strspn(word, "\\");
        word += slashes;
        if (!*word || *word == '"') slashes = 2 * slashes + (*word == '"');
        at = (char *)memset(at, '\\', slashes) + slashes;
        if (!*word) break;
        *at++ = *word;
    }
    *at++ = '"';
    return at;
}

static wchar_t *make_command_line(const char *const *arguments) {
    size_t room = 1;
    for (const char *const *word = arguments; *word; word++) room += 2 * strlen(*word) + 3;
    char *line = malloc(room), *at = line;
    wchar_t *wide = malloc(room * sizeof *wide);
    for (; line && *arguments; arguments++) {
        at = quote(at, *arguments);
        *at++ = arguments[1] ? ' ' : '\0';
    }
    bool made = line && wide && win32_widen(line, wide, room);
    free(line);
    if (!made) free(wide);
    return made ? wide : NULL;
}

enum { HANDLES_MAX = 8 };

static bool create_process(const wchar_t *program, wchar_t *line, HANDLE *handles, int count,
                           DWORD flags, HANDLE job, PROCESS_INFORMATION *process) {
    /* How the C library passes descriptors: their count, a byte of flags each, and the handles. */
    enum { IS_OPEN = 1 };
    BYTE table[sizeof count + HANDLES_MAX * (1 + sizeof *handles)];
    memcpy(table, &count, sizeof count);
    memset(table + sizeof count, IS_OPEN, (size_t)count);
    memcpy(table + sizeof count + count, handles, count * sizeof *handles);

    uint64_t attributes[32];
    SIZE_T room = sizeof attributes;
    STARTUPINFOEXW startup = {{.cb = sizeof startup,
                               .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                               .cbReserved2 = (WORD)(sizeof count + count * (1 + sizeof *handles)),
                               .lpReserved2 = table,
                               .hStdInput = handles[0],
                               .hStdOutput = handles[1],
                               .hStdError = handles[2]},
                              (void *)attributes};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 2, 0, &room))
        return win32_fail();
    bool created =
        (UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   handles, count * sizeof *handles, NULL, NULL) &&
         (!job ||
          UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST,
                                    &job, sizeof job, NULL, NULL)) &&
         CreateProcessW(program, line, NULL, NULL, true,
                        flags | DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                        &startup.StartupInfo, process)) ||
        win32_fail();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    return created;
}

static int inheritable_copy(HANDLE handle) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = true};
    if (!handle)
        return win32_descriptor(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE,
                                            FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                                            OPEN_EXISTING, 0, NULL));
    HANDLE self = GetCurrentProcess(), copy = NULL;
    DuplicateHandle(self, handle, self, &copy, 0, true, DUPLICATE_SAME_ACCESS);
    return win32_descriptor(copy);
}

bool win32_spawn(const char *const *arguments, const HANDLE *handles, int count, DWORD flags,
                 HANDLE job, PROCESS_INFORMATION *process) {
    wchar_t program[OS_PATH_SIZE], *line = make_command_line(arguments);
    HANDLE copies[HANDLES_MAX];
    int made = 0;
    for (int copy; made < count && (copy = inheritable_copy(handles[made])) >= 0;)
        copies[made++] = win32_handle(copy);
    bool started = line && made == count && win32_widen_path(arguments[0], program) &&
                   create_process(program, line, copies, count, flags, job, process);
    while (made) CloseHandle(copies[--made]);
    free(line);
    return started;
}

/* Windows has no zombies, so no go-between is needed. */
os_process os_launch(const char *const *arguments, int log, int *lifeline) {
    HANDLE handles[OS_LIFELINE_DESCRIPTOR + 1] = {[2] = win32_handle(log)}, near_end;
    *lifeline = -1;
    if (!CreatePipe(&handles[OS_LIFELINE_DESCRIPTOR], &near_end, NULL, 0)) return win32_fail();
    /* A launcher may hold the game in a job that ends with it, and may not let the daemon leave. */
    PROCESS_INFORMATION process;
    bool started = win32_spawn(arguments, handles, ARRAYSIZE(handles), CREATE_BREAKAWAY_FROM_JOB,
                               NULL, &process) ||
                   win32_spawn(arguments, handles, ARRAYSIZE(handles), 0, NULL, &process);
    CloseHandle(handles[OS_LIFELINE_DESCRIPTOR]);
    CloseHandle(started ? process.hThread : near_end);
    if (!started) return 0;
    *lifeline = win32_descriptor(near_end);
    return (os_process)process.hProcess;
}

bool os_lifeline_is_cut(int lifeline) {
    return win32_pipe_is_closed(win32_handle(lifeline));
}

void os_reap(os_process *process, bool wait) {
    (void)wait;
    if (*process) CloseHandle((HANDLE)*process);
    *process = 0;
}
