#include "mix/control/bus.h"

#include <stdlib.h>

#include "mix/control/inserts.h"
#include "mix/control/memory.h"
#include "mix/control/pack_pool.h"
#include "mix/control/returns.h"
#include "mix/control/send.h"
#include "mix/readback.h"

static void open_free(struct message *message) {
    mix_bus_free(CONTAINER_OF(message, struct mix_bus, free_message));
}

static void close_free(struct message *message) {
    mix_bus_release(CONTAINER_OF(message, struct mix_bus, free_message));
}

/* The class until the object is freed: when its scene ends, the message comes back unsent. */
static const struct message_class retired_class = {.close = close_free};
static const struct message_class freeing_class = {.open = open_free, .close = close_free};

void command_free_bus(struct mix_bus *bus) {
    bus->free_message.class = &freeing_class;
    mailbox_send(&bus->scene->mixer->mailbox, &bus->free_message);
}

static bool provide_diffuser(struct mix_bus *bus) {
    const struct mixer_options *options = &bus->scene->mixer->options;
    if (!bus->diffuser) bus->diffuser = diffuser_create(options->rate, options->layout);
    return bus->diffuser;
}

bool mix_buses_provide_diffusers(struct mix_scene *scene) {
    if (scene->control.has_diffusers) return true;
    LIST_EACH(link, &scene->control.buses) {
        if (!provide_diffuser(CONTAINER_OF(link, struct mix_bus, control.in_scene))) return false;
    }
    return scene->control.has_diffusers = true;
}

struct mix_bus *mix_bus_allocate(struct mix_scene *scene) {
    int rows = scene->mixer->channels + 1;
    struct mix_bus *bus = mix_allocate(sizeof *bus + rows * sizeof *bus->rows);
    if (!bus) return NULL;
    bus->scene = scene;
    rows_point(bus->outputs, bus->rows, rows);
    list_init(&bus->children);
    list_init(&bus->sibling);
    list_init(&bus->in_scene);
    for (int i = 0; i < BUS_GAINS; i++) bus->gains[i].ramp = ramp_at(1);
    bus->filter = (struct filter){.asked = LOWPASS_OPEN, .goal = LOWPASS_OPEN};
    bus->own_pitch.ramp = ramp_at(bus->pitch = 1);
    bus->own_speed.ramp = ramp_at(bus->speed = 1);
    bus->snapshots = (struct bus_snapshots){
        .now.volume = 1, .pitch_from = 1, .pitch_to = 1, .lowpass_warp = LOWPASS_OPEN};
    list_init(&bus->snapshots.parts);
    SHOW(bus->shown.gain, 1);
    SHOW(bus->shown.duck, 1);
    SHOW(bus->shown.snapshot_gain, 1);
    bus->free_message.class = &retired_class;
    bus->control.references = 1;
    list_append(&scene->control.buses, &bus->control.in_scene);
    if (!scene->control.has_diffusers || provide_diffuser(bus)) return bus;
    mix_bus_destroy(bus);
    return NULL;
}

struct set_bus {
    struct command command;
    struct bus_properties properties;
    struct effect_chain effects;
    struct beat_clock *clock;
    struct insert_change inserts;
    property_mask changed;
    float fade;
};

static void apply_set(struct command *command) {
    struct set_bus *set = (struct set_bus *)command;
    insert_change_apply(&set->inserts, set->fade);
    effect_chain_install(&command->bus->effects, &set->effects, command->bus->sounding);
    if (set->clock) command->bus->own_clock = set->clock;
    mix_bus_set(command->bus, &set->properties, set->changed, set->fade, command->offset);
    if (set->changed & BUS_VOLUME) mix_bus_curve_volume(command->bus, command);
}

static void finish_set(struct command *command) {
    struct set_bus *set = (struct set_bus *)command;
    const struct duck_sources *sources = &set->properties.duck.by;
    insert_change_finish(&set->inserts);
    for (int i = 0; i < sources->count; i++) mix_bus_release(sources->buses[i]);
}

bool mix_bus_provide_return(struct mix_bus *bus) {
    if (bus->control.wants_return) return true;
    if (!returns_provide(bus->scene, bus->scene->control.wanted_returns + 1)) return false;
    bus->scene->control.wanted_returns++;
    bus->control.wants_return = true;
    return true;
}

