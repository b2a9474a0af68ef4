/* How each scene is heard: its own choice of spatialization where it makes one, and the player's
 * profile for the rest.
 *
 * A scene whose HRTF set is still loading uses the head model meanwhile, and a manual render waits
 * for the set. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vec3.h"
#include "mix/hearing_settings.h"
#include "protocol/fault.h"

struct core;
struct scene;
struct wire_profile;
struct wire_scene_properties;

enum preparation {
    PREPARATION_DONE,
    PREPARATION_PENDING, /* a SOFA file is being read: ask again later */
    PREPARATION_FAILED,
};

/* Applies the profile that the settings hold. The core frees the module. */
bool hearing_start(struct core *core, struct fault *fault);

/* Call before scene_set(): loads the HRTF set that `change` needs, and changes nothing that is
 * heard. While one change waits for its file, so do all others. */
enum preparation hearing_prepare_scene(struct scene *scene,
                                       const struct wire_scene_properties *change, bool remote,
                                       struct fault *fault);

const struct wire_profile *hearing_profile(const struct core *core);

/* The profile is likewise prepared, and then changed. If the change fails, nothing has changed. */
enum preparation hearing_prepare_profile(struct core *core, const struct wire_profile *change,
                                         struct fault *fault);
bool hearing_change_profile(struct core *core, const struct wire_profile *change,
                            struct fault *fault);

/* The profile's `named` keys are those that have been set since it was read or saved. */
void hearing_note_profile_saved(struct core *core);

/* Makes other changes wait, for the time between the two steps. */
void hearing_reserve_profile(struct core *core, bool reserved);
bool hearing_profile_is_reserved(const struct core *core);

/* A direction in the listener's frame, as it is for the player, whose head may be turned. */
vec3 hearing_turn_with_head(const struct core *core, vec3 direction, bool is_relative);

/* How the scene is heard, with the profile's values for what it does not set. */
const struct binaural_settings *hearing_of_scene(const struct scene *scene);
