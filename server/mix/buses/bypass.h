/* Load shedding for a bus's effects: the whole chain is crossfaded out, and no longer runs.
 *
 * It works on any effect from outside. Before a chain is heard again it runs on silence for a
 * while, so that what was left in its delay lines does not come back. */
#pragma once

#include "dsp/ramp.h"
#include "mix/effects/chain.h"

struct mix_bus;
struct mix_scene;

struct bus_bypass {
    bool shed;
    struct ramp dry;         /* 1 while the effects are not heard */
    int draining_frames;     /* the most that is left of running on silence */
    float ticks, last_ticks; /* of a slice of the chain: smoothed, and the last */
    float saved_load;        /* while it is shed */
};

/* Runs a slice of the bus's effects, unless they are shed, and charges the scene for them. Returns
 * false if the slice is silent afterwards. */
bool mix_bus_run_effects(struct mix_bus *bus, struct effect_slice slice);

/* Sheds chains until `cut` of the `load` that the scene's effects make is gone: the costly ones
 * first, the newest first, and the scene's own last. Returns the load that this saves. */
float shed_effects(struct mix_scene *scene, float load, float cut);

/* Brings back the chains that fit into `headroom`, and returns the load that they add. */
float restore_effects(struct mix_scene *scene, float headroom);
