#include "model/voices/voice_sends.h"

#include <stdlib.h>

#include "model/scenes/bus.h"

struct voice_sends {
    size_t count;
    struct wire_send items[VOICE_MAX_SENDS];
    const struct bus *buses[VOICE_MAX_SENDS]; /* to tell each from a later bus of its name */
};

static struct bus *bus_of(const struct scene *scene, const struct wire_send *send) {
    return send->has.bus ? bus_find(scene, send->bus, NULL) : NULL;
}

bool voice_sends_check(const struct scene *scene, const struct wire_voice_properties *given,
                       struct fault *fault) {
    for (size_t i = 0; i < given->sends.count; i++) {
        const struct wire_send *send = &given->sends.items[i];
        if (send->has.bus && !bus_find(scene, send->bus, fault))
            return fault_prefix(fault, "sends"), false;
    }
    return true;
}

bool voice_sends_tell(struct voice *layer, const struct wire_voice_properties *given, float fade,
                      struct beat_timing timing) {
    if (!layer->sends && !given->sends.count && timing.at == AT_ONCE && timing.quantum == 0)
        return true;
    if (!layer->sends) layer->sends = calloc(1, sizeof *layer->sends);
    struct send_settings sends[VOICE_MAX_SENDS];
    for (size_t i = 0; i < given->sends.count; i++) {
        const struct wire_send *send = &given->sends.items[i];
        const struct bus *bus = bus_of(layer->object.scene, send);
        sends[i] = (struct send_settings){.bus = bus ? bus->mix : NULL,
                                          .gain = send->gain,
                                          .bass_gain = send->bass_gain,
                                          .treble_gain = send->treble_gain,
                                          .falloff = send->falloff,
                                          .reverb = send->reverb};
    }
    return layer->sends &&
           command_set_sends(layer->mix, sends, (int)given->sends.count, fade, timing);
}

void voice_sends_keep(struct voice *layer, const struct wire_voice_properties *given) {
    struct voice_sends *sends = layer->sends;
    if (!sends) return;
    sends->count = given->sends.count;
    for (size_t i = 0; i < sends->count; i++) {
        sends->items[i] = given->sends.items[i];
        sends->buses[i] = bus_of(layer->object.scene, &sends->items[i]);
    }
}

void voice_sends_report(const struct voice *layer, struct wire_voice_properties *report) {
    struct voice_sends *sends = layer->sends;
    if (!sends) return;
    size_t left = 0;
    for (size_t i = 0; i < sends->count; i++) {
        const struct bus *bus = bus_of(layer->object.scene, &sends->items[i]);
        if (sends->items[i].has.bus && (!bus || bus != sends->buses[i])) continue;
        sends->items[left] = sends->items[i];
        sends->buses[left++] = bus;
    }
    report->sends.items = sends->items;
    report->sends.count = sends->count = left;
}
