/* The checks of a cue or a contact rule that the schema cannot express. Calls and banks share them.
 * In a message, `where` goes in front of each key: "" or, say, "cues.hum.". */
#pragma once

#include "protocol/codec.h"
#include "protocol/schema.h"

/* Passes faults on to a report, and counts them. */
struct findings {
    wire_report *report;
    void *context;
    int count;
};

void findings_add(struct findings *findings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A report that keeps the first fault in `context`, a zeroed struct fault. */
void findings_keep_first(void *context, const struct fault *fault);

/* Layer 0 is the cue's own keys, and 1 to cue->layers.count are its `layers`. */
static inline const struct wire_cue_layer *cue_layer(const struct wire_cue *cue, size_t number) {
    return number ? &cue->layers.items[number - 1] : &cue->base;
}

/* Counts the sounds of all the cue's layers. */
size_t cue_sound_count(const struct wire_cue *cue);

void cue_layer_where(char *text, size_t size, const char *where, size_t number);

void cue_check(const struct wire_cue *cue, const char *where, bool in_bank,
               struct findings *findings);
void contact_rule_check(const struct wire_contact_rule *rule, const char *where,
                        struct findings *findings);
