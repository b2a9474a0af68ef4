#include "model/cues/cues.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/core.h"
#include "model/cues/bank_load.h"
#include "model/scenes/scene.h"

#define ANY_MATERIAL "*"

static struct cue *cue_at(struct table_entry *entry) {
    return entry ? CONTAINER_OF(entry, struct cue, by_name) : NULL;
}

static struct contact_rule *rule_at(struct table_entry *entry) {
    return entry ? CONTAINER_OF(entry, struct contact_rule, by_materials) : NULL;
}

struct cue *cues_next(const struct scene *scene, const struct cue *cue) {
    return scene->cues ? cue_at(table_next(&scene->cues->all, cue ? &cue->by_name : NULL)) : NULL;
}

struct contact_rule *cues_next_rule(const struct scene *scene, const struct contact_rule *rule) {
    if (!scene->cues) return NULL;
    return rule_at(table_next(&scene->cues->rules, rule ? &rule->by_materials : NULL));
}

static void remove_cue(struct cues *cues, struct cue *cue, struct cue *successor) {
    table_remove(&cues->all, &cue->by_name);
    cue_free(cue, successor);
}

static void remove_rule(struct cues *cues, struct contact_rule *rule) {
    table_remove(&cues->rules, &rule->by_materials);
    free(rule);
}

void cues_free(struct scene *scene) {
    struct cues *cues = scene->cues;
    if (!cues) return;
    for (struct cue *cue; (cue = cues_next(scene, NULL));) remove_cue(cues, cue, NULL);
    for (struct contact_rule *rule; (rule = cues_next_rule(scene, NULL));) remove_rule(cues, rule);
    table_clear(&cues->all);
    table_clear(&cues->rules);
    while (cues->spare_count) free(cues->spare_rules[--cues->spare_count]);
    free(cues->spare_rules);
    free(cues);
    scene->cues = NULL;
}

static bool reserve_rules(struct cues *cues, size_t count) {
    if (count <= cues->spare_count) return true;
    struct contact_rule **spare = realloc(cues->spare_rules, count * sizeof(struct contact_rule *));
    if (!spare) return false;
    for (cues->spare_rules = spare; cues->spare_count < count; cues->spare_count++)
        if (!(spare[cues->spare_count] = malloc(sizeof **spare))) return false;
    return true;
}

bool cues_reserve(struct scene *scene, size_t new_cues, size_t new_rules, struct fault *fault) {
    if (!scene->cues) scene->cues = calloc(1, sizeof *scene->cues);
    struct cues *cues = scene->cues;
    if (!cues) return fail_no_memory(fault);
    const struct wire_limits *limits = &scene->core->settings->limits;
    size_t count = table_count(&cues->all) + new_cues;
    size_t rule_count = table_count(&cues->rules) + new_rules;
    if (count > (size_t)limits->cues)
        return fail(fault, FAULT_LIMIT, "%zu cues pass the limit `cues`", count);
    if (rule_count > (size_t)limits->contact_rules)
        return fail(fault, FAULT_LIMIT, "%zu rules pass the limit `contact_rules`", rule_count);
    return (table_reserve(&cues->all) && table_reserve(&cues->rules) &&
            reserve_rules(cues, new_rules)) ||
           fail_no_memory(fault);
}

struct cue *cues_find(const struct scene *scene, const char *name) {
    return scene->cues ? cue_at(table_find(&scene->cues->all, name, strlen(name))) : NULL;
}

void cues_put(struct scene *scene, struct cue *cue) {
    struct cue *old = cues_find(scene, cue->name);
    if (old) remove_cue(scene->cues, old, cue);
    table_add(&scene->cues->all, &cue->by_name, cue->name, strlen(cue->name));
}

/* A rule's key. */
struct pair {
    char names[2][WIRE_KEY_SIZE];
};

static struct pair in_order(const char *a, const char *b) {
    struct pair pair = {0};
    bool swapped = strcmp(a, b) > 0;
    memcpy(pair.names[swapped], a, MIN(strlen(a), WIRE_KEY_SIZE - 1));
    memcpy(pair.names[!swapped], b, MIN(strlen(b), WIRE_KEY_SIZE - 1));
    return pair;
}

static struct contact_rule *find_rule(const struct cues *cues, struct pair pair) {
    return cues ? rule_at(table_find(&cues->rules, pair.names, sizeof pair.names)) : NULL;
}

const struct contact_rule *cues_find_rule(const struct scene *scene, const char *a, const char *b) {
    return find_rule(scene->cues, in_order(a, b));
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
    struct contact_rule *rule = find_rule(cues, pair);
    if (!rule) {
        rule = cues->spare_rules[--cues->spare_count];
        memcpy(rule->materials, pair.names, sizeof pair.names);
        table_add(&cues->rules, &rule->by_materials, rule->materials, sizeof rule->materials);
    }
    rule->defined_by = load;
    rule->values = *values;
    rule->values.materials = wire_contact_rule_defaults.materials;
}

void cues_forget_bank_load(struct scene *scene, const struct bank_load *load) {
    const struct wire_bank *content = &load->content;
    for (size_t index = 0; index < content->cues.count; index++) {
        struct cue *cue = cues_find(scene, content->cues.items[index].key);
        if (cue && cue->defined_by == load) remove_cue(scene->cues, cue, NULL);
    }
    for (size_t index = 0; index < content->contacts.count; index++) {
        const struct wire_contact_rule *values = &content->contacts.items[index];
        struct contact_rule *rule = find_rule(
            scene->cues, in_order(values->materials.items[0], values->materials.items[1]));
        if (rule && rule->defined_by == load) remove_rule(scene->cues, rule);
    }
}
