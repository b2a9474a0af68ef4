#include "protocol/cue_check.h"

#include <stdarg.h>
#include <stdio.h>

void findings_add(struct findings *findings, const char *format, ...) {
    struct fault fault = {.code = FAULT_INVALID};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault.message, sizeof fault.message, format, arguments);
    va_end(arguments);
    findings->count++;
    findings->report(findings->context, &fault);
}

void findings_keep_first(void *context, const struct fault *fault) {
    struct fault *first = context;
    if (!first->code) *first = *fault;
}

size_t cue_sound_count(const struct wire_cue *cue) {
    size_t count = 0;
    for (size_t number = 0; number <= cue->layers.count; number++)
        count += cue_layer(cue, number)->sounds.count;
    return count;
}

void cue_layer_where(char *text, size_t size, const char *where, size_t number) {
    if (number)
        snprintf(text, size, "%.80slayers[%d].", where, (int)number - 1);
    else
        snprintf(text, size, "%s", where);
}

static void check_curve(const struct wire_curve *curve, const char *where, size_t number,
                        struct findings *findings) {
    const char *target = wire_curve_target_names[curve->target];
    const struct wire_type *range =
        wire_find_field(&wire_voice_properties_type, wire_bytes_of(target))->type;
    if (curve->has.points && !curve->points.count)
        findings_add(findings, "%scurves[%zu].points is empty", where, number);
    for (size_t index = 0; curve->has.target && index < curve->points.count; index++) {
        const float *point = curve->points.items[index];
        if (index && point[0] <= curve->points.items[index - 1][0])
            findings_add(findings, "%scurves[%zu].points[%zu] must lie after the one before", where,
                         number, index);
        if (point[1] < (float)range->low || point[1] > (float)range->high)
            findings_add(findings, "%scurves[%zu].points[%zu] must have a %s of %g to %g, got %g",
                         where, number, index, target, range->low, range->high, point[1]);
    }
}

static void check_sounds(const struct wire_cue_layer *layer, const char *where, bool in_bank,
                         struct findings *findings) {
    for (size_t index = 0; index < layer->sounds.count; index++) {
        const struct wire_cue_sound *sound = &layer->sounds.items[index];
        if (in_bank ? sound->has.handle : sound->has.path)
            findings_add(findings, "%ssounds[%zu] must be %s", where, index,
                         in_bank ? "a path" : "a handle; paths are for banks");
    }
    if (layer->stream && !in_bank)
        findings_add(findings, "%sstream is for banks; give it to sound.load", where);
    if (layer->ambisonic && !in_bank)
        findings_add(findings, "%sambisonic is for banks; give it to sound.load", where);
    if (layer->properties.has.emitter && in_bank)
        findings_add(findings, "%semitter cannot be in a bank; give it to cue.play", where);
}

static void check_order(const char *where, const char *key, const float range[2],
                        struct findings *findings) {
    if (range[0] > range[1])
        findings_add(findings, "%s%s must be [low, high], got [%g, %g]", where, key, range[0],
                     range[1]);
}

/* A layer's own keys, over those that it inherits. */
static void check_pairs(const struct wire_voice_properties *base,
                        const struct wire_voice_properties *own, const char *where,
                        struct findings *findings) {
    struct wire_voice_properties all = *base;
    wire_merge(&wire_voice_properties_type, &all, own);
    bool fades = all.distance_limits == WIRE_DISTANCE_LIMITS_FADE &&
                 (own->has.min_distance || own->has.max_distance || own->has.distance_limits);
    if (fades && all.min_distance == 0)
        findings_add(findings, "%smin_distance must be above 0 while distance_limits is \"fade\"",
                     where);
    else if (fades && all.min_distance >= all.max_distance)
        findings_add(findings, "%smin_distance (%g) must be below max_distance (%g)", where,
                     all.min_distance, all.max_distance);
    if ((own->has.loop_start || own->has.loop_end) && all.has.loop_end &&
        all.loop_start >= all.loop_end)
        findings_add(findings, "%sloop_start (%g) must be before loop_end (%g)", where,
                     all.loop_start, all.loop_end);
}

/* The layers of a cue are one voice, with one place in a queue. */
static void check_whole_voice_keys(const struct wire_voice_start *start, const char *where,
                                   struct findings *findings) {
    const char *key = start->has.queue         ? "queue"
                      : start->interrupt       ? "interrupt"
                      : start->progress_events ? "progress_events"
                                               : NULL;
    if (key) findings_add(findings, "%s%s is for the whole cue, not for a layer", where, key);
}

void cue_check(const struct wire_cue *cue, const char *where, bool in_bank,
               struct findings *findings) {
    for (size_t number = 0; number <= cue->layers.count; number++) {
        const struct wire_cue_layer *layer = cue_layer(cue, number);
        char here[128];
        cue_layer_where(here, sizeof here, where, number);
        if (!layer->sounds.count && (number || !cue->layers.count))
            findings_add(findings, "%ssounds must hold at least one sound", here);
        check_sounds(layer, here, in_bank, findings);
        if (number) check_whole_voice_keys(&layer->start, here, findings);
        check_order(here, "volume", layer->volume, findings);
        check_order(here, "pitch", layer->pitch, findings);
        check_pairs(&cue->base.properties, &layer->properties, here, findings);
        for (size_t index = 0; index < layer->curves.count; index++)
            check_curve(&layer->curves.items[index], here, index, findings);
    }
}

void contact_rule_check(const struct wire_contact_rule *rule, const char *where,
                        struct findings *findings) {
    if (rule->has.materials && rule->materials.count != 2)
        findings_add(findings, "%smaterials must be two names", where);
    if (rule->has.full_impulse && rule->has.min_impulse && rule->full_impulse <= rule->min_impulse)
        findings_add(findings, "%sfull_impulse must be above min_impulse", where);
    if (rule->has.full_speed && rule->has.min_speed && rule->full_speed <= rule->min_speed)
        findings_add(findings, "%sfull_speed must be above min_speed", where);
}
