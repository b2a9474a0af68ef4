#include "mix/buses/snapshots.h"

#include "dsp/power_fade.h"

#define MOST_OCTAVES 13.0f /* of pitch: as far as BUS_LEAST_PITCH is from BUS_MOST_PITCH */

struct snapshot_effect snapshot_effect_of(struct snapshot_values values) {
    return (struct snapshot_effect){
        .volume = values.volume,
        .pitch = log2f(values.pitch),
        .lowpass = values.lowpass > 0 ? log2f(FILTER_OPEN_HERTZ) - log2f(values.lowpass) : 0,
        .highpass = values.highpass > 0 ? log2f(values.highpass) - log2f(HIGHPASS_OPEN_HERTZ) : 0};
}

static double weigh_volume(double volume, float weight) {
    return 1 + weight * (volume - 1);
}

static float lowpass_hertz(float octaves) {
    return octaves > 0 ? FILTER_OPEN_HERTZ * exp2f(-octaves) : 0;
}

struct snapshot_values snapshot_weigh(struct snapshot_values values, float weight) {
    struct snapshot_effect full = snapshot_effect_of(values);
    float highpass = weight * full.highpass;
    return (struct snapshot_values){.volume = (float)weigh_volume(full.volume, weight),
                                    .pitch = exp2f(weight * full.pitch),
                                    .lowpass = lowpass_hertz(weight * full.lowpass),
                                    .highpass =
                                        highpass > 0 ? HIGHPASS_OPEN_HERTZ * exp2f(highpass) : 0};
}

static void start_moving(struct mix_scene *scene, uint32_t settling, int offset) {
    scene->snapshots.waits = scene->snapshots.moving ? MIN(scene->snapshots.waits, offset) : offset;
    scene->snapshots.moving = true;
    scene->snapshots.settling = MAX(scene->snapshots.settling, settling);
}

struct snapshot_definition *mix_snapshot_define(struct mix_snapshot *snapshot,
                                                struct snapshot_definition *definition,
                                                float fade) {
    struct mix_scene *scene = snapshot->scene;
    struct snapshot_definition *old = snapshot->definition;
    for (size_t i = 0; old && i < old->count; i++) list_remove(&old->parts[i].in_bus);
    for (size_t i = 0; definition && i < definition->count; i++)
        list_append(&definition->parts[i].bus->snapshots.parts, &definition->parts[i].in_bus);
    snapshot->definition = definition;
    if (!definition)
        list_remove(&snapshot->in_scene);
    else if (!old)
        list_append(&scene->snapshots.all, &snapshot->in_scene);
    if (snapshot->weight.ramp.value > 0)
        start_moving(scene, mixer_fade_frames(scene->mixer, fade, scene->mixer->quick_frames), 0);
    return old;
}

void mix_snapshot_set(struct mix_snapshot *snapshot, float weight, float fade, int offset) {
    const struct mixer *mixer = snapshot->scene->mixer;
    struct ramp *ramp = &snapshot->weight.ramp;
    if (!snapshot->definition || (ramp->value == weight && !ramp->frames)) return;
    bool jumps = fade == 0 && !offset;
    uint32_t frames =
        fade > 0 ? mixer_fade_frames(mixer, fade, mixer->cut_frames) : mixer->quick_frames;
    ramp_start(ramp, weight, jumps ? 0 : frames);
    snapshot->weight.waits = offset;
    start_moving(snapshot->scene, jumps ? frames : 0, offset);
    SHOW(snapshot->shown_weight, (float)ramp->value);
}

static struct snapshot_effect combine(const struct mix_bus *bus) {
    struct snapshot_effect all = {0};
    double gain = 1;
    LIST_EACH(link, &bus->snapshots.parts) {
        const struct snapshot_part *part = CONTAINER_OF(link, struct snapshot_part, in_bus);
        float weight = (float)part->snapshot->weight.ramp.value;
        if (weight == 0) continue;
        gain = snapshot_gain_times(gain, weigh_volume(part->effect.volume, weight));
        all.pitch += weight * part->effect.pitch;
        all.lowpass = MAX(all.lowpass, weight * part->effect.lowpass);
        all.highpass = MAX(all.highpass, weight * part->effect.highpass);
    }
    all.volume = (float)MIN(gain, SNAPSHOT_MOST_GAIN);
    all.pitch = clampf(all.pitch, -MOST_OCTAVES, MOST_OCTAVES);
    return all;
}

