#include "platform/thread.h"

#include "platform/win32.h"

static DWORD WINAPI enter(void *started) {
    const struct os_thread *thread = started;
    thread->run(thread->argument);
    return 0;
}

bool os_thread_start(struct os_thread *thread, void (*run)(void *argument), void *argument) {
    *thread = (struct os_thread){.run = run, .argument = argument};
    /* A program may unload the DLL that holds this code while the thread runs. */
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const void *)enter, &module);
    thread->handle = (uintptr_t)CreateThread(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != 0;
}

void os_thread_join(struct os_thread *thread) {
    if (!thread->handle) return;
    HANDLE handle = (HANDLE)thread->handle; /* NOLINT(performance-no-int-to-ptr) */
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
    thread->handle = 0;
}
