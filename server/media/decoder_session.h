/* One thread's use of a decoder process. A session borrows the process, puts requests to it within
 * the time limit, and replaces it when it dies. */
#pragma once

#include "media/decoder_pool.h"
#include "media/decoder_protocol.h"

/* Fill in the first four members, and zero the rest. */
struct decoder_session {
    struct decoder_pool *pool;
    uint64_t owner;
    /* Optional. Called every few milliseconds while a request is unanswered: false gives it up. */
    bool (*is_still_wanted)(void *context);
    void *context;

    struct pooled_process *process;
    int open_decoders;            /* in that process */
    int crashes, deaths;          /* since the last success; a crash is a death in mid-request */
    struct decoder_answer answer; /* a copy of the last one, whose texts have been checked */
};

enum decoder_outcome {
    DECODER_DONE,
    DECODER_FAILED,
    DECODER_TRY_AGAIN, /* the process died, perhaps by no fault of the file: begin again */
};

/* Makes sure that there is a process, and returns the memory for a request's data. NULL with a
 * fault. */
unsigned char *decoder_session_begin(struct decoder_session *session, struct fault *fault);

/* `descriptor` may be -1, and `name` is for messages. Blocks for the time limit at most, which
 * grows with the request's `size`. A crash or a hang is FAULT_BAD_FILE. */
enum decoder_outcome decoder_session_ask(struct decoder_session *session,
                                         const struct decoder_request *request, int descriptor,
                                         const char *name, struct fault *fault);

/* The two above, until there is an outcome, for a request with no data. Returns the answer's data,
 * which the process can still change. NULL with a fault. */
const void *decoder_session_run(struct decoder_session *session,
                                const struct decoder_request *request, int descriptor,
                                const char *name, struct fault *fault);

/* Asks `is_still_wanted`, between requests. */
bool decoder_session_is_wanted(const struct decoder_session *session, const char *name,
                               struct fault *fault);

/* Kills a process whose answer cannot be true. Is false. */
bool decoder_session_reject(struct decoder_session *session, const char *name, struct fault *fault);

/* Gives the process back. The session can be used again. */
void decoder_session_end(struct decoder_session *session);
