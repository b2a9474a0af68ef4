/* The cache of HRTF sets that are loaded or loading. A file is prepared once, on a worker, for all
 * who use it, and again if it changes. A few sets that nobody uses are kept, for comparing them by
 * ear. */
#pragma once

#include "model/core/jobs.h"
#include "platform/files.h"
#include "protocol/fault.h"

struct core;
struct game;
struct hrtf;

struct hrtf_sets {
    struct core *core;
    struct link sets; /* the most recently asked for first */
    int loading;
    bool any_finished; /* a load has ended since this was last cleared */
};

struct hrtf_set {
    enum { HRTF_SET_LOADING, HRTF_SET_READY, HRTF_SET_FAILED } state;
    struct hrtf *hrtf;  /* once ready */
    struct fault fault; /* once failed */

    struct hrtf_sets *owner;
    const struct game *game; /* that asked for it first, or NULL: only ever compared */
    struct link link;
    struct job job;
    struct decoder_pool *decoders;
    struct os_file_status file;
    int descriptor, rate, users;
    char path[];
};

void hrtf_sets_init(struct hrtf_sets *sets, struct core *core);

/* Once no job runs, and the mixer has stopped. */
void hrtf_sets_destroy(struct hrtf_sets *sets);

/* The set in a client's file, or the default one for a NULL path, with one more user. NULL with a
 * fault. The limit `hrtf_sets` is shared among games, and never refuses the default set. */
struct hrtf_set *hrtf_sets_use(struct hrtf_sets *sets, const char *path, bool remote,
                               const struct game *game, struct fault *fault);

/* Points `*user` at `set`, taking over one use of it, and gives up the set that was there. Either
 * may be NULL. */
void hrtf_set_replace(struct hrtf_set **user, struct hrtf_set *set);
