/* One slice of the tree of buses. */
#include <string.h>

#include "dsp/power_fade.h"
#include "dsp/speakers.h"
#include "mix/buses/bus.h"
#include "mix/buses/ducking.h"
#include "mix/buses/sidechains.h"

float mix_bus_own_gain(const struct mix_bus *bus) {
    int frames = bus->scene->mixer->frames;
    double product = 1;
    for (int i = 0; i < BUS_GAINS; i++)
        product *= power_fade_peek(&bus->gains[i].ramp, bus->gains[i].power_length,
                                   MAX(frames - bus->gains[i].waits, 0));
    return (float)product;
}

/* Moves a rate through the slice, and returns its mean. With that, playheads and
 * clocks end the slice exactly where they should. */
static float advance_rate(struct bus_rate *rate, int frames) {
    struct ramp *ramp = &rate->ramp;
    int waits = rate->waits, fading = (int)MIN(ramp->frames, (uint32_t)(frames - waits));
    if (!waits && !fading) return ramp->target;
    rate->waits = 0;
    double from = ramp->value, to = ramp_advance(ramp, fading);
    double sum = (double)rate->before * waits + (from + to) / 2 * fading;
    return (float)((sum + to * (frames - waits - fading)) / frames);
}

static void pass_down_time(struct mix_bus *bus) {
    struct mix_scene *scene = bus->scene;
    const struct mixer *mixer = scene->mixer;
    const struct mix_bus *parent = bus->parent;
    float speed = advance_rate(&bus->own_speed, mixer->frames) * (parent ? parent->speed : 1);
    scene->speed_changed |= speed != bus->speed;
    bus->speed = speed;
    float pitch = advance_rate(&bus->own_pitch, mixer->frames) * (parent ? parent->pitch : 1);
    pitch *= (bus->snapshots.pitch_from + bus->snapshots.pitch_to) / 2;
    bus->snapshots.pitch_from = bus->snapshots.pitch_to;
    bus->pitch = clampf(pitch, BUS_LEAST_PITCH, BUS_MOST_PITCH);
    bus->clock = parent ? parent->clock : NULL;
    if (!bus->own_clock || !bus->own_clock->run) return;
    bus->clock = bus->own_clock;
    /* A pause reaches the clock on the same frame as the voices. */
    uint64_t gate = scene->regate_at - mixer->time;
    float pace = bus->pitch * clampf(speed, LEAST_SPEED, MOST_SPEED);
    beat_clock_advance(bus->own_clock, mixer, pace, bus->suspended,
                       gate < (uint64_t)mixer->frames ? (int)gate : 0);
}

static bool shapes_sound(const struct mix_bus *bus) {
    return bus->inserts || insert_rack_is_used(&bus->rack) || filter_is_needed(&bus->filter) ||
           highpass_is_needed(&bus->highpass) || mix_bus_is_panned(bus);
}

void mix_bus_pass_down(struct mix_bus *bus) {
    const struct mix_bus *parent = bus->parent;
    ducking_steer_bus(bus);
    bus->max_gain = ramp_ceiling(&bus->gains[BUS_GAIN_VOLUME].ramp) *
                    ramp_ceiling(&bus->gains[BUS_GAIN_MUTE].ramp) *
                    ramp_ceiling(&bus->gains[BUS_GAIN_SNAPSHOTS].ramp);
    bus->filter.goal = MIN(bus->filter.goal, bus->snapshots.lowpass_warp);
    bus->gain = 1;
    for (int i = 0; i < BUS_GAINS; i++) bus->gain *= (float)bus->gains[i].ramp.value;
    if (bus->rack.waiting) {
        struct mixer *mixer = bus->scene->mixer;
        insert_rack_take_ready(&bus->rack, bus->sounding ? mixer->quick_frames : 0,
                               &mixer->mailbox);
    }
    bus->return_bus = bus;
    bus->gain_to_return = 1;
    bus->suspended = bus->paused;
    bus->soloed = bus->solo;
    if (parent) {
        bus->max_gain *= parent->max_gain;
        bus->gain *= parent->gain;
        bus->suspended |= parent->suspended;
        bus->soloed |= parent->soloed;
        if (!shapes_sound(bus)) {
            bus->return_bus = parent->return_bus;
            bus->gain_to_return = parent->gain_to_return * mix_bus_own_gain(bus);
        }
    }
    pass_down_time(bus);
    LIST_EACH(link, &bus->children) mix_bus_pass_down(CONTAINER_OF(link, struct mix_bus, sibling));
}

