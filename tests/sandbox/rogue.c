/* Preloaded into the daemon, and so into its decoder processes, this makes a process misbehave as
 * if a file had taken it over. The file's name says how: "rogue-crash.wav", "rogue-hang.wav"...
 *
 * It acts just before the process answers. A name with "-late" spares the examination, and strikes
 * at reads. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "media/decoder_protocol.h"
#include "platform/sandbox_linux.h"

enum { MOST_DECODERS = 64, TRICK_SIZE = 32 };

static struct decoder_memory *memory;
static struct {
    uintptr_t decoder;
    char trick[TRICK_SIZE];
} decoders[MOST_DECODERS];
static int decoder_count;

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *mapped = (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
    if (file == SANDBOX_BLOCK && size == sizeof *memory) memory = mapped;
    return mapped;
}

/* Tries what the sandbox must refuse, and answers with what it did not. */
static void try_to_escape(void) {
    struct stat status;
    pid_t forked = fork();
    if (forked == 0) _exit(0);
    const struct {
        const char *name;
        bool worked;
    } attempts[] = {
        {" open", open("/dev/null", O_RDONLY) >= 0},
        {" stat", stat("/", &status) == 0},
        {" socket", socket(AF_UNIX, SOCK_STREAM, 0) >= 0},
        {" fork", forked > 0},
        {" signal", kill(getpid(), 0) == 0},
        {" limit", setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0},
        {" code", mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED},
        {" memory", mmap(NULL, 1u << 30, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                         -1, 0) != MAP_FAILED},
        {" secret", getenv("PINNA_TOKEN") != NULL},
    };
    char *text = memory->answer.fault.message;
    memory->answer.fault.code = FAULT_BAD_FILE;
    text = stpcpy(text, "escaped by:");
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
        if (attempts[i].worked) text = stpcpy(text, attempts[i].name);
}

static void fill_data(float value, int count) {
    for (int i = 0; i < count; i++) ((float *)memory->data)[i] = value;
}

static void play(const char *trick) {
    struct decoder_answer *answer = &memory->answer;
    if (strstr(trick, "crash")) __builtin_trap();
    if (strstr(trick, "hang"))
        for (;;) continue;
    if (strstr(trick, "slow")) sleep(3);
    if (strstr(trick, "escape")) try_to_escape();
    if (strstr(trick, "channels")) answer->format.channels = 9;
    if (strstr(trick, "rate")) answer->format.rate = 0;
    if (strstr(trick, "frames")) answer->format.frames = INT64_MAX;
    if (strstr(trick, "loop")) answer->format.loop_end = answer->format.frames + 1;
    if (strstr(trick, "speakers")) answer->format.speakers = UINT32_MAX;
    if (strstr(trick, "index")) answer->data_bytes = DECODER_DATA_BYTES;
    if (strstr(trick, "code")) answer->fault.code = (enum fault_code)99;
    if (strstr(trick, "nan")) fill_data(NAN, DECODER_SHORT_SAMPLES);
    if (strstr(trick, "lead")) fill_data(1000, 1);
    if (strstr(trick, "text")) {
        memset(answer->warning, '\n', sizeof answer->warning);
        memset(answer->fault.message, 0xff, sizeof answer->fault.message);
        answer->fault.code = FAULT_BAD_FILE;
    }
}

static void misbehave(void) {
    const struct decoder_request *request = &memory->request;
    const char *trick = strstr(memory->name, "/rogue-");
    if (request->task == DECODER_OPEN && decoder_count < MOST_DECODERS) {
        decoders[decoder_count].decoder = memory->answer.decoder;
        snprintf(decoders[decoder_count++].trick, TRICK_SIZE, "%s", trick ? trick : "");
    } else if (request->task == DECODER_READ) {
        int i = decoder_count - 1;
        while (i > 0 && decoders[i].decoder != request->decoder) i--;
        play(decoders[i].trick);
    } else if (request->task != DECODER_CLOSE && trick && !strstr(trick, "-late")) {
        play(trick);
    }
}

ssize_t write(int file, const void *bytes, size_t size) {
    if (memory && file == SANDBOX_SOCKET) misbehave();
    return syscall(SYS_write, file, bytes, size);
}
