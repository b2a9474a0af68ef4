/* What the control thread can learn of the mix with no round trip. Readings are as of the last
 * block or list; the calculations use the mixer's own arithmetic on the values that you give. */
#pragma once

#include "mix/command.h"

struct mixer_meters {
    int audible;    /* voices mixed in the last block */
    int shed;       /* voices made virtual because the mixer cannot keep up */
    float peak;     /* of the output, falling by 20 dB a second */
    bool faded_out; /* command_fade_out is complete */
};

struct mixer_meters mixer_read_meters(const struct mixer *mixer);

struct scene_reading {
    float share; /* of the time that the mixer has lately taken */
    int audible, shed;
    int shed_buses; /* whose effects are bypassed because the mixer cannot keep up */
    bool suspended; /* for the same reason */
};

struct scene_reading scene_read(const struct mix_scene *scene);

struct voice_reading {
    int64_t frame;  /* the playhead, or where it is about to be; negative until it has a source */
    float loudness; /* every gain up to the scene's output; negative until first mixed */
    float volume;   /* its volume, fades and mute as they stand now */
    bool started;   /* no longer waiting */
    bool audible;   /* mixed in the last block */
    bool shed;
    bool awaits_beat;
    bool has_leader; /* it waits for another voice to end */
};

struct voice_reading voice_read(const struct mix_voice *voice);

struct voice_progress {
    enum { PROGRESS_STARTED, PROGRESS_LOOPED, PROGRESS_MARKERS } kind;
    uint64_t time;       /* of markers, the first's */
    size_t first, count; /* among those of command_report_progress */
    double step;         /* the frames of the sound to each of the mixer's, among those markers */
};

/* Takes the oldest unread news of a voice that reports its progress. False when there is none. */
bool voice_take_progress(struct mix_voice *voice, struct voice_progress *news);

/* False for a voice so quiet that the mixer makes it virtual. */
bool loudness_is_audible(float loudness);

struct bus_reading {
    float gain;          /* its own volume and mute as they stand now, ducking aside */
    float duck;          /* 1 when not ducked */
    float peak;          /* of its output in the last block */
    float snapshot_gain; /* of all its snapshots together */
    float effects_db;    /* the gain of its compressors */
};

struct bus_reading bus_read(const struct mix_bus *bus);

/* The product of the pitches of a bus and those above it is kept within these. */
#define BUS_LEAST_PITCH 0.01f
#define BUS_MOST_PITCH 64.0f

/* The product of a voice's speed and those of its buses is kept within these. */
#define LEAST_SPEED 0.25f
#define MOST_SPEED 4.0f

/* The beats that the bus's clock has counted. */
double bus_read_beat(const struct mix_bus *bus);

struct beat {
    uint64_t time;
    int64_t bar, beat; /* both from 0; the beat is within the bar */
};

/* Takes the oldest unread beat of a bus with `beat_events`. False when there is none. */
bool bus_take_beat(struct mix_bus *bus, struct beat *beat);

struct scene_gains {
    float volume;          /* as it stands now */
    float limiter, output; /* the gains of the scene's own limiter, and of the last one */
    float ducked;          /* by other scenes */
    const struct mix_bus
        *ducked_by; /* the last that did so; it may have ended, so only compare it */
};

struct scene_gains scene_read_gains(const struct mix_scene *scene);

/* What its position does to a voice. Give an emitter's pose as the voice's. */
struct voice_geometry {
    float distance; /* world units, to its nearest point */
    float distance_gain, cone_gain, occlusion_gain;
    float gain;     /* those three and `source_gain`, within their bounds */
    float doppler;  /* multiplies its pitch */
    vec3 direction; /* +X right, +Y up, -Z ahead; shorter than 1 inside `near_distance` */
    float spread;   /* with what its size adds */
};

struct voice_geometry voice_measure(const struct mixer *mixer, const struct voice_properties *voice,
                                    const struct scene_properties *scene,
                                    const struct listener_properties *listener);

/* The scene's reverb, blended with its zones for a listener at `position`. */
struct reverb_settings zones_blend(const struct scene_properties *scene, vec3 position);

/* The BUS_* bits of the effects that these properties turn on. */
property_mask effects_turned_on(const struct bus_properties *properties);

/* The bus that stands for the scene itself. */
struct mix_bus *mix_scene_root(struct mix_scene *scene);

/* The memory of all the scene's inserts, if `bus` (NULL: a new one) were now sent `list`. */
size_t inserts_bytes_after(const struct mix_scene *scene, const struct mix_bus *bus,
                           struct inserts list, uint64_t at);