void mix_bus_show(struct mix_bus *bus) {
    const struct bus_gain *gains = bus->gains;
    SHOW(bus->shown.gain,
         (float)(gains[BUS_GAIN_VOLUME].ramp.value * gains[BUS_GAIN_MUTE].ramp.value));
    SHOW(bus->shown.duck, (float)gains[BUS_GAIN_DUCK].ramp.value);
}

static void run_effects(struct mix_bus *bus, struct mixer *mixer) {
    struct effect_slice slice = {.channels = bus->outputs,
                                 /* Nothing lies above the scene to take its send. */
                                 .rows = mixer->channels + (bus->parent != NULL),
                                 .quick_frames = bus->sounding ? mixer->quick_frames : 0,
                                 .blend = mixer->blend,
                                 .send = bus->rows[mixer->channels],
                                 .scratch = mixer->scratch.mono,
                                 .frames = mixer->frames,
                                 .silent = !bus->touched,
                                 .paused = bus->suspended,
                                 .pause_frames = mixer->cut_frames};
    bus->touched = mix_bus_run_effects(bus, slice);
    SHOW(bus->shown.effects_db, bus->bypass.shed ? 0 : insert_rack_gain_db(&bus->rack));
}

static void run_filter(struct mix_bus *bus, const struct mixer *mixer) {
    struct filter *filter = &bus->filter;
    if (bus->touched) {
        bus->quiet_frames = 0;
    } else if (bus->quiet_frames < filter_tail_frames(filter, bus->filter_rows)) {
        bus->quiet_frames += mixer->frames;
        bus->touched = true;
    } else {
        filter->running = false;
        return;
    }
    int rows = mixer->channels + 1;
    if (!filter_prepare(filter, bus->filter_rows, bus->outputs, rows, !bus->sounding,
                        mixer->filter_sweep))
        return;
    struct lowpass *filters[LAYOUT_MAX_CHANNELS + 1];
    for (int i = 0; i < rows; i++) filters[i] = &bus->filter_rows[i];
    mixer->lowpass->run(filters, bus->outputs, rows, mixer->frames);
}

static void run_highpass(struct mix_bus *bus, const struct mixer *mixer) {
    struct highpass *highpass = &bus->highpass;
    if (!bus->highpass_waits) highpass_advance(highpass, mixer);
    bus->highpass_waits = false;
    bus->highpass_quiet_frames = bus->touched ? 0 : bus->highpass_quiet_frames + mixer->frames;
    if (!bus->touched &&
        bus->highpass_quiet_frames > highpass_tail_frames(highpass, bus->highpass_rows)) {
        highpass->applied = 0;
        bus->highpass_quiet_frames = 0;
        return;
    }
    bus->touched = true;
    int rows = mixer->channels + 1;
    if (!highpass_prepare(highpass, mixer, bus->highpass_rows, bus->outputs, rows, !bus->sounding))
        return;
    struct lowpass *filters[LAYOUT_MAX_CHANNELS + 1];
    for (int i = 0; i < rows; i++) filters[i] = &bus->highpass_rows[i];
    mixer->lowpass->run_highpass(filters, bus->outputs, rows, mixer->frames);
}

/* Applies those gains that are moving, and returns the product of the others. */
static float apply_ramps(struct mix_bus *bus, struct mixer *mixer) {
    float constant = 1, *envelope = NULL;
    for (int i = 0; i < BUS_GAINS; i++) {
        struct bus_gain *gain = &bus->gains[i];
        if (!gain->ramp.frames) {
            constant *= gain->ramp.target;
        } else if (!bus->touched) {
            power_fade_advance(&gain->ramp, gain->power_length, mixer->frames - gain->waits);
        } else {
            if (!envelope) envelope_fill(envelope = mixer->scratch.mono, mixer->frames);
            struct ramp before = ramp_at((float)gain->ramp.value);
            ramp_apply(&before, mixer->blend, envelope, gain->waits);
            power_fade_apply(&gain->ramp, gain->power_length, mixer->blend, envelope + gain->waits,
                             mixer->frames - gain->waits);
        }
        gain->waits = 0;
    }
    for (int row = 0; envelope && row <= mixer->channels; row++)
        envelope_apply(envelope, bus->rows[row], mixer->frames);
    return constant;
}

