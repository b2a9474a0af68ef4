/* A snapshot's control half. A snapshot is a state of the mix, such as "paused", that lies on top
 * of the buses' own settings by as much as its weight says.
 *
 * Like a cue it belongs to its scene, and knows buses by name: a bus that is freed and made again
 * comes back under it. */
#pragma once

#include "mix/snapshots.h"
#include "model/scenes/bus.h"

struct snapshot {
    struct scene *scene;
    struct mix_snapshot *mix;
    char name[WIRE_KEY_SIZE];
    struct table_entry by_name;
    struct wire_snapshot *definition;
    const char *bank; /* the path held by the bank load that defined it, or NULL */
    float weight;     /* as it stands, or will once a fade is over */
    bool fades;       /* it was last given a fade or a time */
};

extern const struct change_class snapshot_change_class;

/* NULL when the scene has no such snapshot. `fault` may be NULL. */
struct snapshot *snapshot_find(const struct scene *scene, const char *name, struct fault *fault);

/* The next oldest, or with NULL the first. NULL after the last. */
struct snapshot *snapshot_next(const struct scene *scene, const struct snapshot *snapshot);

/* What it does to a bus, or with NULL to its scene. NULL if it does not name the bus. */
const struct wire_snapshot_part *snapshot_part_for(const struct snapshot *snapshot,
                                                   const struct bus *bus);

struct snapshot_values snapshot_values_at(const struct wire_snapshot_part *part, float weight);

/* The weight that is heard. */
float snapshot_weight_now(const struct snapshot *snapshot);

/* What snapshots did in the last block to the gain from a bus, or NULL, to the scene's output. */
float snapshots_gain(const struct scene *scene, const struct bus *bus);

/* A definition that has all the memory it needs, and has changed nothing yet. */
struct staged_snapshot {
    struct snapshot *snapshot;
    struct wire_snapshot *definition;
    struct snapshot_change *change;
};

/* Checks the limit, for a scene that is to gain so many snapshots. */
bool snapshots_may_add(const struct scene *scene, int64_t count, struct fault *fault);

/* Follow with one of the next two. Its buses need not exist until then. Discarding a zeroed one is
 * harmless. */
bool snapshot_stage(struct scene *scene, const char *name, const struct wire_snapshot *definition,
                    struct staged_snapshot *staged, struct fault *fault);
void snapshot_commit(const struct staged_snapshot *staged, const char *bank, float fade);
void snapshot_discard(const struct staged_snapshot *staged);

bool snapshot_define(struct scene *scene, const char *name, const struct wire_snapshot *definition,
                     struct fault *fault);
bool snapshot_set(struct snapshot *snapshot, const struct wire_snapshot_set *change,
                  struct fault *fault);
void snapshot_free(struct snapshot *snapshot);

/* Frees those whose `bank` is this very pointer. */
void snapshots_forget_bank(struct scene *scene, const char *bank);

/* Starts the module that follows the lives of buses and scenes. */
bool snapshots_start(struct core *core, struct fault *fault);
