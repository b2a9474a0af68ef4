/* A bus's life, settings and place in the tree. */
#include "mix/bus.h"

#include <stdlib.h>

#include "mix/scene.h"
#include "mix/voices/voice.h"

/* A freed bus waits this long for its voices and buses to move off, then fades its tails out. */
#define LEAVING_SECONDS 0.04f

static void open_life(struct message *message) {
    mix_bus_free(CONTAINER_OF(message, struct mix_bus, life));
}

static void close_life(struct message *message) {
    mix_bus_release(CONTAINER_OF(message, struct mix_bus, life));
}

/* Its scene's end sends it back unasked. */
static const struct message_class life_class = {.close = close_life};
static const struct message_class freeing_class = {.open = open_life, .close = close_life};

void command_free_bus(struct mix_bus *bus) {
    bus->life.class = &freeing_class;
    mailbox_send(&bus->scene->mixer->mailbox, &bus->life);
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
    SHOW(bus->shown.gain, 1);
    SHOW(bus->shown.duck, 1);
    bus->life.class = &life_class;
    bus->control.references = 1;
    return bus;
}

void mix_bus_destroy(struct mix_bus *bus) {
    if (bus->control.effects.reverb) reverb_destroy(bus->control.effects.reverb);
    if (bus->control.effects.echo) echo_destroy(bus->control.effects.echo);
    free(bus);
}

void mix_bus_release(struct mix_bus *bus) {
    if (--bus->control.references) return;
    struct mix_scene *scene = bus->scene;
    mix_bus_destroy(bus);
    mix_scene_release(scene);
}

bool mix_bus_provide_effects(struct mix_bus *bus, bool reverb, bool echo) {
    const struct mixer *mixer = bus->scene->mixer;
    struct bus_effects *effects = &bus->control.effects;
    if (reverb && !effects->reverb)
        effects->reverb = reverb_create(mixer->options.rate, mixer->options.layout);
    if (echo && !effects->echo) effects->echo = echo_create(mixer->options.rate, mixer->channels);
    return (!reverb || effects->reverb) && (!echo || effects->echo);
}

void mix_bus_move_gain(struct mix_bus *bus, int which, float target, uint32_t frames, int offset) {
    ramp_start(&bus->gains[which].ramp, target, frames);
    bus->gains[which].waits = offset;
}

/* A silent bus takes a change at once, so that a voice that starts with it has its attack. */
static uint32_t quick_frames(const struct mix_bus *bus, int offset) {
    return bus->sounding || offset ? bus->scene->mixer->quick_frames : 0;
}

/* A scheduled command may know of fewer effects than the bus has by then. */
void mix_bus_take_effects(struct mix_bus *bus, struct bus_effects effects) {
    if (effects.reverb) bus->effects.reverb = effects.reverb;
    if (effects.echo && !bus->effects.echo && bus->sounding) echo_join_sound(effects.echo);
    if (effects.echo) bus->effects.echo = effects.echo;
}

void mix_bus_set_reverb(struct mix_bus *bus, const struct reverb_settings *settings) {
    if (!bus->effects.reverb) return;
    reverb_set(bus->effects.reverb, settings);
    ramp_aim(&bus->send_kept, settings->wet > 0 ? 1 : 0, quick_frames(bus, 0));
}

static void adopt(struct mix_bus *bus) {
    list_remove(&bus->sibling);
    bus->parent = bus->wanted_parent;
    list_append(&bus->parent->children, &bus->sibling);
}

/* Buses that are sounding dip to silence. All then move together, so there is never a cycle. */
static void set_parent(struct mix_bus *bus, struct mix_bus *parent) {
    struct mix_scene *scene = bus->scene;
    if (parent == bus->wanted_parent) return;
    bus->wanted_parent = parent;
    if (!bus->parent) {
        list_append(&scene->buses, &bus->in_scene);
        adopt(bus);
        return;
    }
    uint32_t frames = bus->sounding ? scene->mixer->cut_frames : 0;
    ramp_aim(&bus->gains[BUS_GAIN_PRESENCE].ramp, 0, frames);
    scene->reparenting = true;
}

static void finish_reparenting(struct mix_scene *scene) {
    LIST_EACH(link, &scene->buses) {
        const struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (bus->parent != bus->wanted_parent && bus->gains[BUS_GAIN_PRESENCE].ramp.value > 0)
            return;
    }
    scene->reparenting = false;
    mix_scene_regate(scene, 0);
    LIST_EACH(link, &scene->buses) {
        struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (bus->parent != bus->wanted_parent) adopt(bus);
        if (!bus->freed || scene->mixer->time < bus->leaves_at)
            ramp_aim(&bus->gains[BUS_GAIN_PRESENCE].ramp, 1,
                     bus->sounding ? scene->mixer->cut_frames : 0);
    }
}

