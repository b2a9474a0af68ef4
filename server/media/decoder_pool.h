/* The daemon's decoder processes (decoder_process.h): it starts them, lends them out and ends them.
 *
 * A file can take over the process that parses it. So a process only ever works for one owner, a
 * client, and is ended when it has been idle for a moment. One unused process is kept ready, so
 * that a first load need not wait for a start. Any thread may call these functions. */
#pragma once

#include <stdint.h>

#include "base/list.h"
#include "protocol/fault.h"

struct decoder_limits {
    double seconds; /* for one request about a small file */
    int64_t bytes;  /* of one process */
};

enum { DECODER_NO_OWNER = 0 }; /* borrows an unused process, which nobody gets afterwards */

struct decoder_pool;

struct pooled_process {
    struct os_sandbox *sandbox;
    uint64_t serial; /* never 0, and never used again */

    struct link link;
    uint64_t owner;
    int64_t idle_until;
};

/* NULL when out of memory or threads. */
struct decoder_pool *decoder_pool_create(struct decoder_limits limits);

/* Call once every process has been given back. */
void decoder_pool_free(struct decoder_pool *pool);

const struct decoder_limits *decoder_pool_limits(const struct decoder_pool *pool);

/* Removing an owner ends its idle processes at once. */
uint64_t decoder_pool_add_owner(struct decoder_pool *pool);
void decoder_pool_remove_owner(struct decoder_pool *pool, uint64_t owner);

/* Waits for a process to be started, but never for another borrower. NULL with a fault. */
struct pooled_process *decoder_pool_borrow(struct decoder_pool *pool, uint64_t owner,
                                           struct fault *fault);

/* The process is killed unless it `is_reusable`. */
void decoder_pool_give_back(struct decoder_pool *pool, struct pooled_process *process,
                            bool is_reusable);
