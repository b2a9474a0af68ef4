/* A script for pinnactl run: a command on each line, read and checked whole before any of it runs.
 *
 *     rain = play "light rain.ogg" loop=true    # a name stands for the handle, as rain or $rain
 *     wait 2
 *     set rain volume=0.3 fade=2
 *     call bus.set name=music volume=0.4
 *     stop rain fade=1
 *     wait rain
 */
#pragma once

#include "common/pairs.h"

enum { SCRIPT_BYTES_MAX = 16 << 20, SCRIPT_NAMES_MAX = 4096 };

enum step_kind { STEP_CALL, STEP_WAIT_SECONDS, STEP_WAIT_VOICE };

struct script_name {
    const char *text;
    uint64_t handle; /* whoever runs the script sets it */
    struct script_name *next;
};

struct step {
    struct step *next;
    int line;
    enum step_kind kind;
    double seconds;            /* how long STEP_WAIT_SECONDS waits */
    struct script_name *voice; /* what STEP_WAIT_VOICE waits for */

    const char *method;
    const char *first_key, *first_value; /* from the word after the command, or NULL */
    char **words;
    int count;
    const char *file; /* to load before the script starts; its handle becomes first_value */
    bool streams;
    int32_t ambisonic;          /* PINNA_AMBISONIC_* */
    struct script_name *result; /* takes the handle that the call makes, or NULL */
};

struct script {
    struct wire_arena *arena;
    struct step *steps;
    struct script_name *names;
    int name_count;
    struct pairs_context context; /* set its folder before reading */
};

/* Reads text as editors save it. Each wrong line is reported, with "line N: " in front. */
typedef void script_report(void *context, const struct fault *fault);
bool script_read(struct script *script, const void *bytes, size_t size, script_report *report,
                 void *context);

/* A call's parameters, with the handles that the names have now. */
bool script_write_params(const struct script *script, const struct step *step,
                         struct wire_writer *out, struct fault *fault);

void script_free(struct script *script);
