/* Puts a bank that has been read into its scene, whole or not at all. */
#include <stdlib.h>

#include "model/cues/bank.h"
#include "model/cues/cues.h"
#include "model/scenes/bus.h"
#include "model/scenes/scene.h"
#include "model/scenes/snapshot.h"
#include "model/sounds/responses.h"
#include "protocol/codec.h"
#include "protocol/cue_check.h"

#define BUS_FADE 0.05f

/* ---- Buses ---- */

struct bus_step {
    const char *name;
    const struct wire_bus_properties *wanted;
    int depth; /* among the bank's own buses */
    struct bus *bus;
    bool is_new;
    struct wire_bus_properties *before; /* a copy */
};

/* Leaves named in `change` only the keys that differ from `old`, and with `all_given` also every
 * key that the bank gives. So a reload does not undo what the game has set, such as a player's
 * volume slider. */
static bool name_differences(const struct wire_type *type, char *change, const char *old,
                             bool all_given) {
    bool any = false;
    for (const struct wire_field *key = type->fields; key < type->fields + type->count; key++) {
        bool differs;
        if (key->type->kind == WIRE_TYPE_STRUCT) {
            differs =
                name_differences(key->type, change + key->offset, old + key->offset, all_given);
            change[key->has_offset] = true;
        } else {
            differs = change[key->has_offset] != old[key->has_offset] ||
                      (all_given && change[key->has_offset]) ||
                      memcmp(change + key->offset, old + key->offset, key->type->size) != 0;
        }
        change[key->named_offset] = differs;
        any |= differs;
    }
    return any;
}

static bool change_bus(struct bus *bus, struct wire_bus_properties change,
                       const struct wire_bus_properties *old, bool all_given, float fade,
                       struct fault *fault) {
    name_differences(&wire_bus_properties_type, (char *)&change, (const char *)old, all_given);
    change.named.effects = (all_given && change.has.effects) ||
                           !effect_lists_are_equal(change.effects.items, change.effects.count,
                                                   old->effects.items, old->effects.count);
    return bus_set(bus, &change, fade, fault);
}

static int compare_depths(const void *a, const void *b) {
    return ((const struct bus_step *)a)->depth - ((const struct bus_step *)b)->depth;
}

/* Parents come first, so that the tree is never a cycle on its way. */
static size_t plan_buses(const struct wire_bank *content, struct bus_step *steps) {
    size_t count = 0;
    for (size_t index = 0; index < content->buses.count; index++) {
        if (!content->buses.items[index].has) continue;
        struct bus_step *step = &steps[count++];
        step->name = content->buses.items[index].key;
        step->wanted = &content->buses.items[index].value;
        for (const struct wire_bus_properties *bus = step->wanted; bus && bus->has.parent;
             bus = bank_find_bus(content, bus->parent))
            step->depth++;
    }
    qsort(steps, count, sizeof *steps, compare_depths);
    return count;
}

static bool make_bus(struct scene *scene, struct bus_step *step, struct fault *fault) {
    step->is_new = !bus_find(scene, step->name, NULL);
    step->bus = bus_create(scene, step->name, &wire_bus_properties_defaults, 0, fault);
    if (!step->bus) return false;
    step->before = wire_clone(&wire_bus_properties_type, &step->bus->settings);
    return step->before || fail_no_memory(fault);
}

static bool set_bus(const struct bank *bank, const struct bus_step *step, struct fault *fault) {
    bool is_reload = bank->current && !step->is_new;
    const struct wire_bus_properties *old =
        is_reload ? bank_find_bus(&bank->current->content, step->name) : NULL;
    return change_bus(step->bus, *step->wanted, old ? old : &wire_bus_properties_defaults,
                      bank->answer, is_reload ? BUS_FADE : 0, fault);
}

static void undo_buses(const struct bus_step *steps, size_t count) {
    struct fault ignored;
    for (size_t index = count; index--;) {
        struct bus *bus = steps[index].bus;
        if (steps[index].before)
            change_bus(bus, *steps[index].before, &bus->settings, false, 0, &ignored);
    }
    for (size_t index = 0; index < count; index++)
        if (steps[index].bus && steps[index].is_new) bus_free(steps[index].bus);
}

static bool apply_buses(const struct bank *bank, struct fault *fault) {
    const struct wire_bank *content = &bank->next->content;
    struct bus_step *steps = calloc(content->buses.count + 1, sizeof *steps);
    if (!steps) return fail_no_memory(fault);
    size_t count = plan_buses(content, steps), made = 0, set = 0;
    while (made < count && make_bus(bank->scene, &steps[made], fault)) made++;
    while (made == count && set < count && set_bus(bank, &steps[set], fault)) set++;
    if (set < count) {
        fault_prefix(fault, "buses.%s", steps[made < count ? made : set].name);
        undo_buses(steps, count);
    }
    for (size_t index = 0; index < count; index++) free(steps[index].before);
    free(steps);
    return set == count;
}

/* ---- Impulse responses ---- */

struct bank_responses {
    const struct bank *bank;
    struct scene_response **held; /* for each of the bank's sounds, or NULL */
    size_t count;
};

/* Makes the effect name its response by the whole path and the serial number. So a file that has
 * been saved again counts as a change of the list. */
