/* A bus's settings, its position in the tree, and its end. */
#include "mix/buses/bus.h"

/* A freed bus waits this long for its voices and buses to move off, then fades its tails out. */
#define LEAVING_SECONDS 0.04f

void mix_bus_move_gain(struct mix_bus *bus, int which, float target, uint32_t frames, int offset) {
    ramp_start(&bus->gains[which].ramp, target, frames);
    bus->gains[which].waits = offset;
}

/* A silent bus takes a change at once, so that a voice that starts with it has its attack. */
static uint32_t quick_frames(const struct mix_bus *bus, int offset) {
    return bus->sounding || offset ? bus->scene->mixer->quick_frames : 0;
}

static struct effect_glide glide_over(const struct mix_bus *bus, float fade) {
    uint32_t quick = quick_frames(bus, 0);
    return (struct effect_glide){.quick = quick,
                                 .fade = mixer_fade_frames(bus->scene->mixer, fade, quick)};
}

void mix_bus_set_inserts(struct mix_bus *bus, struct insert_chain *chain, float fade) {
    struct effect_glide glide = glide_over(bus, fade);
    insert_rack_set(&bus->rack, chain, glide, &bus->scene->mixer->mailbox);
    SHOW(bus->shown.effects_db, insert_rack_gain_db(&bus->rack));
}

void mix_bus_set_reverb(struct mix_bus *bus, const struct reverb_settings *settings, float fade,
                        bool keeps_pace) {
    struct effect_glide glide = glide_over(bus, fade);
    glide.keeps_pace = keeps_pace;
    effect_chain_set(&bus->effects, &(struct bus_properties){.reverb = *settings}, BUS_REVERB,
                     glide);
}

bool mix_bus_is_paused(const struct mix_bus *bus) {
    while (bus && !bus->paused) bus = bus->wanted_parent;
    return bus != NULL;
}

void mix_bus_drop_held(struct mix_bus *bus) {
    if (mix_bus_is_paused(bus)) {
        effect_chain_drop_held(&bus->effects);
        bus->dropped_at = bus->scene->mixer->time;
    }
    LIST_EACH(link, &bus->children) mix_bus_drop_held(CONTAINER_OF(link, struct mix_bus, sibling));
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
    ramp_aim(&bus->gains[BUS_GAIN_TRANSITION].ramp, 0, frames);
    scene->reparenting = true;
}

