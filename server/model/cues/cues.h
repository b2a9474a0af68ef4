/* A scene's table of cues and contact rules, both sorted by name. Memory is reserved first, so that
 * putting a whole bank in cannot fail half way. */
#pragma once

#include "model/cues/cue.h"

struct contact_rule {
    char materials[2][WIRE_KEY_SIZE];   /* in order */
    struct wire_contact_rule values;    /* but for its materials */
    const struct bank_load *defined_by; /* NULL unless it came from a bank */
};

struct cues {
    struct cue **all;
    size_t count;
    struct contact_rule *rules;
    size_t rule_count;
};

/* Checks the limits, and reserves memory, for so many new cues and rules. */
bool cues_reserve(struct scene *scene, size_t cues, size_t rules, struct fault *fault);

/* Each replaces the one of the same name or materials. */
void cues_put(struct scene *scene, struct cue *cue);
void cues_put_rule(struct scene *scene, const struct wire_contact_rule *rule,
                   const struct bank_load *load);

/* Removes the cues and rules that came from this load of a bank. */
void cues_forget_bank_load(struct scene *scene, const struct bank_load *load);

/* NULL when there is none. */
struct cue *cues_find(const struct scene *scene, const char *name);
const struct contact_rule *cues_find_rule(const struct scene *scene, const char *a, const char *b);

/* The rule for two materials: their own, else one with "*" for one of them, else for both. */
const struct contact_rule *cues_match_rule(const struct scene *scene, const char *a, const char *b);

/* Frees all of the scene's cues and rules. */
void cues_free(struct scene *scene);
