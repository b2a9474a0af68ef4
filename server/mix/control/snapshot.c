/* Commands for snapshots. */
#include <stdlib.h>

#include "mix/buses/snapshots.h"
#include "mix/control/bus.h"
#include "mix/control/send.h"

static void release(struct mix_snapshot *snapshot) {
    if (--snapshot->control.references) return;
    free(snapshot->definition);
    free(snapshot);
}

struct snapshot_change {
    struct command command;
    struct mix_snapshot *snapshot;
    struct snapshot_definition *definition; /* the new one, and once applied the old */
    struct effect_chain root_effects;
    float fade;
};

static void apply_change(struct command *command) {
    struct snapshot_change *change = (struct snapshot_change *)command;
    struct mix_bus *root = command->scene->root;
    effect_chain_install(&root->effects, &change->root_effects, root->sounding);
    change->definition = mix_snapshot_define(change->snapshot, change->definition, change->fade);
}

static void finish_change(struct command *command) {
    struct snapshot_change *change = (struct snapshot_change *)command;
    free(change->definition);
    release(change->snapshot);
}

static struct snapshot_change *create_change(struct mix_snapshot *snapshot) {
    struct mix_scene *scene = snapshot->scene;
    struct snapshot_change *change =
        command_create(scene->mixer, scene, sizeof *change, apply_change);
    if (!change) return NULL;
    *change = (struct snapshot_change){.command = change->command, .snapshot = snapshot};
    change->command.finish = finish_change;
    return change;
}

struct snapshot_change *snapshot_change_create(struct mix_snapshot *snapshot, size_t buses,
                                               const struct reverb_settings *reverb) {
    struct mix_scene *scene = snapshot->scene;
    struct effect_chain *root_effects = &scene->root->control.effects;
    if (reverb && reverb->wet > 0 &&
        !effect_chain_provide(root_effects, &scene->mixer->options, &bus_defaults, BUS_REVERB))
        return NULL;
    struct snapshot_change *change = create_change(snapshot);
    struct snapshot_definition *definition =
        calloc(1, sizeof *definition + buses * sizeof *definition->parts);
    if (!change || !definition) return free(change), free(definition), NULL;
    definition->has_reverb = reverb != NULL;
    if (reverb) definition->reverb = *reverb;
    change->definition = definition;
    change->root_effects = *root_effects;
    return change;
}

void snapshot_change_add(struct snapshot_change *change, struct mix_bus *bus,
                         struct snapshot_values values) {
    struct snapshot_effect effect = snapshot_effect_of(values);
    change->definition->parts[change->definition->count++] =
        (struct snapshot_part){.bus = bus, .snapshot = change->snapshot, .effect = effect};
    /* With no memory for a return, the room's sound only misses the filter. */
    if (bus != bus->scene->root && (effect.lowpass > 0 || effect.highpass > 0))
        (void)mix_bus_provide_return(bus);
}

void snapshot_change_send(struct snapshot_change *change, float fade) {
    change->fade = fade;
    change->snapshot->control.references++;
    command_send(&change->command, AT_ONCE);
}

void snapshot_change_discard(struct snapshot_change *change) {
    if (change) free(change->definition);
    free(change);
}

struct mix_snapshot *command_create_snapshot(struct mix_scene *scene) {
    struct mix_snapshot *snapshot = malloc(sizeof *snapshot);
    if (!snapshot) return NULL;
    *snapshot = (struct mix_snapshot){.scene = scene, .control.references = 1};
    list_init(&snapshot->in_scene);
    snapshot->control.last_change = create_change(snapshot);
    if (snapshot->control.last_change) return snapshot;
    free(snapshot);
    return NULL;
}

void command_free_snapshot(struct mix_snapshot *snapshot) {
    snapshot_change_send(snapshot->control.last_change, 0);
    release(snapshot);
}

struct set_weight {
    struct command command;
    struct mix_snapshot *snapshot;
    float weight, fade;
};

static void apply_set_weight(struct command *command) {
    const struct set_weight *set = (struct set_weight *)command;
    mix_snapshot_set(set->snapshot, set->weight, set->fade, command->offset);
    struct bus_gain *weight = &set->snapshot->weight;
    weight->power_length = command->fade_curve == FADE_EQUAL_POWER ? weight->ramp.frames : 0;
}

static void finish_set_weight(struct command *command) {
    release(((struct set_weight *)command)->snapshot);
}

bool command_set_snapshot(struct mix_snapshot *snapshot, float weight, float fade, uint64_t at) {
    struct mix_scene *scene = snapshot->scene;
    struct set_weight *set = command_create(scene->mixer, scene, sizeof *set, apply_set_weight);
    if (!set) return false;
    *set = (struct set_weight){set->command, snapshot, weight, fade};
    set->command.finish = finish_set_weight;
    snapshot->control.references++;
    command_send(&set->command, at);
    return true;
}

float snapshot_read_weight(const struct mix_snapshot *snapshot) {
    return SHOWN(snapshot->shown_weight);
}
