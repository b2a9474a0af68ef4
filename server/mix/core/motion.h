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
    vec3 forward, up; /* the last good orientation, at right angles and of length 1 */
};

void mix_listener_init(struct mix_listener *listener);
void mix_listener_aim(struct mix_listener *listener, const struct listener_properties *properties,
                      property_mask changed, float frames);
void mix_listener_advance(struct mix_listener *listener, int frames);

/* Fills in the pose and the scene's constants. `head` is optional. */
void mix_listener_describe(const struct mix_listener *listener,
                           const struct scene_properties *scene, const struct head *head,
                           struct spatial_listener *out);
