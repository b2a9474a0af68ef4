/* Snapshots on the audio thread. In each slice in which a weight moves, every bus combines the
 * snapshots that name it into a gain, a pitch and two cutoffs. At rest they cost nothing.
 *
 * A weight that is set with no fade jumps, and so does a definition. The buses then settle: each
 * goes to its new combination in a straight line. */
#pragma once

#include "mix/buses/bus.h"
#include "mix/snapshots.h"

struct snapshot_part {
    struct link in_bus;
    struct mix_bus *bus; /* not to be followed once the part has been put in its list */
    const struct mix_snapshot *snapshot;
    struct snapshot_effect effect; /* at full weight */
};

struct snapshot_definition {
    bool has_reverb;
    struct reverb_settings reverb; /* NAN for a value that it leaves alone */
    size_t count;
    struct snapshot_part parts[];
};

struct mix_snapshot {
    struct mix_scene *scene;
    struct link in_scene;
    struct snapshot_definition *definition; /* NULL before the first, and once it is freed */
    struct bus_gain weight;
    _Atomic float shown_weight;
    struct {
        int references;
        struct snapshot_change *last_change; /* that frees it */
    } control;
};

struct snapshot_effect snapshot_effect_of(struct snapshot_values values);

/* Returns the definition that was replaced. With NULL the snapshot leaves its scene. */
struct snapshot_definition *mix_snapshot_define(struct mix_snapshot *snapshot,
                                                struct snapshot_definition *definition, float fade);

/* `offset` is the frame of the coming slice at which the change starts. */
void mix_snapshot_set(struct mix_snapshot *snapshot, float weight, float fade, int offset);

/* At a slice's start, before mix_bus_pass_down(). Returns whether anything has moved. */
bool mix_snapshots_advance(struct mix_scene *scene);

/* Lays the snapshots over the scene's reverb, the oldest first. */
struct reverb_settings mix_snapshots_reverb(const struct mix_scene *scene,
                                            struct reverb_settings reverb);
