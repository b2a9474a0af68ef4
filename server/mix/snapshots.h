/* The commands for snapshots, under the rules of mix/command.h. A snapshot has a weight, and a
 * definition that says what that weight does. */
#pragma once

#include "mix/command.h"

struct mix_snapshot;
struct snapshot_change;

/* What a snapshot does to one bus at full weight. A cutoff of 0 is none. */
struct snapshot_values {
    float volume, pitch, lowpass, highpass;
};

/* The volumes of a bus's snapshots multiply, and then count as at most this. */
#define SNAPSHOT_MOST_GAIN 256.0

/* One step of that product. It stays finite, so that a later volume of 0 still silences. */
static inline double snapshot_gain_times(double gain, double volume) {
    return gain * volume < 1e300 ? gain * volume : 1e300;
}

/* What the values come to at a weight. */
struct snapshot_values snapshot_weigh(struct snapshot_values values, float weight);

/* It has a weight of 0, and does nothing until it is defined. */
struct mix_snapshot *command_create_snapshot(struct mix_scene *scene);
bool command_set_snapshot(struct mix_snapshot *snapshot, float weight, float fade, uint64_t at);
void command_free_snapshot(struct mix_snapshot *snapshot);

/* Where the weight stands. */
float snapshot_read_weight(const struct mix_snapshot *snapshot);

/* A new definition, with space for so many buses. Only this step can fail, so that a bank can be
 * applied whole. `reverb` is for the scene: NULL, or with NAN for each value that is left alone. */
struct snapshot_change *snapshot_change_create(struct mix_snapshot *snapshot, size_t buses,
                                               const struct reverb_settings *reverb);
void snapshot_change_add(struct snapshot_change *change, struct mix_bus *bus,
                         struct snapshot_values values);

/* Each takes over the change. Send it before any of its buses is freed. */
void snapshot_change_send(struct snapshot_change *change, float fade);
void snapshot_change_discard(struct snapshot_change *change);