/* The profile's `mono` takes the pan away, so that no side is lost. */
static void apply_pan(struct mix_bus *bus, struct mixer *mixer) {
    const struct mix_scene *scene = bus->scene;
    struct bus_gain *pan = &bus->pan;
    float *pans = mixer->scratch.mono, centring = scene->centring_from;
    float centring_step = ((float)scene->centring.value - centring) * mixer->slice_step;
    for (int i = 0; i < mixer->frames; i++)
        pans[i] =
            ramp_advance(&pan->ramp, i >= pan->waits) * (1 - centring - centring_step * (float)i);
    for (int row = 0; bus->touched && row < mixer->channels; row++) {
        float x = speakers_direction(mixer->options.layout, row).x,
              side = (float)((x > 0) - (x < 0));
        for (int i = 0; i < mixer->frames; i++) bus->rows[row][i] *= MIN(1, 1 + side * pans[i]);
    }
    pan->waits = 0;
}

static void measure(struct mix_bus *bus, const struct mixer *mixer, float gain) {
    float peak = 0;
    for (int i = 0; bus->touched && i < mixer->channels; i++)
        peak = fmaxf(peak, mixer->blend->peak(bus->rows[i], mixer->frames) * gain);
    ducking_measure_bus(bus, peak);
    SHOW(bus->shown.peak, peak);
    mix_bus_show(bus);
}

void mix_bus_clear(struct mix_bus *bus) {
    const struct mixer *mixer = bus->scene->mixer;
    for (int row = 0; row <= mixer->channels; row++)
        memset(bus->rows[row], 0, mixer->frames * sizeof(float));
    bus->touched = false;
}

/* A bus that is a side chain may have been mixed before its turn. */
static void mix_into_parent(struct mix_bus *bus) {
    const struct mixer *mixer = bus->scene->mixer;
    if (bus->mixed_until == mixer->time + mixer->frames) return;
    bus->mixed_until = mixer->time + mixer->frames;
    if (mix_bus_mix(bus)) mix_bus_clear(bus);
}

bool mix_bus_mix(struct mix_bus *bus) {
    struct mixer *mixer = bus->scene->mixer;
    LIST_EACH(link, &bus->children) mix_into_parent(CONTAINER_OF(link, struct mix_bus, sibling));
    if (bus->is_diffusing) {
        bus->is_diffusing = diffuser_run(bus->diffuser, bus->outputs, mixer->frames);
        bus->touched = true;
    }
    if (bus->rack.newest) sidechains_mix_first(bus, mix_into_parent);
    if (mix_bus_has_effects(bus)) run_effects(bus, mixer);
    if (highpass_is_needed(&bus->highpass)) run_highpass(bus, mixer);
    if (filter_is_needed(&bus->filter)) run_filter(bus, mixer);
    cutoff_glide_advance(&bus->filter_glide, &bus->filter, mixer->frames,
                         (float)mixer->options.rate);
    bus->filter.goal = bus->filter.asked;
    if (mix_bus_is_panned(bus) && (bus->touched || bus->pan.ramp.frames)) apply_pan(bus, mixer);
    float gain = apply_ramps(bus, mixer);
    measure(bus, mixer, gain);
    if (bus->sidechain.wanted) sidechain_measure(bus, gain);
    bus->sounding = bus->touched;
    if (!bus->touched) return false;

    for (int row = 0; row <= mixer->channels; row++) {
        struct blend_target target = {(bus->parent ? bus->parent : bus)->rows[row], gain, 0};
        if (bus->parent)
            mixer->blend->add(bus->rows[row], mixer->frames, &target, 1);
        else
            mixer->blend->scale(bus->rows[row], mixer->frames, &target);
    }
    if (bus->parent) bus->parent->touched = true;
    return true;
}
