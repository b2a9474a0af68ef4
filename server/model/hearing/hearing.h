/* How each scene is heard: its own choice of placement where it makes one, and the player's
 * profile for the rest. A scene whose HRTF set is still being prepared uses the head model until
 * then, and a manual render waits for it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/fault.h"

struct core;
struct scene;
struct wire_profile;
struct wire_scene_properties;

enum admission {
    ADMISSION_GRANTED,
    ADMISSION_PENDING, /* a SOFA file is being read: ask again later */
    ADMISSION_REFUSED,
};

/* Takes up the profile in the settings. Call once the mixer exists; the core ends it. */
bool hearing_start(struct core *core, struct fault *fault);

/* Whether a change to the scene can be made. It changes nothing that can be heard. While one change
 * waits for its file, so do all others. */
enum admission hearing_admit_scene(struct scene *scene, const struct wire_scene_properties *change,
                                   bool remote, struct fault *fault);

const struct wire_profile *hearing_profile(const struct core *core);

/* The same two steps for the profile. If the second fails, nothing has changed. */
enum admission hearing_admit_profile(struct core *core, const struct wire_profile *change,
                                     struct fault *fault);
bool hearing_change_profile(struct core *core, const struct wire_profile *change,
                            struct fault *fault);

/* Makes other changes wait, for the time between the two steps. */
void hearing_reserve_profile(struct core *core, bool reserved);
bool hearing_profile_is_reserved(const struct core *core);
