/* A sandbox on Windows: a job object caps the child's memory, lets it start no process, and ends it
 * with the parent. The child then lowers itself to the untrusted integrity level, at which it can
 * change nothing. It can still read the files that the user can.
 *
 * Calls go down the child's stdin, each as the number of a handle in the child, or -1. The first
 * two are the shared block and the event with which the child answers. */
#include "platform/sandbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/process.h"
#include "platform/win32.h"

#define SANDBOX_FLAG "--sandbox-child"

struct os_sandbox {
    HANDLE job, process, calls, answered;
    void *memory;
};

static bool create_job(struct os_sandbox *sandbox, int64_t most_bytes) {
    enum { PROGRAM_BYTES = 64 << 20 }; /* what an idle child takes counts too */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                                JOB_OBJECT_LIMIT_ACTIVE_PROCESS |
                                                JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                  .ActiveProcessLimit = 1},
        .ProcessMemoryLimit = (SIZE_T)most_bytes + PROGRAM_BYTES};
    sandbox->job = CreateJobObjectW(NULL, NULL);
    return sandbox->job && SetInformationJobObject(sandbox->job, JobObjectExtendedLimitInformation,
                                                   &limits, sizeof limits);
}

/* CreateProcess() holds a child suspended for a moment. One that joined its job only afterwards
 * would stay for ever if this process were killed in that moment. */
static bool spawn(struct os_sandbox *sandbox) {
    char program[OS_PATH_SIZE];
    HANDLE handles[3] = {NULL};
    PROCESS_INFORMATION child;
    if (!os_program_file(program, sizeof program) ||
        !CreatePipe(&handles[0], &sandbox->calls, NULL, 0))
        return false;
    SetNamedPipeHandleState(sandbox->calls, &(DWORD){PIPE_NOWAIT}, NULL, NULL);
    bool started = win32_spawn((const char *[]){program, SANDBOX_FLAG, NULL}, handles,
                               ARRAYSIZE(handles), 0, sandbox->job, &child);
    CloseHandle(handles[0]);
    if (!started) return false;
    sandbox->process = child.hProcess;
    CloseHandle(child.hThread);
    return true;
}

static bool send_handle(struct os_sandbox *sandbox, HANDLE handle, DWORD access) {
    HANDLE copy = INVALID_HANDLE_VALUE;
    if (handle &&
        !DuplicateHandle(GetCurrentProcess(), handle, sandbox->process, &copy, access, false, 0))
        return false;
    int number = HandleToLong(copy);
    DWORD sent;
    return WriteFile(sandbox->calls, &number, sizeof number, &sent, NULL) && sent == sizeof number;
}

struct os_sandbox *os_sandbox_start(size_t shared_bytes, int64_t most_bytes) {
    struct os_sandbox *sandbox = calloc(1, sizeof *sandbox);
    if (!sandbox) return NULL;
    HANDLE block = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                      (DWORD)(shared_bytes >> 32), (DWORD)shared_bytes, NULL);
    bool started = (block && (sandbox->memory = MapViewOfFile(block, FILE_MAP_WRITE, 0, 0, 0)) &&
                    (sandbox->answered = CreateEventW(NULL, false, false, NULL)) &&
                    create_job(sandbox, most_bytes) && spawn(sandbox) &&
                    send_handle(sandbox, block, FILE_MAP_READ | FILE_MAP_WRITE) &&
                    send_handle(sandbox, sandbox->answered, EVENT_MODIFY_STATE)) ||
                   win32_fail();
    if (block) CloseHandle(block);
    if (started) return sandbox;
    while (!os_sandbox_end(sandbox)) Sleep(1);
    return NULL;
}

void *os_sandbox_memory(const struct os_sandbox *sandbox) {
    return sandbox->memory;
}

bool os_sandbox_call(struct os_sandbox *sandbox, int file) {
    return send_handle(sandbox, win32_handle(file), FILE_GENERIC_READ);
}

enum os_sandbox_news os_sandbox_wait(struct os_sandbox *sandbox, int milliseconds) {
    const HANDLE watched[] = {sandbox->answered, sandbox->process};
    DWORD which = WaitForMultipleObjects(ARRAYSIZE(watched), watched, false, (DWORD)milliseconds);
    return which == WAIT_TIMEOUT    ? OS_SANDBOX_SILENT
           : which == WAIT_OBJECT_0 ? OS_SANDBOX_ANSWERED
                                    : OS_SANDBOX_GONE;
}

bool os_sandbox_end(struct os_sandbox *sandbox) {
    if (sandbox->process) {
        TerminateProcess(sandbox->process, EXIT_FAILURE);
        if (WaitForSingleObject(sandbox->process, 0) == WAIT_TIMEOUT) return false;
    }
    const HANDLE handles[] = {sandbox->job, sandbox->process, sandbox->calls, sandbox->answered};
    for (size_t i = 0; i < ARRAYSIZE(handles); i++)
        if (handles[i]) CloseHandle(handles[i]);
    if (sandbox->memory) UnmapViewOfFile(sandbox->memory);
    free(sandbox);
    return true;
}

/* A temporary file stays in the system's cache while there is room, and goes with its last handle.
 */
int os_sandbox_file_from_bytes(const void *bytes, size_t size) {
    static _Atomic unsigned serial;
    char path[OS_PATH_SIZE];
    wchar_t wide[OS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/pinna-%lu-%u.upload", os_temporary_folder(),
             GetCurrentProcessId(), serial++);
    if (!win32_widen_path(path, wide)) return -1;
    int file =
        win32_descriptor(CreateFileW(wide, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL));
    if (file >= 0 && os_write_at(file, 0, bytes, size) != size) os_close(&file);
    return file;
}

bool os_sandbox_is_child(int argc, char **argv) {
    return argc == 2 && strcmp(argv[1], SANDBOX_FLAG) == 0;
}

static HANDLE answer_event;

static bool give_up_rights(void) {
    SID untrusted = {
        SID_REVISION, 1, {SECURITY_MANDATORY_LABEL_AUTHORITY}, {SECURITY_MANDATORY_UNTRUSTED_RID}};
    TOKEN_MANDATORY_LABEL level = {{&untrusted, SE_GROUP_INTEGRITY}};
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_DEFAULT, &token)) return win32_fail();
    bool lowered =
        SetTokenInformation(token, TokenIntegrityLevel, &level, sizeof level + sizeof untrusted) ||
        win32_fail();
    CloseHandle(token);
    return lowered;
}

void *os_sandbox_enter(char **argv, int *error) {
    (void)argv;
    int block = os_sandbox_await_call();
    answer_event = win32_handle(os_sandbox_await_call());
    void *memory = MapViewOfFile(win32_handle(block), FILE_MAP_WRITE, 0, 0, 0);
    if (!memory) _exit(EXIT_FAILURE);
    os_close(&block);
    *error = give_up_rights() ? 0 : errno;
    return memory;
}

int os_sandbox_await_call(void) {
    int file;
    if (os_read(0, &file, sizeof file) != sizeof file) _exit(EXIT_SUCCESS);
    return file;
}

void os_sandbox_answer(void) {
    SetEvent(answer_event);
}
