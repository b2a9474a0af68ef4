#include "model/scenes/reverb_choice.h"

#include "base/numbers.h"

void reverb_choice_supersede(struct wire_reverb *stored, const struct wire_reverb *change) {
    if (change->has.preset) {
        struct wire_reverb fresh = wire_reverb_defaults;
        fresh.wet = stored->wet;
        fresh.has.wet = stored->has.wet;
        *stored = fresh;
    }
    if (change->named.room_size) stored->has.decay = false;
    if (change->named.damping) stored->has.treble_decay = false;
}

struct reverb_settings reverb_choice_settings(const struct wire_reverb *choice) {
    const struct reverb_settings *preset =
        choice->has.preset ? reverb_preset(wire_reverb_preset_names[choice->preset]) : NULL;
    struct reverb_settings settings = preset ? *preset : (struct reverb_settings){0};
    if (!preset || choice->has.room_size)
        settings.decay = reverb_decay_from_room_size(choice->room_size);
    if (choice->has.decay) settings.decay = choice->decay;
    if (!preset || choice->has.damping) settings.damping = choice->damping;
    if (!preset || choice->has.width) settings.width = choice->width;
    if (!preset || choice->has.wet) settings.wet = choice->wet;
    if (!preset || choice->has.pre_delay) settings.pre_delay = choice->pre_delay;
#define FROM_WIRE(name, usual) .name = choice->name,
    settings.detail = (struct reverb_detail){REVERB_DETAILS(FROM_WIRE)};
    if (!choice->has.treble_decay) settings.detail.treble_decay = 0;
    return settings;
}

struct wire_reverb reverb_choice_from_settings(const struct reverb_settings *settings) {
#define TO_WIRE(name, usual) .name = settings->detail.name,
    return (struct wire_reverb){
        .room_size = clampf(reverb_room_size_from_decay(settings->decay), 0, 1),
        .decay = settings->decay,
        .damping = settings->damping,
        .width = settings->width,
        .wet = settings->wet,
        .pre_delay = settings->pre_delay,
        .has = {.decay = true, .treble_decay = settings->detail.treble_decay > 0},
        REVERB_DETAILS(TO_WIRE)};
}

struct wire_reverb reverb_choice_report(const struct wire_reverb *choice) {
    struct reverb_settings settings = reverb_choice_settings(choice);
    struct wire_reverb report = reverb_choice_from_settings(&settings);
    report.preset = choice->preset;
    report.has.preset = choice->has.preset;
    /* Report room_size as it was given, not rounded by conversion to a decay and back. */
    if (!choice->has.decay && (choice->has.room_size || !choice->has.preset))
        report.room_size = choice->room_size;
    return report;
}
