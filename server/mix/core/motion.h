/* Gliding between the poses that a game sends at its own uneven rate.
 *
 * An object heads for its newest pose in a straight line, and is due there a little after the
 * time that the pose stands for. That lag is just over the longest recent wait between poses, so
 * the next pose comes before the object arrives, and steady motion stays steady. */
#pragma once

#include "base/numbers.h"
#include "dsp/spatial.h"
#include "mix/properties.h"

/* When a pose was true and when it came, and the bounds of a glide; all in frames. */
struct arrival {
    double stamp, now;
    float shortest, longest;
    float lone; /* a pose that comes later than this after the last starts a new movement */
    float rate;
    bool stamped; /* `stamp` comes from the game's clock */
};

/* How often an object gets its poses. */
struct __attribute__((packed, aligned(4))) pace {
    double stamp; /* of the last pose */
    float lag;
};

#define PACE_AT_REST ((struct pace){.stamp = -INFINITY})

/* Returns the frames in which to reach the new pose. */
static inline float pace_update(struct pace *pace, const struct arrival *arrival) {
    const float margin = 1.15f, relax = 1 / 64.0f;
    float waited = (float)(arrival->now - pace->stamp), wanted = waited * margin;
    pace->stamp = arrival->stamp;
    if (waited > arrival->lone) {
        pace->lag = 0;
        return arrival->shortest;
    }
    pace->lag = MAX(wanted, lerpf(pace->lag, wanted, relax));
    float remaining = (float)(arrival->stamp - arrival->now) + pace->lag;
    return clampf(remaining, arrival->shortest, arrival->longest);
}

/* A velocity that is derived from positions, for an object that is given none. */
struct speedometer {
    double moved_at; /* the stamp of the last position */
    vec3 travelled;  /* lately, in `elapsed` frames */
    float elapsed;
    bool jumped;       /* the position has since been set, so the next step says nothing */
    uint64_t rests_at; /* with no new position by then, the object has stopped */
};

#define SPEEDOMETER_AT_REST ((struct speedometer){.moved_at = -INFINITY})

/* For a new position, `step` from the last. Updates `velocity` and `rests_at`, and returns true,
 * unless the step is a jump or follows a position that was set. */
bool speedometer_update(struct speedometer *meter, vec3 step, bool jumps,
                        const struct arrival *arrival, vec3 *velocity);

/* When an object that has just moved counts as having stopped. */
uint64_t speedometer_rest_time(double now, float rate);

/* The player's head, as a unit quaternion that glides. */
struct head {
    float now[4], goal[4];
    float remaining;
};

void head_advance(struct head *head, int frames);

struct mix_listener {
    struct listener_properties now, goal;
    vec3 asked_forward, asked_up; /* the goal takes them whenever they make an orientation */
    float remaining;
    struct pace pace;
    struct speedometer speedometer;
    vec3 derived, derived_goal; /* its velocity while it is given none */
    vec3 forward, up;           /* the last good orientation, at right angles and of length 1 */
};

void mix_listener_init(struct mix_listener *listener);

/* A position that is set is a jump. */
void mix_listener_set(struct mix_listener *listener, const struct listener_properties *properties,
                      property_mask changed);
void mix_listener_move(struct mix_listener *listener, const struct listener_properties *properties,
                       const struct arrival *arrival, bool jumps);

/* Glides a derived velocity to zero over `frames`, if no position has come for a while. */
void mix_listener_rest_if_stale(struct mix_listener *listener, uint64_t now, float frames);
void mix_listener_advance(struct mix_listener *listener, int frames);

/* spatial_listener's `doppler`. */
static inline float doppler_factor(const struct scene_properties *scene) {
    return scene->doppler * scene->meters_per_unit / scene->speed_of_sound;
}

/* Fills in the pose and the scene's constants. `head` is optional. */
void mix_listener_describe(const struct mix_listener *listener,
                           const struct scene_properties *scene, const struct head *head,
                           struct spatial_listener *out);
