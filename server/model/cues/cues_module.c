#include "model/cues/cues_module.h"

#include <stdlib.h>

#include "model/cues/cues.h"
#include "model/cues/whereabouts.h"
#include "model/monitors/state_dump.h"
#include "model/scenes/scene.h"
#include "protocol/cue_check.h"

static void describe_cue(const struct cue *cue, struct state_dump *dump) {
    struct wire_cue *copy = wire_clone(&wire_cue_type, cue->recipe);
    if (!copy) return;
    struct sound **sounds = cue->sounds;
    for (size_t number = 0; number <= copy->layers.count; number++) {
        struct wire_cue_layer *layer = (struct wire_cue_layer *)cue_layer(copy, number);
        struct wire_cue_sound *named = (struct wire_cue_sound *)layer->sounds.items;
        layer->has.stream = layer->has.ambisonic = false;
        for (size_t index = 0; index < layer->sounds.count; index++)
            named[index] = (struct wire_cue_sound){.handle = state_dump_sound(dump, *sounds++),
                                                   .has.handle = true};
    }
    struct wire_cue_define define = {.cue = *copy};
    memcpy(define.name, cue->name, sizeof define.name);
    state_dump_call(dump, "cue.define", &define, 0);
    free(copy);
}

static void describe_rule(const struct scene *scene, const struct contact_rule *rule,
                          struct state_dump *dump) {
    struct wire_contact_define define = {.rule = rule->values};
    define.rule.materials.items = rule->materials;
    define.rule.materials.count = 2;
    define.rule.has.impact = cues_find(scene, rule->values.impact);
    define.rule.has.slide = cues_find(scene, rule->values.slide);
    state_dump_call(dump, "contact.define", &define, 0);
}

static void describe(struct module *module, struct scene *scene, struct state_dump *dump) {
    (void)module;
    for (const struct cue *cue = NULL; (cue = cues_next(scene, cue));) describe_cue(cue, dump);
    for (const struct contact_rule *rule = NULL; (rule = cues_next_rule(scene, rule));)
        describe_rule(scene, rule, dump);
}

static void end_scene(struct module *module, struct scene *scene) {
    (void)module;
    cues_free(scene);
}

static void destroy(struct module *module) {
    free(module);
}

bool cues_start(struct core *core, struct fault *fault) {
    static const struct module_class class = {
        .scene_ended = end_scene, .describe = describe, .destroy = destroy};
    struct module *module = malloc(sizeof *module);
    if (!module) return fail_no_memory(fault);
    core_add_module(core, module, &class);
    return whereabouts_start(core, fault);
}
