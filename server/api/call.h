/* A call is one request or notification from a client, from its arrival to its answer.
 *
 * A handler gets checked parameters, and does exactly one thing with the call: it answers, defers
 * or asks for a retry. An answer to a notification goes nowhere, and its failure becomes an `error`
 * event. The call and its parameters are gone once it is answered. */
#pragma once

#include "base/list.h"
#include "protocol/handlers.h"
#include "protocol/writer.h"

struct call {
    struct core *core;
    struct client *client; /* NULL once the connection has closed */
    struct scene *scene;   /* the client's, or the one named; good only until the handler returns */
    bool names_scene;      /* the caller gave `scene` */
    bool is_notification;
    const struct wire_method *method;
    void *params;
    struct wire_arena *arena; /* for the parts of a result: it lasts until the answer */

    /* The rest is the session's. */
    struct session *session;
    struct link link;
    enum { CALL_QUEUED, CALL_RUNNING, CALL_TO_RETRY, CALL_DEFERRED, CALL_ANSWERED } state;
    const struct wire_value *id, *raw_method, *raw_params;
    const struct fault *rejection; /* why it cannot run, found while parsing */
    struct wire_writer message;    /* the call's bytes; in a batch, its answer */
    struct call *batch;            /* the batch that it is part of */
    struct call *parts;            /* a batch's calls */
    size_t part_count, unanswered_parts;
    size_t held_answer_bytes; /* of a batch's parts, while it waits for the others */
    uint64_t *handles;        /* that the call names, sorted; made when first needed */
    size_t handle_count;
    uint64_t made_handle;
    bool inside_handler, failed, was_monitored;
};

/* `result` is the method's struct wire_METHOD_result, or NULL if it has none. */
void call_reply(struct call *call, const void *result);
void call_reply_as(struct call *call, const struct wire_type *type, const void *result);

/* For a result that is already MessagePack. Frees the writer. */
void call_reply_written(struct call *call, struct wire_writer *result);

/* Both put the method's name in front of the message. */
void call_fail(struct call *call, const struct fault *fault);
void call_refuse(struct call *call, enum fault_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Zeroed, and good until the call is answered. On NULL the call has been failed. */
void *call_allocate(struct call *call, size_t size);

/* Replies if `succeeded`, and else fails. */
void call_answer(struct call *call, bool succeeded, const void *result, const struct fault *fault);

/* The handler keeps the call, and must answer it some day, even if its client has left.
 * Only methods that the schema marks `after_earlier` wait for it. */
void call_defer(struct call *call);

/* The handler has changed nothing, and will be run again on later turns of the loop. The client's
 * later calls on the same noun, or on any of the same handles, wait behind it. In a batch this is a
 * failure. */
void call_retry_later(struct call *call);

/* For a batch: one fewer of its parts is unanswered. With the last, it replies. */
void call_part_answered(struct call *batch);
