/* Commands for scenes and their listeners. */
#include <stdlib.h>
#include <string.h>

#include "dsp/hrtf.h"
#include "dsp/limiter.h"
#include "mix/control/bus.h"
#include "mix/control/inserts.h"
#include "mix/control/memory.h"
#include "mix/control/pack_pool.h"
#include "mix/control/send.h"
#include "mix/hearing/binaural.h"
#include "mix/render/scene.h"

static void open_free(struct message *message) {
    mix_scene_end(CONTAINER_OF(message, struct mix_scene, free_message));
}

static void close_free(struct message *message) {
    mix_scene_release(CONTAINER_OF(message, struct mix_scene, free_message));
}

static const struct message_class freeing_class = {.open = open_free, .close = close_free};

static void apply_create(struct command *command) {
    list_append(&command->mixer->scenes, &command->scene->link);
}

struct mix_scene *command_create_scene(struct mixer *mixer) {
    struct mix_scene *scene = malloc(sizeof *scene);
    if (!scene) return NULL;
    *scene = (struct mix_scene){.mixer = mixer,
                                .properties = scene_defaults,
                                .regate_at = UINT64_MAX,
                                .free_message.class = &freeing_class,
                                .control = {.references = 1,
                                            .spatializer = mixer->options.layout == LAYOUT_STEREO
                                                               ? SPATIALIZER_NONE
                                                               : SPATIALIZER_USUAL}};
    list_init(&scene->packs);
    list_init(&scene->awake_packs);
    list_init(&scene->buses);
    list_init(&scene->emitters);
    list_init(&scene->deriving);
    list_init(&scene->changed_emitters);
    list_init(&scene->released);
    list_init(&scene->syncing);
    list_init(&scene->streams);
    list_init(&scene->snapshots.all);
    list_init(&scene->control.packs);
    list_init(&scene->control.buses);
    list_init(&scene->control.open_packs);
    mix_listener_init(&scene->listener);

    const struct mixer_options *options = &mixer->options;
    scene->root = mix_bus_allocate(scene);
    scene->binaural = binaural_create(options->rate, options->layout, options->simd);
    if (options->limiter)
        scene->limiter = limiter_create(options->rate, mixer->channels, LIMITER_LOOKAHEAD,
                                        LIMITER_SCENE_CEILING);
    struct command *command = command_create(mixer, scene, sizeof *command, apply_create);
    if (!command || !scene->root || !scene->binaural || (options->limiter && !scene->limiter)) {
        free(command);
        mix_scene_destroy(scene);
        return NULL;
    }
    command_send(command, AT_ONCE);
    return scene;
}

void command_free_scene(struct mix_scene *scene) {
    scene->control.freed = true;
    mailbox_send(&scene->mixer->mailbox, &scene->free_message);
}

void mix_scene_set_siblings(struct mix_scene *scene, int siblings) {
    SHOW(scene->quota.siblings, siblings);
}

struct set_scene {
    struct command command;
    struct scene_properties properties; /* the command owns the zones */
    struct effect_chain effects;
    struct insert_change inserts;
    property_mask changed;
    float fade;
};

static void apply_set_scene(struct command *command) {
    struct set_scene *set = (struct set_scene *)command;
    struct mix_bus *root = command->scene->root;
    insert_change_apply(&set->inserts, set->fade);
    effect_chain_install(&root->effects, &set->effects, root->sounding);
    mix_scene_set(command->scene, &set->properties, set->changed, set->fade, command->offset);
    if (set->changed & SCENE_VOLUME) mix_bus_curve_volume(root, command);
}

static void finish_set_scene(struct command *command) {
    struct set_scene *set = (struct set_scene *)command;
    free((void *)set->properties.zones.items);
    insert_change_finish(&set->inserts);
}

