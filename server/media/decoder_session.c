#include "media/decoder_session.h"

#include <string.h>

#include "base/log.h"
#include "platform/sandbox.h"

enum {
    MOST_CRASHES = 3,
    MOST_DEATHS = 24, /* more than there can be idle processes, which may all have been killed */
    WAIT_MILLISECONDS = 20,
    BYTES_A_TIME_LIMIT = 32 << 20, /* so many bytes of a file earn the time limit once more */
};

static void let_go(struct decoder_session *session, bool is_reusable) {
    if (session->process) decoder_pool_give_back(session->pool, session->process, is_reusable);
    session->process = NULL;
    session->open_decoders = 0;
}

void decoder_session_end(struct decoder_session *session) {
    let_go(session, session->open_decoders == 0);
}

static struct decoder_memory *memory_of(const struct decoder_session *session) {
    return os_sandbox_memory(session->process->sandbox);
}

unsigned char *decoder_session_begin(struct decoder_session *session, struct fault *fault) {
    if (!session->process)
        session->process = decoder_pool_borrow(session->pool, session->owner, fault);
    return session->process ? memory_of(session)->data : NULL;
}

bool decoder_session_is_wanted(const struct decoder_session *session, const char *name,
                               struct fault *fault) {
    return !session->is_still_wanted || session->is_still_wanted(session->context) ||
           fail(fault, FAULT_STALE_HANDLE, "%s: the sound was freed as it loaded", name);
}

bool decoder_session_reject(struct decoder_session *session, const char *name,
                            struct fault *fault) {
    let_go(session, false);
    return fail(fault, FAULT_BAD_FILE, "%s: its decoder gave an impossible answer", name);
}

static bool is_decoders_fault(enum fault_code code) {
    return code == FAULT_BAD_FILE || code == FAULT_LIMIT || code == FAULT_UNSUPPORTED ||
           code == FAULT_IO;
}

static bool take_answer(struct decoder_session *session, const char *name, struct fault *fault) {
    struct decoder_answer *answer = &session->answer;
    *answer = memory_of(session)->answer;
    atomic_signal_fence(memory_order_seq_cst); /* the checks must see the copy */
    answer->warning[sizeof answer->warning - 1] = '\0';
    answer->fault.message[sizeof answer->fault.message - 1] = '\0';
    if (*answer->warning) log_line("%s", answer->warning);
    if (answer->fault.code == FAULT_NONE) return true;
    if (!is_decoders_fault(answer->fault.code)) return decoder_session_reject(session, name, fault);
    *fault = answer->fault;
    return false;
}

static enum decoder_outcome survive_death(struct decoder_session *session, const char *name,
                                          struct fault *fault) {
    session->crashes += memory_of(session)->has_begun != 0;
    let_go(session, false);
    if (session->crashes < MOST_CRASHES && ++session->deaths < MOST_DEATHS)
        return DECODER_TRY_AGAIN;
    if (session->crashes)
        fault_format(fault, FAULT_BAD_FILE,
                     "%s: its decoder crashed: the file is damaged, or needs more memory than the "
                     "limit decoder_bytes",
                     name);
    else
        fault_format(fault, FAULT_IO, "%s: decoder processes die as they start", name);
    log_line("%s", fault->message);
    return DECODER_FAILED;
}

static enum decoder_outcome await_answer(struct decoder_session *session, double seconds,
                                         const char *name, struct fault *fault) {
    /* Waits are counted, and not the clock, so that a daemon that was stopped blames no file. */
    for (int64_t waits = 0; (double)waits * WAIT_MILLISECONDS < seconds * 1e3; waits++) {
        enum os_sandbox_news news = os_sandbox_wait(session->process->sandbox, WAIT_MILLISECONDS);
        if (news == OS_SANDBOX_GONE) return survive_death(session, name, fault);
        if (news == OS_SANDBOX_ANSWERED)
            return take_answer(session, name, fault) ? DECODER_DONE : DECODER_FAILED;
        if (!decoder_session_is_wanted(session, name, fault)) {
            let_go(session, false);
            return DECODER_FAILED;
        }
    }
    let_go(session, false);
    fault_format(fault, FAULT_BAD_FILE,
                 "%s: its decoder gave no answer in %.3g s (limit decoder_seconds)", name, seconds);
    log_line("%s", fault->message);
    return DECODER_FAILED;
}

enum decoder_outcome decoder_session_ask(struct decoder_session *session,
                                         const struct decoder_request *request, int descriptor,
                                         const char *name, struct fault *fault) {
    struct decoder_memory *memory = memory_of(session);
    memory->request = *request;
    memory->has_begun = false;
    if (descriptor >= 0) snprintf(memory->name, sizeof memory->name, "%s", name);
    double seconds = decoder_pool_limits(session->pool)->seconds *
                     (1 + (double)request->size / BYTES_A_TIME_LIMIT);
    enum decoder_outcome outcome = os_sandbox_call(session->process->sandbox, descriptor)
                                       ? await_answer(session, seconds, name, fault)
                                       : survive_death(session, name, fault);
    /* Opening is only the first step of a read, which may be what crashes. */
    if (outcome == DECODER_FAILED || (outcome == DECODER_DONE && request->task != DECODER_OPEN))
        session->crashes = session->deaths = 0;
    return outcome;
}

const void *decoder_session_run(struct decoder_session *session,
                                const struct decoder_request *request, int descriptor,
                                const char *name, struct fault *fault) {
    for (const void *data; (data = decoder_session_begin(session, fault));) {
        enum decoder_outcome outcome =
            decoder_session_ask(session, request, descriptor, name, fault);
        if (outcome != DECODER_TRY_AGAIN) return outcome == DECODER_DONE ? data : NULL;
    }
    return NULL;
}
