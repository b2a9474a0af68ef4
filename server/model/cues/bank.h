/* A bank is a file of cues, contact rules and buses. This is a bank that a scene has loaded.
 *
 * It lasts until bank.free or the scene's end, like the cues that it defines. Each load or reload
 * reads the file into a new `struct bank_load`, which replaces the last one whole or not at all. */
#pragma once

#include "model/cues/bank_load.h"

struct bank;

/* `fault` is NULL on success. */
typedef void bank_answer(void *context, const struct bank *bank, const struct fault *fault);

struct bank {
    struct link link;
    struct scene *scene;
    struct client *loader; /* NULL once it has left */
    bool remote, watched;
    struct bank_load *current; /* NULL until the first has taken effect */
    struct bank_load *next;    /* the load that is under way, or NULL */
    struct file_watch *watch;

    /* While a call waits for `next`. */
    bank_answer *answer;
    void *context;
    bool wants_watch;

    char path[]; /* absolute, or the name of a bank from memory */
};

/* By its `path`. NULL when the scene has no such bank. */
struct bank *bank_find(const struct scene *scene, const char *path);

/* Whether a call that loads a bank into the scene has yet to be answered. */
bool banks_are_loading(const struct scene *scene);

struct bank_request {
    const char *path;
    bool watch;
    const struct wire_bytes *data;   /* for a bank from memory, of which `path` is the name */
    const struct wire_value *sounds; /* with `data`: a map of paths to handles */
};

/* Loads or reloads a bank, which must not be loading already. If this returns true,
 * `answer` is called later. */
bool banks_load(struct client *client, struct scene *scene, const struct bank_request *request,
                bank_answer *answer, void *context, struct fault *fault);
void bank_free(struct bank *bank);

/* Puts `bank->next` into the scene. On failure nothing changes, and the faults are in
 * `bank->next`. */
bool bank_apply(struct bank *bank);
