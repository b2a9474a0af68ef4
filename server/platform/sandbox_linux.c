/* The parent's side of a sandbox. The child's is in sandbox_child_linux.c. */
#include "platform/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platform/descriptors_linux.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/sandbox_linux.h"

enum { MOST_VARIABLES = 32, FIXED_SIZE = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL };

struct os_sandbox {
    os_process process;
    int socket;
    void *memory;
    size_t size;
};

/* The environment may hold secrets, so a child gets only what the loader and sanitizers read. */
static void choose_variables(char *chosen[MOST_VARIABLES + 1]) {
    static const char *const prefixes[] = {"LD_", "GLIBC_", "ASAN_", "LSAN_", "TSAN_", "UBSAN_"};
    int count = 0;
    for (char **variable = environ; *variable && count < MOST_VARIABLES; variable++)
        for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
            if (strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0)
                chosen[count++] = *variable;
    chosen[count] = NULL;
}

/* Returns 0 or an errno. /proc/self/exe is this very program, even after an upgrade. */
static int spawn(struct os_sandbox *sandbox, int socket, int block, int64_t most_bytes) {
    char cap[24], *variables[MOST_VARIABLES + 1];
    snprintf(cap, sizeof cap, "%" PRId64, most_bytes);
    char *arguments[] = {SANDBOX_NAME, SANDBOX_FLAG, cap, NULL};
    choose_variables(variables);

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    /* A group of its own keeps a terminal's Ctrl-C from the child, while the parent fades out. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    int error = posix_spawn_file_actions_adddup2(&actions, socket, SANDBOX_SOCKET);
    if (!error) error = posix_spawn_file_actions_adddup2(&actions, block, SANDBOX_BLOCK);
    close_in_child(&actions, STDERR_FILENO + 1);
    if (!error)
        error = posix_spawn(&child, "/proc/self/exe", &actions, &attributes, arguments, variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (!error) sandbox->process = child;
    return error;
}

static int create_memory_file(void) {
    return memfd_create(SANDBOX_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
}

static bool map_block(struct os_sandbox *sandbox, int block) {
    if (block < 0 || !os_file_truncate(block, (int64_t)sandbox->size) ||
        fcntl(block, F_ADD_SEALS, FIXED_SIZE) != 0)
        return false;
    void *memory = mmap(NULL, sandbox->size, PROT_READ | PROT_WRITE, MAP_SHARED, block, 0);
    if (memory != MAP_FAILED) sandbox->memory = memory;
    return memory != MAP_FAILED;
}

struct os_sandbox *os_sandbox_start(size_t shared_bytes, int64_t most_bytes) {
    struct os_sandbox *sandbox = calloc(1, sizeof *sandbox);
    if (!sandbox) return NULL;
    sandbox->size = shared_bytes;
    int ends[2] = {-1, -1}, block = create_memory_file();
    bool is_prepared = map_block(sandbox, block) &&
                       socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
    int error = is_prepared ? spawn(sandbox, ends[1], block, most_bytes) : errno;
    sandbox->socket = ends[0];
    os_close(&ends[1]);
    os_close(&block);
    if (!error) return sandbox;
    os_sandbox_end(sandbox);
    errno = error;
    return NULL;
}

void *os_sandbox_memory(const struct os_sandbox *sandbox) {
    return sandbox->memory;
}

bool os_sandbox_call(struct os_sandbox *sandbox, int file) {
    struct sandbox_call call;
    sandbox_call_init(&call);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&call.header);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &file, sizeof file);
    if (file < 0) call.header.msg_controllen = 0;
    return sendmsg(sandbox->socket, &call.header, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

enum os_sandbox_news os_sandbox_wait(struct os_sandbox *sandbox, int milliseconds) {
    char byte;
    if (poll(&(struct pollfd){sandbox->socket, POLLIN, 0}, 1, milliseconds) <= 0)
        return OS_SANDBOX_SILENT;
    return recv(sandbox->socket, &byte, 1, MSG_DONTWAIT) == 1 ? OS_SANDBOX_ANSWERED
                                                              : OS_SANDBOX_GONE;
}

bool os_sandbox_end(struct os_sandbox *sandbox) {
    if (sandbox->process && sandbox->socket >= 0) kill((pid_t)sandbox->process, SIGKILL);
    os_close(&sandbox->socket);
    os_reap(&sandbox->process, false);
    if (sandbox->process) return false;
    if (sandbox->memory) munmap(sandbox->memory, sandbox->size);
    free(sandbox);
    return true;
}

int os_sandbox_file_from_bytes(const void *bytes, size_t size) {
    int file = create_memory_file();
    if (file >= 0 && (os_write_at(file, 0, bytes, size) != size ||
                      fcntl(file, F_ADD_SEALS, FIXED_SIZE | F_SEAL_WRITE) != 0))
        os_close(&file);
    return file;
}
