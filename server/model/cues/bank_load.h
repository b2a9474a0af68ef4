/* A bank load is one reading of a bank's file, with its sounds. The file is read on a worker, and
 * then the sounds load. Nothing in the scene changes until all of that has succeeded. */
#pragma once

#include "model/core/jobs.h"
#include "model/cues/file_watch.h"
#include "model/cues/given_sounds.h"
#include "model/sounds/sound.h"
#include "platform/files.h"
#include "protocol/bank.h"

struct bank_load {
    /* Filled in by the caller, who may clear `payer` and `finished` at any time. */
    struct core *core;
    struct client *payer; /* for the sounds; NULL is the daemon */
    bool remote;
    char path[OS_PATH_SIZE]; /* or the name of a bank from memory, which has the next three */
    void *text;              /* from malloc() */
    size_t text_size;
    struct given_sounds given;
    void (*finished)(struct bank_load *load); /* if NULL, the load frees itself */
    void *context;

    bool from_memory;
    struct wire_arena *arena;
    struct wire_bank content;
    struct file_list files;
    struct sound **sounds; /* retained, in the order of bank_each_sound */
    size_t sound_count;
    struct fault fault; /* the first, or FAULT_NONE */
    int fault_count;

    struct job job;
    struct sound_waiter waiter;
    size_t settled;
};

/* `load` comes from calloc. */
void bank_load_start(struct bank_load *load);

/* For a load that has finished. Harmless for NULL. */
void bank_load_free(struct bank_load *load);
void bank_load_release_sounds(struct bank_load *load);

/* Notes a fault in the load. It has the type wire_report. */
void bank_load_report(void *load, const struct fault *fault);
