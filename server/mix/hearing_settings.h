/* How the player hears the mix: the spatial mode of a scene, and the hearing profile of the
 * whole output. */
#pragma once

#include <stdbool.h>

struct hrtf;

enum binaural_mode {
    BINAURAL_PAN,
    BINAURAL_HEAD,
    BINAURAL_HRTF,
    BINAURAL_CENTRE, /* the profile's `mono`: nothing is spatialized */
};

/* All zero is plain panning, which is how a scene starts. */
struct binaural_settings {
    enum binaural_mode mode;
    /* For BINAURAL_HRTF. The settings carry one reference (dsp/hrtf.h), which the scene drops
     * when it has faded the set out: nothing has to travel back. */
    struct hrtf *hrtf;
    float head_radius;              /* metres */
    float rear_cue;                 /* 0 to 1 */
    float rear_pitch, height_pitch; /* semitones */
};

struct hearing_settings {
    bool mono;
    bool keep_awake;
    float balance; /* -1 to 1 */
    float ceiling; /* a gain, at most 1 */
};
