/* Commands for buses. */
#include <stdlib.h>

#include "mix/scene.h"
#include "mix/schedule.h"

struct set_bus {
    struct command command;
    struct bus_properties properties;
    struct bus_effects effects;
    property_mask changed;
    float fade;
};

static void apply_set(struct command *command) {
    const struct set_bus *set = (struct set_bus *)command;
    mix_bus_take_effects(command->bus, set->effects);
    mix_bus_set(command->bus, &set->properties, set->changed, set->fade, command->offset);
}

static struct set_bus *prepare_set(struct mix_bus *bus, const struct bus_properties *properties,
                                   property_mask changed, float fade) {
    if (!mix_bus_provide_effects(bus, changed & BUS_REVERB && properties->reverb.wet > 0,
                                 changed & BUS_ECHO && properties->echo.wet > 0))
        return NULL;
    struct set_bus *set = command_create(bus->scene->mixer, bus->scene, sizeof *set, apply_set);
    if (!set) return NULL;
    set->command.bus = bus;
    if (changed & BUS_DUCK) set->command.other_bus = properties->duck.by;
    set->properties = *properties;
    set->effects = bus->control.effects;
    set->changed = changed;
    set->fade = fade;
    return set;
}

bool command_set_bus(struct mix_bus *bus, const struct bus_properties *properties,
                     property_mask changed, float fade, uint64_t at) {
    /* A new parent never waits for a time, so the tree is always the one that the model has. */
    bool split = at != AT_ONCE && changed & BUS_PARENT;
    struct set_bus *move = split ? prepare_set(bus, properties, BUS_PARENT, 0) : NULL;
    struct set_bus *set =
        prepare_set(bus, properties, split ? changed & ~BUS_PARENT : changed, fade);
    if (!set || (split && !move)) {
        free(move);
        free(set);
        return false;
    }
    if (move) command_send(&move->command, AT_ONCE);
    command_send(&set->command, at);
    return true;
}

struct mix_bus *command_create_bus(struct mix_scene *scene,
                                   const struct bus_properties *properties) {
    struct mix_bus *bus = mix_bus_allocate(scene);
    if (!bus) return NULL;
    if (!command_set_bus(bus, properties, BUS_ALL, 0, AT_ONCE)) {
        mix_bus_destroy(bus);
        return NULL;
    }
    scene->control.references++;
    return bus;
}
