#include "protocol/bank.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform/files.h"
#include "protocol/cue_check.h"
#include "protocol/duck_by.h"
#include "protocol/effect_check.h"
#include "protocol/json.h"

enum { WHERE_SIZE = sizeof((struct bank_sound *)0)->where };

const struct wire_bus_properties *bank_find_bus(const struct wire_bank *bank, const char *name) {
    for (size_t index = 0; index < bank->buses.count; index++)
        if (bank->buses.items[index].has && !strcmp(bank->buses.items[index].key, name))
            return &bank->buses.items[index].value;
    return NULL;
}

static bool has_cue(const struct wire_bank *bank, const char *name) {
    for (size_t index = 0; index < bank->cues.count; index++)
        if (bank->cues.items[index].has && !strcmp(bank->cues.items[index].key, name)) return true;
    return false;
}

static void check_ancestry(const struct wire_bank *bank, const char *name,
                           struct findings *findings) {
    const struct wire_bus_properties *bus = bank_find_bus(bank, name);
    for (size_t steps = 0; bus && bus->has.parent && steps < bank->buses.count; steps++) {
        if (!strcmp(bus->parent, name)) {
            findings_add(findings, "buses.%s.parent makes it its own ancestor", name);
            return;
        }
        bus = bank_find_bus(bank, bus->parent);
    }
}

/* Returns how many sounds they have. */
static size_t check_effects(const char *name, const struct wire_bus_properties *bus,
                            struct findings *findings) {
    char where[WHERE_SIZE];
    size_t sounds = 0;
    snprintf(where, sizeof where, "buses.%s.", name);
    effects_check(bus->effects.items, bus->effects.count, name, where, findings);
    for (size_t index = 0; index < bus->effects.count; index++) {
        const struct wire_cue_sound *sound = &bus->effects.items[index].sound;
        if (sound->has.handle)
            findings_add(findings, "%seffects[%zu].sound must be a path", where, index);
        sounds += sound->has.path;
    }
    return sounds;
}

static void check_parts(const struct wire_bank *bank, struct findings *findings) {
    char where[WHERE_SIZE];
    size_t sounds = 0;
    for (size_t index = 0; index < bank->buses.count; index++) {
        const char *name = bank->buses.items[index].key;
        if (!*name) findings_add(findings, "buses has one with an empty name");
        check_ancestry(bank, name, findings);
        sounds += check_effects(name, &bank->buses.items[index].value, findings);
    }
    for (size_t index = 0; index < bank->cues.count; index++) {
        if (!bank->cues.items[index].has) continue;
        if (!*bank->cues.items[index].key)
            findings_add(findings, "cues has one with an empty name");
        snprintf(where, sizeof where, "cues.%s.", bank->cues.items[index].key);
        cue_check(&bank->cues.items[index].value, where, true, findings);
        sounds += cue_sound_count(&bank->cues.items[index].value);
    }
    for (size_t index = 0; index < bank->snapshots.count; index++)
        if (!*bank->snapshots.items[index].key)
            findings_add(findings, "snapshots has one with an empty name");
    if (sounds > BANK_MOST_SOUNDS)
        findings_add(findings, "cues and effects hold %zu sounds, and a bank at most %d", sounds,
                     BANK_MOST_SOUNDS);
    for (size_t index = 0; index < bank->contacts.count; index++) {
        snprintf(where, sizeof where, "contacts[%zu].", index);
        contact_rule_check(&bank->contacts.items[index], where, findings);
    }
}

bool bank_parse(const void *text, size_t size, struct wire_arena *arena, struct wire_bank *bank,
                wire_report *report, void *context) {
    struct fault fault;
    *bank = wire_bank_defaults;
    const struct wire_value *value = wire_json_parse(arena, text, size, &fault);
    if (!value) {
        report(context, &fault);
        return false;
    }
    struct findings findings = {report, context, 0};
    /* First, because a newer format's keys would only look like mistakes. */
    double version = wire_number(wire_member(value, "version"));
    if (version > BANK_VERSION) {
        findings_add(&findings, "version is %g, which is newer than this Pinna reads (%d)", version,
                     BANK_VERSION);
        return false;
    }
    bool decoded = wire_decode_all(&wire_bank_type, value, bank, arena, report, context);
    check_parts(bank, &findings);
    return decoded && !findings.count;
}

static char *read_whole(int descriptor, size_t *size, struct fault *fault) {
    struct os_file_status status;
    if (os_file_status(descriptor, &status) && status.size > BANK_LARGEST) {
        fault_format(fault, FAULT_LIMIT, "a bank is at most %d MiB", BANK_LARGEST >> 20);
        return NULL;
    }
    char *text = malloc(BANK_LARGEST); /* only what is read into it takes memory */
    if (text) *size = os_read_at(descriptor, 0, text, BANK_LARGEST);
    if (text && (*size == BANK_LARGEST || !errno)) return text;
    fault_from_errno(fault, errno, "cannot read it");
    free(text);
    return NULL;
}

bool bank_read(int descriptor, struct wire_arena *arena, struct wire_bank *bank,
               wire_report *report, void *context) {
    struct fault fault;
    size_t size;
    char *text = read_whole(descriptor, &size, &fault);
    os_file_close(descriptor);
    if (!text) {
        *bank = wire_bank_defaults;
        report(context, &fault);
        return false;
    }
    bool parsed = bank_parse(text, size, arena, bank, report, context);
    free(text);
    return parsed;
}

struct name_check {
    const struct wire_bank *bank;
    const struct bank_outside *outside;
    struct findings findings;
};

