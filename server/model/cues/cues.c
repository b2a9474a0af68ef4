#include "model/cues/cues.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/core/core.h"
#include "model/scenes/scene.h"

#define ANY_MATERIAL "*"

void cues_free(struct scene *scene) {
    struct cues *cues = scene->cues;
    if (!cues) return;
    for (size_t index = 0; index < cues->count; index++) cue_free(cues->all[index], NULL);
    free(cues->all);
    free(cues->rules);
    free(cues);
    scene->cues = NULL;
}

bool cues_reserve(struct scene *scene, size_t new_cues, size_t new_rules, struct fault *fault) {
    if (!scene->cues) scene->cues = calloc(1, sizeof *scene->cues);
    struct cues *cues = scene->cues;
    if (!cues) return fail_no_memory(fault);
    const struct wire_limits *limits = &scene->core->settings->limits;
    size_t count = cues->count + new_cues, rule_count = cues->rule_count + new_rules;
    if (count > (size_t)limits->cues)
        return fail(fault, FAULT_LIMIT, "%zu cues pass the limit `cues`", count);
    if (rule_count > (size_t)limits->contact_rules)
        return fail(fault, FAULT_LIMIT, "%zu rules pass the limit `contact_rules`", rule_count);

    struct cue **all = realloc(cues->all, (count + 1) * sizeof(struct cue *));
    if (all) cues->all = all;
    struct contact_rule *rules = realloc(cues->rules, (rule_count + 1) * sizeof *rules);
    if (rules) cues->rules = rules;
    return (all && rules) || fail_no_memory(fault);
}

/* Whether `key` is among the sorted items. `position` is where it is, or where it would go. */
static bool search(const void *items, size_t count, size_t size, const void *key,
                   int (*compare)(const void *key, const void *item), size_t *position) {
    for (*position = 0; *position < count;) {
        size_t middle = (*position + count) / 2;
        int order = compare(key, (const char *)items + middle * size);
        if (order < 0)
            count = middle;
        else
            *position = middle + (order > 0);
        if (!order) return true;
    }
    return false;
}

static void open_gap(void *items, size_t *count, size_t size, size_t position) {
    char *gap = (char *)items + position * size;
    memmove(gap + size, gap, ((*count)++ - position) * size);
}

static int compare_cue(const void *name, const void *item) {
    return strcmp(name, (*(struct cue *const *)item)->name);
}

static bool search_cue(const struct cues *cues, const char *name, size_t *position) {
    return search(cues->all, cues->count, sizeof(struct cue *), name, compare_cue, position);
}

struct cue *cues_find(const struct scene *scene, const char *name) {
    size_t position;
    return scene->cues && search_cue(scene->cues, name, &position) ? scene->cues->all[position]
                                                                   : NULL;
}

void cues_put(struct scene *scene, struct cue *cue) {
    struct cues *cues = scene->cues;
    size_t position;
    if (search_cue(cues, cue->name, &position))
        cue_free(cues->all[position], cue);
    else
        open_gap(cues->all, &cues->count, sizeof(struct cue *), position);
    cues->all[position] = cue;
}

struct pair {
    const char *names[2];
};

static struct pair in_order(const char *a, const char *b) {
    return strcmp(a, b) < 0 ? (struct pair){{a, b}} : (struct pair){{b, a}};
}

static int compare_rule(const void *key, const void *item) {
    const struct pair *pair = key;
    const struct contact_rule *rule = item;
    int order = strcmp(pair->names[0], rule->materials[0]);
    return order ? order : strcmp(pair->names[1], rule->materials[1]);
}

static bool search_rule(const struct cues *cues, struct pair pair, size_t *position) {
    return search(cues->rules, cues->rule_count, sizeof *cues->rules, &pair, compare_rule,
                  position);
}

const struct contact_rule *cues_find_rule(const struct scene *scene, const char *a, const char *b) {
    const struct cues *cues = scene->cues;
    size_t position;
    return cues && search_rule(cues, in_order(a, b), &position) ? &cues->rules[position] : NULL;
}

const struct contact_rule *cues_match_rule(const struct scene *scene, const char *a,
                                           const char *b) {
    struct pair pair = in_order(a, b);
    const struct contact_rule *rule = cues_find_rule(scene, a, b);
    if (!rule) rule = cues_find_rule(scene, pair.names[0], ANY_MATERIAL);
    if (!rule) rule = cues_find_rule(scene, pair.names[1], ANY_MATERIAL);
    return rule ? rule : cues_find_rule(scene, ANY_MATERIAL, ANY_MATERIAL);
}

void cues_put_rule(struct scene *scene, const struct wire_contact_rule *values,
                   const struct bank_load *load) {
    struct cues *cues = scene->cues;
    struct pair pair = in_order(values->materials.items[0], values->materials.items[1]);
    size_t position;
    if (!search_rule(cues, pair, &position))
        open_gap(cues->rules, &cues->rule_count, sizeof *cues->rules, position);
    struct contact_rule *rule = &cues->rules[position];
    *rule = (struct contact_rule){.values = *values, .defined_by = load};
    rule->values.materials = wire_contact_rule_defaults.materials;
    for (int side = 0; side < 2; side++)
        snprintf(rule->materials[side], WIRE_KEY_SIZE, "%s", pair.names[side]);
}

void cues_forget_bank_load(struct scene *scene, const struct bank_load *load) {
    struct cues *cues = scene->cues;
    if (!cues) return;
    size_t kept = 0;
    for (size_t index = 0; index < cues->count; index++) {
        if (cues->all[index]->defined_by == load)
            cue_free(cues->all[index], NULL);
        else
            cues->all[kept++] = cues->all[index];
    }
    cues->count = kept;
    kept = 0;
    for (size_t index = 0; index < cues->rule_count; index++)
        if (cues->rules[index].defined_by != load) cues->rules[kept++] = cues->rules[index];
    cues->rule_count = kept;
}