bool command_set_scene(struct mix_scene *scene, const struct scene_properties *properties,
                       property_mask changed, float fade, uint64_t at) {
    size_t zone_bytes = changed & SCENE_ZONES ? properties->zones.count * sizeof(struct zone) : 0;
    bool reverb = zone_bytes || (changed & SCENE_REVERB && properties->reverb.wet > 0);
    struct set_scene *set = command_create(scene->mixer, scene, sizeof *set, apply_set_scene);
    struct zone *zones = zone_bytes ? malloc(zone_bytes) : NULL;
    struct insert_change inserts = {0};
    if (!set || (zone_bytes && !zones) ||
        !effect_chain_provide(&scene->root->control.effects, &scene->mixer->options,
                              &(struct bus_properties){.reverb = properties->reverb},
                              reverb ? BUS_REVERB : 0) ||
        (changed & SCENE_EFFECTS &&
         !insert_change_prepare(&inserts, scene->root, properties->effects, at))) {
        free(set);
        free(zones);
        return false;
    }
    if (zones) memcpy(zones, properties->zones.items, zone_bytes);
    set->command.finish = finish_set_scene;
    set->properties = *properties;
    set->properties.zones.items = zones;
    set->effects = scene->root->control.effects;
    set->inserts = inserts;
    insert_change_send(&set->inserts, at);
    set->changed = changed;
    set->fade = fade;
    command_send(&set->command, at);
    return true;
}

static void apply_drop_held(struct command *command) {
    struct mix_bus *bus = command->bus ? command->bus : command->scene->root;
    if (!bus->freed) mix_bus_drop_held(bus);
}

void command_drop_held(struct mix_scene *scene, struct mix_bus *bus, uint64_t at) {
    struct command *drop = command_create(scene->mixer, scene, sizeof *drop, apply_drop_held);
    if (!drop) return;
    drop->bus = bus;
    command_send(drop, at);
}

struct set_listener {
    struct command command;
    struct listener_properties properties;
    property_mask changed;
};

static void apply_set_listener(struct command *command) {
    const struct set_listener *set = (struct set_listener *)command;
    mix_listener_set(&command->scene->listener, &set->properties, set->changed);
}

bool command_set_listener(struct mix_scene *scene, const struct listener_properties *properties,
                          property_mask changed, uint64_t at) {
    struct set_listener *set = command_create(scene->mixer, scene, sizeof *set, apply_set_listener);
    if (!set) return false;
    set->properties = *properties;
    set->changed = changed;
    command_send(&set->command, at);
    return true;
}

struct set_binaural {
    struct command command;
    struct binaural_settings settings;
    uint32_t fade_frames;
};

static void apply_set_binaural(struct command *command) {
    struct set_binaural *set = (struct set_binaural *)command;
    binaural_set(command->scene->binaural, &set->settings);
    binaural_slow_rear_cue(command->scene->binaural, set->fade_frames);
    ramp_aim(&command->scene->rear_octaves, set->settings.rear_pitch / 12, set->fade_frames);
    ramp_aim(&command->scene->height_octaves, set->settings.height_pitch / 12, set->fade_frames);
    set->settings.hrtf = NULL;
}

static void finish_set_binaural(struct command *command) {
    struct hrtf *unused = ((struct set_binaural *)command)->settings.hrtf;
    if (unused) hrtf_release(unused);
}

bool command_set_binaural(struct mix_scene *scene, const struct binaural_settings *settings,
                          float fade, uint64_t at) {
    bool plain = settings->mode == BINAURAL_PAN && settings->rear_cue == 0;
    bool wide = binaural_would_be_wide(scene->binaural, settings);
    if (!plain && !packs_provide_spatializer(scene, wide ? SPATIALIZER_WIDE : SPATIALIZER_USUAL))
        return false;
    struct set_binaural *set = command_create(scene->mixer, scene, sizeof *set, apply_set_binaural);
    if (!set) return false;
    set->command.finish = finish_set_binaural;
    set->settings = *settings;
    set->fade_frames = mixer_fade_frames(scene->mixer, fade, 0);
    command_send(&set->command, at);
    return true;
}