static void require_bus(struct name_check *check, const char *where, const char *key,
                        const char *name) {
    if (*name && !bank_find_bus(check->bank, name) &&
        !check->outside->has_bus(check->outside->context, name))
        findings_add(&check->findings, "%s%s names \"%s\", which is no bus", where, key, name);
}

static void require_cue(struct name_check *check, size_t rule, const char *key, const char *name) {
    if (*name && !has_cue(check->bank, name) &&
        !check->outside->has_cue(check->outside->context, name))
        findings_add(&check->findings, "contacts[%zu].%s names \"%s\", which is no cue", rule, key,
                     name);
}

static const struct wire_cue_layer *locate_layer(const struct wire_bank *bank, size_t cue,
                                                 size_t layer, char where[WHERE_SIZE]) {
    char prefix[WHERE_SIZE];
    snprintf(prefix, sizeof prefix, "cues.%s.", bank->cues.items[cue].key);
    cue_layer_where(where, WHERE_SIZE, prefix, layer);
    return cue_layer(&bank->cues.items[cue].value, layer);
}

bool bank_check_names(const struct wire_bank *bank, const struct bank_outside *outside,
                      wire_report *report, void *context) {
    struct name_check check = {bank, outside, {report, context, 0}};
    char where[WHERE_SIZE];
    for (size_t index = 0; index < bank->buses.count; index++) {
        const struct wire_bus_properties *bus = &bank->buses.items[index].value;
        snprintf(where, sizeof where, "buses.%s.", bank->buses.items[index].key);
        require_bus(&check, where, "parent", bus->parent);
        for (size_t source = 0; source < duck_by_count(&bus->duck); source++)
            require_bus(&check, where, "duck.by", duck_by_name(&bus->duck, source));
        for (size_t effect = 0; effect < bus->effects.count; effect++) {
            char key[WIRE_KEY_SIZE];
            snprintf(key, sizeof key, "effects[%zu].sidechain", effect);
            require_bus(&check, where, key, bus->effects.items[effect].sidechain);
        }
    }
    for (size_t cue = 0; cue < bank->cues.count; cue++) {
        for (size_t layer = 0; layer <= bank->cues.items[cue].value.layers.count; layer++) {
            const struct wire_voice_properties *own =
                &locate_layer(bank, cue, layer, where)->properties;
            require_bus(&check, where, "bus", own->bus);
            for (size_t send = 0; send < own->sends.count; send++) {
                char key[WIRE_KEY_SIZE];
                snprintf(key, sizeof key, "sends[%zu].bus", send);
                require_bus(&check, where, key, own->sends.items[send].bus);
            }
        }
    }
    for (size_t index = 0; index < bank->snapshots.count; index++) {
        const struct wire_snapshot *snapshot = &bank->snapshots.items[index].value;
        snprintf(where, sizeof where, "snapshots.%s.", bank->snapshots.items[index].key);
        for (size_t bus = 0; bus < snapshot->buses.count; bus++) {
            const char *name = snapshot->buses.items[bus].key;
            if (!*name) findings_add(&check.findings, "%sbuses has one with an empty name", where);
            if (snapshot->buses.items[bus].has) require_bus(&check, where, "buses", name);
        }
    }
    for (size_t index = 0; index < bank->contacts.count; index++) {
        require_cue(&check, index, "impact", bank->contacts.items[index].impact);
        require_cue(&check, index, "slide", bank->contacts.items[index].slide);
    }
    return !check.findings.count;
}

static void resolve(const char *bank_path, const char *written, struct bank_sound *sound) {
    bool is_absolute = os_path_is_absolute(written) || *written == '\\';
    int folder = is_absolute ? 0 : (int)(os_path_name(bank_path) - bank_path);
    snprintf(sound->path, sizeof sound->path, "%.*s%s", folder, bank_path, written);
    for (char *letter = sound->path + folder; (letter = strchr(letter, '\\'));) *letter = '/';
}

void bank_each_sound(const struct wire_bank *bank, const char *path,
                     void (*visit)(void *context, const struct bank_sound *sound), void *context) {
    struct bank_sound sound;
    sound.effect = NULL;
    char where[WHERE_SIZE];
    for (size_t cue = 0; cue < bank->cues.count; cue++) {
        const struct wire_cue *whole = &bank->cues.items[cue].value;
        for (size_t number = 0; number <= whole->layers.count; number++) {
            const struct wire_cue_layer *layer = locate_layer(bank, cue, number, where);
            sound.stream = layer->has.stream ? layer->stream : whole->base.stream;
            sound.ambisonic = layer->has.ambisonic ? layer->ambisonic : whole->base.ambisonic;
            for (size_t index = 0; index < layer->sounds.count; index++) {
                if (!layer->sounds.items[index].has.path) continue;
                snprintf(sound.where, sizeof sound.where, "%.96ssounds[%d]", where, (int)index);
                resolve(path, layer->sounds.items[index].path, &sound);
                visit(context, &sound);
            }
        }
    }
    sound.stream = false;
    sound.ambisonic = WIRE_AMBISONIC_AUTO;
    for (size_t bus = 0; bus < bank->buses.count; bus++) {
        const struct wire_bus_properties *settings = &bank->buses.items[bus].value;
        for (size_t index = 0; index < settings->effects.count; index++) {
            sound.effect = &settings->effects.items[index];
            if (!sound.effect->sound.has.path) continue;
            snprintf(sound.where, sizeof sound.where, "buses.%s.effects[%d].sound",
                     bank->buses.items[bus].key, (int)index);
            resolve(path, sound.effect->sound.path, &sound);
            visit(context, &sound);
        }
    }
}
