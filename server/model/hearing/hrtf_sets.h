/* The HRTF sets that are loaded or loading. A file is prepared once, on a worker, for all who use
 * it, and again if it changes. A few sets that nobody uses are kept, for comparing them by ear. */
#pragma once

#include "model/core/jobs.h"
#include "platform/files.h"
#include "protocol/fault.h"

struct core;
struct hrtf;

struct hrtf_sets {
    struct core *core;
    struct link sets; /* the most recently asked for first */
    int loading;
    bool has_news; /* a set has finished since its owner last cleared this */
};

struct hrtf_set {
    enum { HRTF_SET_LOADING, HRTF_SET_READY, HRTF_SET_FAILED } state;
    struct hrtf *hrtf;  /* once ready */
    struct fault fault; /* once failed */

    struct hrtf_sets *owner;
    struct link link;
    struct job job;
    struct os_file_status file;
    int descriptor, rate, users;
    char path[];
};

void hrtf_sets_init(struct hrtf_sets *sets, struct core *core);

/* Once no job runs, and the mixer has stopped. */
void hrtf_sets_destroy(struct hrtf_sets *sets);

/* The set in a client's file, or the default one for a NULL path, with one more user. NULL with a
 * fault. */
struct hrtf_set *hrtf_sets_use(struct hrtf_sets *sets, const char *path, bool remote,
                               struct fault *fault);

/* Makes `*place` hold `set`, whose use it takes over, and ends the use of what it held. Either may
 * be NULL. */
void hrtf_set_replace(struct hrtf_set **place, struct hrtf_set *set);