/* `share` is how much of the way to its combination the bus goes in this slice. */
static void update_bus(struct mix_bus *bus, float share) {
    const struct mix_scene *scene = bus->scene;
    const struct mixer *mixer = scene->mixer;
    struct bus_snapshots *own = &bus->snapshots;
    struct snapshot_effect was = own->now, now = combine(bus);
    /* A silent bus need not settle, so a voice that starts with the change has its attack. */
    bool jumps = scene->snapshots.settling && !bus->sounding;
    if (share < 1 && !jumps)
        now = (struct snapshot_effect){
            lerpf(was.volume, now.volume, share), lerpf(was.pitch, now.pitch, share),
            lerpf(was.lowpass, now.lowpass, share), lerpf(was.highpass, now.highpass, share)};
    own->now = now;
    int waits = scene->snapshots.waits;
    if (now.volume != was.volume) {
        mix_bus_move_gain(bus, BUS_GAIN_SNAPSHOTS, now.volume, jumps ? 0 : mixer->frames - waits,
                          waits);
        SHOW(bus->shown.snapshot_gain, now.volume);
    }
    if (now.pitch != was.pitch) own->pitch_to = exp2f(now.pitch);
    if (jumps) own->pitch_from = own->pitch_to;
    if (now.lowpass != was.lowpass)
        own->lowpass_warp = lowpass_warp(lowpass_hertz(now.lowpass), (float)mixer->options.rate);
    if (now.highpass != was.highpass)
        highpass_set_floor(&bus->highpass, now.highpass, bus->sounding ? mixer->quick_frames : 0);
}

/* An equal-power fade curves 1 less the weight, which is the gain of a bus that it silences. */
static float advance_weight(struct bus_gain *weight, uint32_t frames) {
    struct ramp *ramp = &weight->ramp;
    if (!weight->power_length || frames >= ramp->frames) return ramp_advance(ramp, frames);
    struct ramp rest = {
        .value = 1 - ramp->value, .target = 1 - ramp->target, .frames = ramp->frames};
    ramp->value = fmax(1 - power_fade_peek(&rest, weight->power_length, frames), 0);
    ramp->frames -= frames;
    return (float)ramp->value;
}

bool mix_snapshots_advance(struct mix_scene *scene) {
    /* An ending scene has lost its snapshots, and must fade out as it sounded with them. */
    if (!scene->snapshots.moving || scene->ending) return false;
    uint32_t frames = (uint32_t)scene->mixer->frames, settling = scene->snapshots.settling;
    bool goes_on = false;
    LIST_EACH(link, &scene->snapshots.all) {
        struct mix_snapshot *snapshot = CONTAINER_OF(link, struct mix_snapshot, in_scene);
        struct bus_gain *weight = &snapshot->weight;
        SHOW(snapshot->shown_weight, advance_weight(weight, frames - weight->waits));
        weight->waits = 0;
        goes_on |= weight->ramp.frames > 0;
    }
    float share = settling > frames ? (float)frames / (float)settling : 1;
    update_bus(scene->root, share);
    LIST_EACH(link, &scene->buses) update_bus(CONTAINER_OF(link, struct mix_bus, in_scene), share);
    scene->snapshots.settling = scene->root->sounding ? settling - MIN(settling, frames) : 0;
    scene->snapshots.waits = 0;
    scene->snapshots.moving = goes_on || scene->snapshots.settling;
    return true;
}

/* Every member of the settings is a float. */
static struct reverb_settings overlay(struct reverb_settings under, struct reverb_settings over) {
    union {
        struct reverb_settings settings;
        float values[sizeof(struct reverb_settings) / sizeof(float)];
    } result = {under}, given = {over};
    for (size_t i = 0; i < COUNT_OF(given.values); i++)
        if (!isnan(given.values[i])) result.values[i] = given.values[i];
    return result.settings;
}

struct reverb_settings mix_snapshots_reverb(const struct mix_scene *scene,
                                            struct reverb_settings reverb) {
    LIST_EACH(link, &scene->snapshots.all) {
        const struct mix_snapshot *snapshot = CONTAINER_OF(link, struct mix_snapshot, in_scene);
        if (!snapshot->definition->has_reverb || snapshot->weight.ramp.value == 0) continue;
        struct reverb_settings full = overlay(reverb, snapshot->definition->reverb);
        reverb = reverb_blend(&reverb, &full, (float)snapshot->weight.ramp.value);
    }
    return reverb;
}