static void hold_response(void *context, const struct bank_sound *named) {
    struct bank_responses *responses = context;
    struct bank_load *load = responses->bank->next;
    size_t index = responses->count++;
    if (!named->effect || load->fault.code) return;
    struct fault fault;
    const char *path = wire_arena_text(load->arena, wire_bytes_of(named->path));
    if (path || fail_no_memory(&fault))
        responses->held[index] =
            response_for_path(responses->bank->scene, load->sounds[index], path, &fault);
    if (!responses->held[index]) {
        fault_prefix(&fault, "%s", named->where);
        bank_load_report(load, &fault);
        return;
    }
    struct wire_cue_sound *sound = (struct wire_cue_sound *)&named->effect->sound;
    sound->path = path;
    sound->handle = responses->held[index]->handle;
}

/* ---- Snapshots ---- */

static bool stage_snapshots(const struct bank *bank, struct staged_snapshot *staged,
                            struct fault *fault) {
    const struct wire_bank *content = &bank->next->content;
    int64_t added = 0;
    for (size_t index = 0; index < content->snapshots.count; index++)
        added += content->snapshots.items[index].has &&
                 !snapshot_find(bank->scene, content->snapshots.items[index].key, NULL);
    if (!snapshots_may_add(bank->scene, added, fault)) return false;
    for (size_t index = 0; index < content->snapshots.count; index++)
        if (content->snapshots.items[index].has &&
            !snapshot_stage(bank->scene, content->snapshots.items[index].key,
                            &content->snapshots.items[index].value, &staged[index], fault))
            return false;
    return true;
}

static bool apply_buses_and_snapshots(const struct bank *bank, struct fault *fault) {
    size_t count = bank->next->content.snapshots.count;
    struct staged_snapshot *staged = calloc(count + 1, sizeof *staged);
    if (!staged) return fail_no_memory(fault);
    bool applies = stage_snapshots(bank, staged, fault) && apply_buses(bank, fault);
    for (size_t index = 0; index < count; index++) {
        if (applies && staged[index].snapshot)
            snapshot_commit(&staged[index], bank->next->path, BUS_FADE);
        else
            snapshot_discard(&staged[index]);
    }
    free(staged);
    if (applies && bank->current) snapshots_forget_bank(bank->scene, bank->current->path);
    return applies;
}

/* ---- Cues and contact rules ---- */

static bool reserve(const struct bank *bank, struct fault *fault) {
    const struct wire_bank *content = &bank->next->content;
    size_t cues = 0, rules = 0;
    for (size_t index = 0; index < content->cues.count; index++)
        cues += !cues_find(bank->scene, content->cues.items[index].key);
    for (size_t index = 0; index < content->contacts.count; index++) {
        const struct wire_contact_rule *rule = &content->contacts.items[index];
        rules += !cues_find_rule(bank->scene, rule->materials.items[0], rule->materials.items[1]);
    }
    return cues_reserve(bank->scene, cues, rules, fault);
}

static bool make_cues(const struct bank_load *load, struct cue **cues, struct fault *fault) {
    struct sound *const *sounds = load->sounds;
    for (size_t index = 0; index < load->content.cues.count; index++) {
        if (!load->content.cues.items[index].has) continue;
        const struct wire_cue *recipe = &load->content.cues.items[index].value;
        cues[index] = cue_create(load->core, load->content.cues.items[index].key, recipe, sounds);
        if (!cues[index]) return fail_no_memory(fault);
        cues[index]->defined_by = load;
        sounds += cue_sound_count(recipe);
    }
    return true;
}

static bool apply_all(const struct bank *bank, struct fault *fault) {
    const struct wire_bank *content = &bank->next->content;
    struct cue **cues = calloc(content->cues.count + 1, sizeof(struct cue *));
    if (!cues) return fail_no_memory(fault);
    bool applies = reserve(bank, fault) && make_cues(bank->next, cues, fault) &&
                   apply_buses_and_snapshots(bank, fault);
    for (size_t index = 0; index < content->cues.count; index++) {
        if (applies && cues[index])
            cues_put(bank->scene, cues[index]);
        else
            cue_free(cues[index], NULL);
    }
    free(cues);
    if (!applies) return false;
    for (size_t index = 0; index < content->contacts.count; index++)
        cues_put_rule(bank->scene, &content->contacts.items[index], bank->next);
    if (bank->current) cues_forget_bank_load(bank->scene, bank->current);
    return true;
}

static bool has_bus(void *bank, const char *name) {
    return bus_find(((const struct bank *)bank)->scene, name, NULL);
}

/* Cues of the bank's previous load do not count, since they are about to be removed. */
static bool has_cue(void *context, const char *name) {
    const struct bank *bank = context;
    const struct cue *cue = cues_find(bank->scene, name);
    return cue && (!cue->defined_by || cue->defined_by != bank->current);
}

bool bank_apply(struct bank *bank) {
    struct bank_outside outside = {has_bus, has_cue, bank};
    if (!bank_check_names(&bank->next->content, &outside, bank_load_report, bank->next))
        return false;
    struct fault fault;
    struct bank_load *load = bank->next;
    struct bank_responses responses = {
        bank, calloc(load->sound_count + 1, sizeof(struct scene_response *)), 0};
    if (responses.held) bank_each_sound(&load->content, load->path, hold_response, &responses);
    if (!load->fault.code &&
        !((responses.held || fail_no_memory(&fault)) && apply_all(bank, &fault)))
        bank_load_report(load, &fault);
    for (size_t index = 0; responses.held && index < responses.count; index++)
        if (responses.held[index]) impulse_response_release(&responses.held[index]->mix);
    free(responses.held);
    return !load->fault.code;
}
