#include "mix/buses/bypass.h"

#include <string.h>

#include "mix/buses/bus.h"

#define TICKS_SMOOTHING 0.1f
#define LONGEST_DRAIN_SECONDS 3

/* A chain that does not fit is believed a little cheaper each time, so that one bad measurement
 * does not keep it off for ever. */
#define FORGIVENESS 0.99f

/* Scratch for a copy of one of a bus's rows. */
static float *spare_row(struct mixer *mixer, int row) {
    return row < mixer->channels ? mixer->scratch.spare[row] : mixer->scratch.window[0];
}

static bool run_all(struct mix_bus *bus, struct effect_slice slice) {
    slice.silent = !effect_chain_process(&bus->effects, slice);
    if (!insert_rack_is_used(&bus->rack)) return !slice.silent;
    return insert_rack_process(&bus->rack, slice, &bus->scene->mixer->mailbox);
}

static bool crossfade(struct mix_bus *bus, struct effect_slice slice) {
    struct mixer *mixer = bus->scene->mixer;
    for (int row = 0; row <= mixer->channels; row++)
        memcpy(spare_row(mixer, row), bus->rows[row], slice.frames * sizeof(float));
    struct gain_span dry = ramp_span(&bus->bypass.dry, slice.frames);
    if (!run_all(bus, slice)) return false;
    for (int row = 0; row <= mixer->channels; row++) {
        float *out = bus->rows[row];
        struct blend_target processed = blend_line(out, 1 - dry.from, 1 - dry.to, slice.frames);
        struct blend_target plain = blend_line(out, dry.from, dry.to, slice.frames);
        mixer->blend->scale(out, slice.frames, &processed);
        mixer->blend->add(spare_row(mixer, row), slice.frames, &plain, 1);
    }
    return true;
}

static void drain(struct mix_bus *bus, struct effect_slice slice) {
    struct mixer *mixer = bus->scene->mixer;
    float *rows[LAYOUT_MAX_CHANNELS + 1];
    for (int row = 0; row <= mixer->channels; row++)
        rows[row] = memset(spare_row(mixer, row), 0, slice.frames * sizeof(float));
    slice.channels = rows;
    slice.send = spare_row(mixer, mixer->channels);
    slice.silent = true;
    bus->bypass.draining_frames -= slice.frames;
    if (!run_all(bus, slice) || bus->bypass.draining_frames <= 0)
        ramp_start(&bus->bypass.dry, 0, mixer->quick_frames);
}

bool mix_bus_run_effects(struct mix_bus *bus, struct effect_slice slice) {
    struct bus_bypass *bypass = &bus->bypass;
    bool sounds = !slice.silent;
    if (bypass->shed && !bypass->dry.frames) return sounds;
    mix_scene_charge(bus->scene, COST_REST);
    if (bypass->dry.frames)
        sounds = crossfade(bus, slice);
    else if (bypass->dry.target > 0)
        drain(bus, slice);
    else
        sounds = run_all(bus, slice);
    float ticks = (float)mix_scene_charge(bus->scene, COST_EFFECTS);
    bypass->ticks = cost_smooth(bypass->ticks, ticks, bypass->last_ticks, TICKS_SMOOTHING);
    bypass->last_ticks = ticks;
    return sounds;
}

/* The list's own link stands for the root, which is not in the list. */
static struct mix_bus *bus_at(const struct mix_scene *scene, struct link *link) {
    return link == &scene->buses ? scene->root : CONTAINER_OF(link, struct mix_bus, in_scene);
}

static bool is_running(const struct mix_bus *bus) {
    return mix_bus_has_effects(bus) && !bus->bypass.shed;
}

static float shed_costlier_than(struct mix_scene *scene, float least_ticks, float load_per_tick,
                                float cut) {
    float saved = 0;
    struct link *link = &scene->buses;
    do {
        link = link->previous;
        struct mix_bus *bus = bus_at(scene, link);
        if (saved >= cut) break;
        if (!is_running(bus) || bus->bypass.ticks < least_ticks) continue;
        bus->bypass.shed = true;
        saved += bus->bypass.saved_load = bus->bypass.ticks * load_per_tick;
        ramp_start(&bus->bypass.dry, 1, scene->mixer->quick_frames);
        scene->quota.shed_buses++;
    } while (link != &scene->buses);
    return saved;
}

float shed_effects(struct mix_scene *scene, float load, float cut) {
    float ticks = 0, count = 0;
    struct link *link = &scene->buses;
    do {
        const struct mix_bus *bus = bus_at(scene, link);
        if (is_running(bus)) ticks += bus->bypass.ticks, count++;
    } while ((link = link->next) != &scene->buses);
    if (ticks <= 0) return 0;
    float saved = shed_costlier_than(scene, ticks / count / 2, load / ticks, cut);
    return saved + shed_costlier_than(scene, 0, load / ticks, cut - saved);
}

float restore_effects(struct mix_scene *scene, float headroom) {
    float added = 0;
    struct link *link = &scene->buses;
    do {
        struct bus_bypass *bypass = &bus_at(scene, link)->bypass;
        if (!bypass->shed) continue;
        if (added + bypass->saved_load > headroom) {
            bypass->saved_load *= FORGIVENESS;
            continue;
        }
        added += bypass->saved_load;
        bypass->shed = false;
        bypass->draining_frames = LONGEST_DRAIN_SECONDS * scene->mixer->options.rate;
        scene->quota.shed_buses--;
    } while ((link = link->next) != &scene->buses);
    return added;
}
