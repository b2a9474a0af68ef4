/* What buses and scenes keep for their snapshots. snapshots.h has what is done with it. */
#pragma once

#include "base/list.h"

/* What one snapshot does to a bus, or several together. */
struct snapshot_effect {
    float volume;
    float pitch;             /* in octaves */
    float lowpass, highpass; /* in octaves inward from 20 kHz and from 20 Hz; 0 is none */
};

struct bus_snapshots {
    struct link parts;          /* of struct snapshot_part */
    struct snapshot_effect now; /* at the slice's end */
    float pitch_from, pitch_to; /* factors, at the slice's start and at its end */
    float lowpass_warp;         /* see dsp/lowpass.h */
};