static bool provide_return(struct mix_bus *bus, const struct bus_properties *properties,
                           property_mask changed) {
    property_mask shaping = inserts_turned_on(properties) | (properties->pan != 0 ? BUS_PAN : 0) |
                            (properties->lowpass > 0 ? BUS_LOWPASS : 0) |
                            (properties->highpass > 0 ? BUS_HIGHPASS : 0) |
                            (properties->effects.count ? BUS_EFFECTS : 0);
    return !(changed & shaping) || mix_bus_provide_return(bus);
}

static bool provide_clock(struct mix_bus *bus, const struct bus_properties *properties) {
    bool is_needed = properties->tempo > 0 || properties->beat_events ||
                     properties->beats_per_bar != bus_defaults.beats_per_bar;
    if (is_needed && !bus->control.clock) bus->control.clock = beat_clock_create();
    return !is_needed || bus->control.clock;
}

static struct set_bus *prepare_set(struct mix_bus *bus, const struct bus_properties *properties,
                                   property_mask changed, float fade) {
    if (changed & BUS_SPEED && properties->speed != 1 && !packs_provide_stretches(bus->scene))
        return NULL;
    if (!effect_chain_provide(&bus->control.effects, &bus->scene->mixer->options, properties,
                              changed & effects_turned_on(properties)) ||
        !provide_return(bus, properties, changed) || !provide_clock(bus, properties))
        return NULL;
    struct set_bus *set = command_create(bus->scene->mixer, bus->scene, sizeof *set, apply_set);
    if (!set) return NULL;
    set->command.bus = bus;
    set->properties = *properties;
    if (!(changed & BUS_DUCK)) set->properties.duck.by.count = 0;
    set->effects = bus->control.effects;
    set->clock = bus->control.clock;
    set->inserts = (struct insert_change){0};
    set->command.finish = finish_set;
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
    if (!set || (split && !move) ||
        (changed & BUS_EFFECTS &&
         !insert_change_prepare(&set->inserts, bus, properties->effects, at))) {
        free(move);
        free(set);
        return false;
    }
    if (move) command_send(&move->command, AT_ONCE);
    insert_change_send(&set->inserts, at);
    for (int i = 0; i < set->properties.duck.by.count; i++)
        set->properties.duck.by.buses[i]->control.references++;
    command_send(&set->command, at);
    return true;
}

struct mix_bus *command_create_bus(struct mix_scene *scene,
                                   const struct bus_properties *properties) {
    struct mix_bus *bus = mix_bus_allocate(scene);
    if (!bus) return NULL;
    property_mask given = properties->effects.count ? BUS_ALL : BUS_ALL & ~BUS_EFFECTS;
    if (!command_set_bus(bus, properties, given, 0, AT_ONCE)) {
        mix_bus_destroy(bus);
        return NULL;
    }
    scene->control.references++;
    return bus;
}

struct set_beat {
    struct command command;
    double beat;
};

static void apply_set_beat(struct command *command) {
    if (command->bus->own_clock)
        beat_clock_jump(command->bus->own_clock, ((struct set_beat *)command)->beat,
                        command->offset, &command->scene->clock_runs);
}

bool command_set_beat(struct mix_bus *bus, double beat, uint64_t at) {
    struct set_beat *set =
        command_create(bus->scene->mixer, bus->scene, sizeof *set, apply_set_beat);
    if (!set) return false;
    set->command.bus = bus;
    set->beat = beat;
    command_send(&set->command, at);
    return true;
}

struct duck_scenes {
    struct command command;
    struct scene_duck_settings settings;
};

static void apply_duck_scenes(struct command *command) {
    command->bus->duck_scenes = ((struct duck_scenes *)command)->settings;
}

bool command_duck_scenes(struct mix_bus *bus, struct scene_duck_settings settings) {
    struct duck_scenes *duck =
        command_create(bus->scene->mixer, bus->scene, sizeof *duck, apply_duck_scenes);
    if (!duck) return false;
    duck->command.bus = bus;
    duck->settings = settings;
    command_send(&duck->command, AT_ONCE);
    return true;
}
