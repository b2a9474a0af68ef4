#include "mix/render/meters.h"

#include "mix/core/scene_state.h"

#define COST_SECONDS 0.25f /* the time constant of the mean, as for the mixer's load */

void meters_show_slice(struct mixer *mixer) {
    float peak = SHOWN(mixer->shown.peak) * mixer->peak_fall;
    for (int i = 0; i < mixer->channels; i++)
        peak = fmaxf(peak, mixer->blend->peak(mixer->sum[i], mixer->frames));
    SHOW(mixer->shown.peak, peak);
}

static float close_count(struct tick_count *count) {
    *count = (struct tick_count){.last = (float)count->running};
    return count->last;
}

void meters_show_block(struct mixer *mixer) {
    float seconds = (float)mixer->options.block / (float)mixer->options.rate;
    float share = seconds / (seconds + COST_SECONDS);
    int audible = 0, shed = 0;
    LIST_EACH(link, &mixer->scenes) {
        struct mix_scene *scene = CONTAINER_OF(link, struct mix_scene, link);
        const struct shed_quota *quota = &scene->quota;
        float ticks = 0;
        for (int part = 0; part < COST_PARTS; part++)
            ticks += close_count(&scene->cost.parts[part]);
        SHOW(scene->cost.mean_ticks, lerpf(SHOWN(scene->cost.mean_ticks), ticks, share));
        int heard = quota->suspended ? 0 : scene->audible;
        int unheard = quota->shed + scene->audible - heard;
        SHOW(scene->shown.audible, heard);
        SHOW(scene->shown.shed, unheard);
        SHOW(scene->shown.shed_buses, quota->shed_buses);
        SHOW(scene->shown.suspended, quota->suspended);
        audible += heard, shed += unheard;
    }
    SHOW(mixer->shown.audible, audible);
    SHOW(mixer->shown.shed, shed);
    struct cost_meter *meter = &mixer->meter;
    cost_lap(meter);
    SHOW(meter->mean_ticks, lerpf(SHOWN(meter->mean_ticks), close_count(&meter->total), share));
}