static void finish_reparenting(struct mix_scene *scene) {
    LIST_EACH(link, &scene->buses) {
        const struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (bus->parent != bus->wanted_parent && bus->gains[BUS_GAIN_TRANSITION].ramp.value > 0)
            return;
    }
    scene->reparenting = false;
    mix_scene_regate(scene, 0);
    LIST_EACH(link, &scene->buses) {
        struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        if (bus->parent != bus->wanted_parent) adopt(bus);
        if (!bus->freed || scene->mixer->time < bus->leaves_at)
            ramp_aim(&bus->gains[BUS_GAIN_TRANSITION].ramp, 1,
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

static void move_rate(struct bus_rate *rate, float target, uint32_t frames, int offset) {
    if (!rate->waits) rate->before = (float)rate->ramp.value;
    rate->waits = offset;
    ramp_start(&rate->ramp, target, frames);
}

static void set_speeds(struct mix_bus *bus, const struct bus_properties *properties,
                       property_mask changed, uint32_t frames, int offset) {
    if (changed & BUS_PITCH) move_rate(&bus->own_pitch, properties->pitch, frames, offset);
    if (changed & BUS_SPEED) {
        move_rate(&bus->own_speed, properties->speed, frames, offset);
        bus->scene->has_speed |= properties->speed != 1;
    }
    if (bus->own_clock)
        beat_clock_set(bus->own_clock, properties, changed, frames, offset,
                       &bus->scene->clock_runs);
}

static void drop_freed(struct duck_sources *sources) {
    for (int i = sources->count; i--;)
        if (sources->buses[i]->freed) sources->buses[i] = sources->buses[--sources->count];
}

void mix_bus_set(struct mix_bus *bus, const struct bus_properties *properties,
                 property_mask changed, float fade, int offset) {
    if (bus->freed) return;
    const struct mixer *mixer = bus->scene->mixer;
    uint32_t quick = quick_frames(bus, offset);
    if (changed & BUS_PARENT)
        set_parent(bus, properties->parent ? properties->parent : bus->scene->root);
    uint32_t frames = fade > 0 ? mixer_fade_frames(mixer, fade, mixer->cut_frames) : quick;
    if (changed & BUS_VOLUME)
        mix_bus_move_gain(bus, BUS_GAIN_VOLUME, properties->volume, frames, offset);
    if (changed & BUS_PAN) {
        ramp_start(&bus->pan.ramp, properties->pan, frames);
        bus->pan.waits = offset;
    }
    if (changed & BUS_MUTED)
        mix_bus_move_gain(bus, BUS_GAIN_MUTE, properties->muted ? 0 : 1, quick, offset);
    set_gates(bus, properties, changed, offset);
    set_speeds(bus, properties, changed, mixer_fade_frames(mixer, fade, 0), offset);
    if (changed & BUS_LOWPASS) {
        cutoff_glide_start(&bus->filter_glide, &bus->filter, properties->lowpass,
                           mixer_fade_frames(mixer, fade, 0), (float)mixer->options.rate);
        if (!offset) bus->filter.goal = bus->filter.asked;
    }
    if (changed & BUS_HIGHPASS) {
        highpass_set(&bus->highpass, properties->highpass, mixer_fade_frames(mixer, fade, 0),
                     quick);
        bus->highpass_waits = offset > 0;
    }
    effect_chain_set(&bus->effects, properties, changed, glide_over(bus, fade));
    bus->inserts = (bus->inserts & ~changed) | (inserts_turned_on(properties) & changed);
    if (changed & BUS_DUCK) {
        struct ramp *ducking = &bus->gains[BUS_GAIN_DUCK].ramp;
        if (fade > 0 && ducking->target < 1)
            ramp_start(ducking, properties->duck.by.count ? properties->duck.volume : 1,
                       mixer_fade_frames(mixer, fade, mixer->cut_frames));
        bus->duck = properties->duck;
        drop_freed(&bus->duck.by);
    }
    mix_bus_show(bus);
}

void mix_bus_retire(struct mix_bus *bus) {
    bus->scene->quota.shed_buses -= bus->bypass.shed;
    list_remove(&bus->sibling);
    list_remove(&bus->in_scene);
    LIST_EACH(part, &bus->snapshots.parts) list_remove(part);
    bus->sidechain.sounding = false;
    insert_rack_empty(&bus->rack, &bus->scene->mixer->mailbox);
    mailbox_return(&bus->scene->mixer->mailbox, &bus->free_message);
}

void mix_bus_free(struct mix_bus *bus) {
    const struct mixer *mixer = bus->scene->mixer;
    set_gates(bus, &bus_defaults, BUS_SOLO, 0);
    bus->freed = bus->scene->has_freed_buses = true;
    bus->leaves_at =
        mixer->time + mixer_fade_frames(mixer, LEAVING_SECONDS, 0) + 2 * (uint64_t)MIX_MAX_SLICE;
}

struct mix_bus *mix_bus_live_ancestor(struct mix_bus *bus) {
    while (bus->freed) bus = bus->wanted_parent;
    return bus;
}

static bool is_due_to_leave(const struct mix_bus *bus) {
    return bus->freed && bus->scene->mixer->time >= bus->leaves_at && list_is_empty(&bus->children);
}

static bool is_done_with(const struct mix_bus *bus) {
    if (is_due_to_leave(bus) && bus->gains[BUS_GAIN_TRANSITION].ramp.value == 0) return true;
    return bus->freed && !bus->sounding && list_is_empty(&bus->children);
}

void mix_buses_vacate_freed(struct mix_scene *scene) {
    LIST_EACH(link, &scene->buses) {
        struct mix_bus *bus = CONTAINER_OF(link, struct mix_bus, in_scene);
        drop_freed(&bus->duck.by);
        set_parent(bus, mix_bus_live_ancestor(bus->wanted_parent));
        bus->gone = is_done_with(bus);
    }
}

void mix_buses_retire_gone(struct mix_scene *scene) {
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
            ramp_aim(&bus->gains[BUS_GAIN_TRANSITION].ramp, 0, scene->mixer->quick_frames);
        scene->has_freed_buses |= is_done_with(bus);
    }
}
