/* A scene's table of cues and contact rules, both hashed by name. Memory is reserved first, so that
 * putting a whole bank in cannot fail half way. */
#pragma once

#include "model/cues/cue.h"

struct contact_rule {
    struct table_entry by_materials;
    char materials[2][WIRE_KEY_SIZE];   /* in order, and padded with zeros */
    struct wire_contact_rule values;    /* but for its materials */
    const struct bank_load *defined_by; /* NULL unless it came from a bank */
};

struct cues {
    struct table all, rules;
    struct contact_rule **spare_rules; /* reserved for cues_put_rule() */
    size_t spare_count;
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

/* The one that was defined after the one given, or with NULL the first. NULL after the last. */
struct cue *cues_next(const struct scene *scene, const struct cue *cue);
struct contact_rule *cues_next_rule(const struct scene *scene, const struct contact_rule *rule);

/* Frees all of the scene's cues and rules. */
void cues_free(struct scene *scene);
