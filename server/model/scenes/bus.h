/* A bus's control half. A bus mixes a group of voices and other buses, and applies volume, effects
 * and ducking to the sum.
 *
 * Buses have names, not handles, and belong to their scene: they outlast the client that made them.
 * They form a tree whose root is the scene, written as a NULL bus. */
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "mix/command.h"
#include "model/core/scheduled.h"
#include "protocol/duck_by.h"
#include "protocol/fault.h"
#include "protocol/schema.h"

struct scene;

enum { BUS_NAME_SIZE = 64 };

struct bus {
    struct scene *scene;
    struct mix_bus *mix;
    struct link in_scene;
    char name[BUS_NAME_SIZE];
    struct table_entry by_name;
    struct bus *parent;
    struct link children, in_parent;
    struct link ducked; /* a duck_link of each bus whose `duck.by` names this one */
    struct duck_link {
        struct link link;
        struct bus *bus;
    } in_duckers[DUCK_BY_MOST];
    struct scene_duck *scene_duck;       /* scene_duck.h */
    struct link voices;                  /* of layers, by in_bus */
    struct link in_reporting;            /* among the buses that send beat events */
    struct wire_bus_properties settings; /* as they stand, or will once a fade is over */
    void *effect_memory;                 /* holds settings.effects */
    bool is_sidechain;                   /* or once was */
    int64_t voice_count;
    property_mask effects; /* those ever turned on, as each then keeps its memory */
    bool fades;            /* its volume was last given a fade or a time */
};

extern const struct change_class bus_change_class;

/* NULL when the scene has no such bus. `fault` may be NULL. */
struct bus *bus_find(const struct scene *scene, const char *name, struct fault *fault);

/* Makes the bus, or sets the one that has this name. */
struct bus *bus_create(struct scene *scene, const char *name,
                       const struct wire_bus_properties *change, float fade, struct fault *fault);
bool bus_set(struct bus *bus, const struct wire_bus_properties *change, float fade,
             struct fault *fault);

/* The bus's voices and child buses move to its parent. It leaves the `duck.by` of others. */
void bus_free(struct bus *bus);

/* What a bus and the buses above it do to whatever plays on it. */
struct inherited {
    float gain;                  /* with their volumes as requested; 0 if one is muted */
    float speed;                 /* the product of theirs */
    bool solo;                   /* one of them is solo */
    const struct bus *paused_by; /* the nearest that is paused, or NULL */
    int depth;                   /* how many they are */
};

/* For a signal that reaches `bus` with `gain`. The scene's own volume and pause are left out. */
struct inherited bus_inherit(const struct bus *bus, float gain);

/* Whether `bus` is `ancestor` or lies under it. */
bool bus_is_under(const struct bus *bus, const struct bus *ancestor);

/* "music", "effects" and "dialogue". */
bool buses_create_standard(struct scene *scene, struct fault *fault);

/* Frees the control halves of an ended scene's buses. */
void buses_forget(struct scene *scene);
