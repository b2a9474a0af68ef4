/* The child's side of a sandbox: resource limits, and a seccomp filter. */
#include <errno.h>
#include <link.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/daemon.h"
#include "platform/files.h"
#include "platform/sandbox.h"
#include "platform/sandbox_linux.h"

bool os_sandbox_is_child(int argc, char **argv) {
    return argc == 3 && strcmp(argv[1], SANDBOX_FLAG) == 0;
}

/* The parent may have died before the signal was asked for, so that is checked afterwards. */
static bool end_with_parent(void) {
    struct ucred parent;
    socklen_t size = sizeof parent;
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
           getsockopt(SANDBOX_SOCKET, SOL_SOCKET, SO_PEERCRED, &parent, &size) == 0 &&
           parent.pid == getppid();
}

static void *map_block(void) {
    off_t size = lseek(SANDBOX_BLOCK, 0, SEEK_END);
    void *block = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, SANDBOX_BLOCK, 0);
    close(SANDBOX_BLOCK);
    return block == MAP_FAILED ? NULL : block;
}

static void volunteer_for_the_oom_killer(void) {
    int file = os_open("/proc/self/oom_score_adj", OS_WRITE);
    if (file >= 0) (void)!write(file, "1000", 4);
    os_close(&file);
}

/* The cap is on top of what is mapped already: libraries, and a sanitizer's shadow memory. */
static bool cap_memory(int64_t most_bytes) {
    char pages[32] = "";
    int file = os_open("/proc/self/statm", OS_READ);
    bool is_known = file >= 0 && os_read(file, pages, sizeof pages - 1) > 0;
    os_close(&file);
    struct rlimit limit;
    if (!is_known || getrlimit(RLIMIT_AS, &limit) != 0) return false;
    rlim_t cap = strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + (rlim_t)most_bytes;
    if (cap > limit.rlim_cur) cap = limit.rlim_cur;
    return setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) == 0 &&
           setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

/* Returns 0 or an errno. A forbidden call fails instead of killing the process, because libraries
 * probe for things that they can do without, such as /dev/urandom. */
static int filter_system_calls(void) {
    static const int allowed[] = {
        SCMP_SYS(pread64),
        SCMP_SYS(recvmsg),
        SCMP_SYS(close),
        SCMP_SYS(brk),
        SCMP_SYS(munmap),
        SCMP_SYS(mremap),
        SCMP_SYS(futex),
        SCMP_SYS(sched_yield),
        SCMP_SYS(getrandom),
        SCMP_SYS(clock_gettime),
        SCMP_SYS(gettimeofday),
        SCMP_SYS(nanosleep),
        SCMP_SYS(clock_nanosleep),
        SCMP_SYS(getpid),
        SCMP_SYS(gettid),
        SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(rt_sigreturn),
        SCMP_SYS(restart_syscall),
        SCMP_SYS(exit),
        SCMP_SYS(exit_group),
    };
    const struct scmp_arg_cmp not_executable = SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0);
    const struct {
        int call;
        struct scmp_arg_cmp condition;
    } limited[] = {
        {SCMP_SYS(write), SCMP_A0(SCMP_CMP_EQ, SANDBOX_SOCKET, 0)},
        {SCMP_SYS(write), SCMP_A0(SCMP_CMP_EQ, STDERR_FILENO, 0)},
        {SCMP_SYS(madvise), SCMP_A2(SCMP_CMP_EQ, MADV_DONTNEED, 0)},
        {SCMP_SYS(mmap), not_executable},
        {SCMP_SYS(mmap2), not_executable},
        {SCMP_SYS(mprotect), not_executable},
    };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    if (!filter) return ENOMEM;
    int result = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    for (size_t i = 0; result == 0 && i < sizeof allowed / sizeof *allowed; i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0);
    for (size_t i = 0; result == 0 && i < sizeof limited / sizeof *limited; i++)
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, limited[i].call, 1, limited[i].condition);
    if (result == 0) result = seccomp_load(filter);
    seccomp_release(filter);
    return -result;
}

/* Loading the program touched megabytes of libraries that a child never calls, such as Embree.
 * A read-only page that is needed after all comes back from the page cache. */
static int drop_read_only_pages(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size, (void)context;
    uintptr_t page = (uintptr_t)getpagesize();
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        uintptr_t first = (start + page - 1) & -page, end = (start + segment->p_memsz) & -page;
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && first < end)
            madvise((void *)first, end - first, MADV_DONTNEED); /* NOLINT(*-int-to-ptr) */
    }
    return 0;
}

void *os_sandbox_enter(char **argv, int *error) {
    void *block = end_with_parent() ? map_block() : NULL;
    if (!block) _exit(EXIT_FAILURE);
    prctl(PR_SET_NAME, SANDBOX_NAME);
    os_daemon_prepare();
    volunteer_for_the_oom_killer();
    *error = cap_memory(strtoll(argv[2], NULL, 10)) ? filter_system_calls() : errno;
    dl_iterate_phdr(drop_read_only_pages, NULL);
    return block;
}

int os_sandbox_await_call(void) {
    struct sandbox_call call;
    sandbox_call_init(&call);
    if (TEMP_FAILURE_RETRY(recvmsg(SANDBOX_SOCKET, &call.header, 0)) != 1) _exit(EXIT_SUCCESS);
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&call.header);
    int file = -1;
    if (rights) memcpy(&file, CMSG_DATA(rights), sizeof file);
    return file;
}

void os_sandbox_answer(void) {
    (void)!write(SANDBOX_SOCKET, "", 1);
}
