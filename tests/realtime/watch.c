/* Linked into a copy of the daemon, this runs the audio thread's functions on a thread where any
 * use of the heap, lock or system call ends the process with a line that says which.
 *
 * PINNA_WATCH_OFFEND=heap|lock|system commits that offence, to show that it would be caught.
 * PINNA_WATCH_LOAD is a load to report in place of the real one. */
#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/numbers.h"
#include "mix/mixer.h"

enum { OFFENCE_STATUS = 86 };

/* Renders if there is an output, else reports the load. */
struct errand {
    struct mixer *mixer;
    float *output;
    float load;
};

static _Thread_local bool watched;
static int errands[2]; /* the caller's end, and the watched thread's */
static int log_file;   /* the daemon points stderr elsewhere */
static const char *offence, *forced_load;

/* The watched thread may write to its socket, so the caller does the telling. */
static void convict(const char *what) {
    watched = false;
    /* Nothing more is ever sent to it, so the read never ends. */
    char never;
    while (write(errands[1], what, strlen(what)) < 0 || read(errands[1], &never, 1) < 0) continue;
}

static void on_system_call(int signal_number) {
    (void)signal_number;
    convict(
        "the audio thread made a system call\n"); /* NOLINT(bugprone-signal-handler): it is safe */
}

static void forbid_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_read, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, errands[1], 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGSYS);
    pthread_sigmask(SIG_SETMASK, &others, NULL);
    signal(SIGSYS, on_system_call);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}))
        convict("system calls cannot be watched here\n");
}

static void offend(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static void *volatile kept;
    if (!strcmp(offence, "heap")) free(kept = strdup(offence));
    if (!strcmp(offence, "lock")) pthread_mutex_lock(&mutex);
    if (!strcmp(offence, "system")) sched_yield();
}

void __real_mixer_render(struct mixer *mixer, float *output);
void __real_mixer_report_load(struct mixer *mixer, float load);
void __wrap_mixer_render(struct mixer *mixer, float *output);
void __wrap_mixer_report_load(struct mixer *mixer, float load);

static void *run_errands(void *unused) {
    forbid_system_calls();
    watched = true;
    for (struct errand errand; read(errands[1], &errand, sizeof errand) == sizeof errand;) {
        if (offence) offend();
        if (errand.output)
            __real_mixer_render(errand.mixer, errand.output);
        else
            __real_mixer_report_load(errand.mixer, errand.load);
        if (write(errands[1], "", 1) != 1) break;
    }
    return unused;
}

__attribute__((constructor)) static void read_environment(void) {
    log_file = dup(STDERR_FILENO);
    offence = getenv("PINNA_WATCH_OFFEND");
    forced_load = getenv("PINNA_WATCH_LOAD");
}

/* Not before the first errand: a decoder process is this same program, and it cannot enter its
 * sandbox while a thread has another filter. */
static void start_watching(void) {
    pthread_t thread;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, errands) ||
        pthread_create(&thread, NULL, run_errands, NULL))
        abort();
}

static void have_done(struct errand errand) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_watching);
    char verdict[80];
    if (write(errands[0], &errand, sizeof errand) != sizeof errand) abort();
    ssize_t length = TEMP_FAILURE_RETRY(read(errands[0], verdict, sizeof verdict));
    if (length == 1) return;
    if (length < 0 || write(log_file, verdict, length) < 0) abort();
    _exit(OFFENCE_STATUS);
}

void __wrap_mixer_render(struct mixer *mixer, float *output) {
    have_done((struct errand){.mixer = mixer, .output = output});
}

void __wrap_mixer_report_load(struct mixer *mixer, float load) {
    have_done((struct errand){.mixer = mixer, .load = forced_load ? atof(forced_load) : load});
}

/* These replace the C library's for the whole process, its own internal calls included. */
#define WATCH_HEAP(type, name, real, parameters, arguments)                                        \
    type real parameters;                                                                          \
    type name parameters {                                                                         \
        if (watched) convict("the audio thread used the heap: " #name "\n");                       \
        return real arguments;                                                                     \
    }

WATCH_HEAP(void *, malloc, __libc_malloc, (size_t size), (size))
WATCH_HEAP(void *, calloc, __libc_calloc, (size_t count, size_t size), (count, size))
WATCH_HEAP(void *, realloc, __libc_realloc, (void *memory, size_t size), (memory, size))
WATCH_HEAP(void *, aligned_alloc, __libc_memalign, (size_t unit, size_t size), (unit, size))
WATCH_HEAP(void, free, __libc_free, (void *memory), (memory))

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type. */
#define WATCH_LOCK(name, type)                                                                     \
    int name(type *lock) {                                                                         \
        static int (*_Atomic real)(type *);                                                        \
        if (watched) convict("the audio thread took a lock: " #name "\n");                         \
        if (!real) real = (int (*)(type *))dlsym(RTLD_NEXT, #name);                                \
        return real(lock);                                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WATCH_LOCK(pthread_mutex_lock, pthread_mutex_t)
WATCH_LOCK(pthread_mutex_trylock, pthread_mutex_t)
WATCH_LOCK(pthread_rwlock_rdlock, pthread_rwlock_t)
WATCH_LOCK(pthread_rwlock_wrlock, pthread_rwlock_t)
WATCH_LOCK(pthread_spin_lock, pthread_spinlock_t)
WATCH_LOCK(sem_wait, sem_t)