static void set_gates(struct mix_bus *bus, const struct bus_properties *properties,
                      property_mask changed, int offset) {
    if (changed & BUS_PAUSED && bus->paused != properties->paused) {
        bus->paused = properties->paused;
        mix_scene_regate(bus->scene, offset);
    }
    if (changed & BUS_SOLO && bus->solo != properties->solo) {
        bus->solo = properties->solo;
        bus->scene->solos += bus->solo ? 1 : -1;
        mix_scene_regate(bus->scene, offset);
    }
}

void mix_bus_set(struct mix_bus *bus, const struct bus_properties *properties,
                 property_mask changed, float fade, int offset) {
    if (bus->freed) return;
    const struct mixer *mixer = bus->scene->mixer;
    uint32_t quick = quick_frames(bus, offset);
    if (changed & BUS_PARENT)
        set_parent(bus, properties->parent ? properties->parent : bus->scene->root);
    if (changed & BUS_VOLUME)
        mix_bus_move_gain(bus, BUS_GAIN_VOLUME, properties->volume,
                          fade > 0 ? mixer_fade_frames(mixer, fade, mixer->cut_frames) : quick,
                          offset);
    if (changed & BUS_MUTED)
        mix_bus_move_gain(bus, BUS_GAIN_MUTE, properties->muted ? 0 : 1, quick, offset);
    set_gates(bus, properties, changed, offset);
    if (changed & BUS_LOWPASS) {
        bus->cutoff = properties->lowpass;
        bus->filter.asked = lowpass_warp(bus->cutoff, (float)mixer->options.rate);
        if (!offset) bus->filter.goal = bus->filter.asked;
    }
    if (changed & BUS_REVERB) mix_bus_set_reverb(bus, &properties->reverb);
    if (changed & BUS_ECHO && bus->effects.echo) echo_set(bus->effects.echo, &properties->echo);
    if (changed & BUS_DUCK) {
        bus->duck = properties->duck;
        if (bus->duck.by && bus->duck.by->freed) bus->duck.by = NULL;
    }
    mix_bus_show(bus);
}

void mix_bus_retire(struct mix_bus *bus) {
    list_remove(&bus->sibling);
    list_remove(&bus->in_scene);
    mailbox_return(&bus->scene->mixer->mailbox, &bus->life);
}

void mix_bus_free(struct mix_bus *bus) {
    const struct mixer *mixer = bus->scene->mixer;
    set_gates(bus, &bus_defaults, BUS_SOLO, 0);
    bus->freed = bus->scene->untidy = true;
    bus->leaves_at =
        mixer->time + mixer_fade_frames(mixer, LEAVING_SECONDS, 0) + 2 * (uint64_t)MIX_MAX_SLICE;
}

static struct mix_bus *heir_of(struct mix_bus *bus) {
    while (bus->freed) bus = bus->wanted_parent;
    return bus;
}

static bool is_due_to_leave(const struct mix_bus *bus) {
    return bus->freed && bus->scene->mixer->time >= bus->leaves_at && list_is_empty(&bus->children);
}

static bool is_done_with(const struct mix_bus *bus) {
    if (is_due_to_leave(bus) && bus->gains[BUS_GAIN_PRESENCE].ramp.value == 0) return true;
    return bus->freed && !bus->sounding && list_is_empty(&bus->children);
}

static void reroute(struct mix_voice *voice) {
    struct route wanted = voice->wanted_route;
    if (wanted.bus->freed) {
        wanted.bus = heir_of(wanted.bus);
        mix_voice_set_route(voice, wanted);
        mix_voice_regate_at(voice, wanted.bus->scene->mixer->time);
    }
    if (voice->route.bus->gone) voice->route.bus = wanted.bus;
    if (voice->handover < 1 && voice->old_route.bus->gone) voice->old_route.bus = wanted.bus;
}

void mix_buses_tidy(struct mix_scene *scene) {
    if (!scene->untidy) return;
    scene->untidy = false;
    LIST_EACH(link, &scene->buses) {
        struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (bus->duck.by && bus->duck.by->freed) bus->duck.by = NULL;
        set_parent(bus, heir_of(bus->wanted_parent));
        bus->gone = is_done_with(bus);
    }
    LIST_EACH(link, &scene->packs) {
        struct pack *pack = CONTAINER_OF(link, struct pack, link);
        LANES_EACH(lane, pack->used) reroute(&pack->voices[lane]);
    }
    LIST_EACH(link, &scene->buses) {
        struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (bus->gone) mix_bus_retire(bus);
    }
}

void mix_buses_prepare(struct mix_scene *scene) {
    if (scene->reparenting) finish_reparenting(scene);
    LIST_EACH(link, &scene->buses) {
        struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (is_due_to_leave(bus))
            ramp_aim(&bus->gains[BUS_GAIN_PRESENCE].ramp, 0, scene->mixer->quick_frames);
        scene->untidy |= is_done_with(bus);
    }
    mix_buses_tidy(scene);
    mix_bus_pass_down(scene->root);
}
