#include "mix/effects/chain.h"

#include "base/numbers.h"
#include "mix/effects/table.h"
#include "mix/readback.h"

#define ENTRY(name, bit) {&name##_effect, bit, offsetof(struct bus_properties, name)},
static const struct {
    const struct effect_class *class;
    property_mask bit;
    size_t settings_offset;
} table[] = {EFFECTS(ENTRY)};

enum { TABLE_LENGTH = COUNT_OF(table) };
_Static_assert((int)TABLE_LENGTH <= (int)EFFECT_CHAIN_SLOTS, "each effect needs a slot");

static const void *settings_of(const struct bus_properties *properties, int slot) {
    return (const char *)properties + table[slot].settings_offset;
}

property_mask effects_turned_on(const struct bus_properties *properties) {
    property_mask on = 0;
    for (int slot = 0; slot < TABLE_LENGTH; slot++)
        if (table[slot].class->is_on(settings_of(properties, slot))) on |= table[slot].bit;
    return on;
}

static void put(struct effect_chain *chain, int slot, struct effect *effect) {
    chain->slots[slot] = effect;
    chain->length = MAX(chain->length, slot + 1);
}

bool effect_chain_provide(struct effect_chain *chain, const struct mixer_options *options,
                          const struct bus_properties *properties, property_mask wanted) {
    for (int slot = 0; slot < TABLE_LENGTH; slot++) {
        if (chain->slots[slot] || !(wanted & table[slot].bit)) continue;
        struct effect *effect = table[slot].class->create(options, settings_of(properties, slot));
        if (!effect) return false;
        effect->class = table[slot].class;
        put(chain, slot, effect);
    }
    return true;
}

void effect_chain_destroy(struct effect_chain *chain) {
    for (int slot = 0; slot < chain->length; slot++)
        if (chain->slots[slot]) chain->slots[slot]->class->destroy(chain->slots[slot]);
}

void effect_chain_install(struct effect_chain *chain, const struct effect_chain *provided,
                          bool sounding) {
    for (int slot = 0; slot < provided->length; slot++) {
        struct effect *effect = provided->slots[slot];
        if (!effect || chain->slots[slot]) continue;
        if (sounding && effect->class->join) effect->class->join(effect);
        put(chain, slot, effect);
    }
}

void effect_chain_set(struct effect_chain *chain, const struct bus_properties *properties,
                      property_mask changed, struct effect_glide glide) {
    for (int slot = 0; slot < TABLE_LENGTH; slot++) {
        struct effect *effect = chain->slots[slot];
        if (effect && changed & table[slot].bit)
            effect->class->set(effect, settings_of(properties, slot), glide);
    }
}

void effect_chain_drop_held(struct effect_chain *chain) {
    for (int slot = 0; slot < chain->length; slot++) {
        struct effect *effect = chain->slots[slot];
        if (effect && effect->class->drop_held) effect->class->drop_held(effect);
    }
}

bool effect_chain_process(struct effect_chain *chain, struct effect_slice slice) {
    for (int slot = 0; slot < chain->length; slot++) {
        struct effect *effect = chain->slots[slot];
        if (!effect || (slice.silent && !effect->class->is_ringing(effect))) continue;
        if (effect->class->process(effect, &slice)) slice.silent = false;
    }
    return !slice.silent;
}
