/* Voices: sounds as they play. Include <pinna.h>, not this file.
 *
 * Every change is smoothed, so none clicks. PINNA_EVENT_VOICE_ENDED comes once for each voice. */
#pragma once

#include "types.h"

/* How gain falls between min_distance and max_distance. */
enum {
    PINNA_ATTENUATION_NATURAL = 0,
    PINNA_ATTENUATION_LINEAR = 1,
    PINNA_ATTENUATION_INVERSE = 2,
    PINNA_ATTENUATION_EXPONENTIAL = 3,
    PINNA_ATTENUATION_NONE = 4
};

/* What min_distance and max_distance do. */
enum {
    PINNA_DISTANCE_LIMITS_FADE = 0,  /* full gain within the one, and silence beyond the other */
    PINNA_DISTANCE_LIMITS_CLAMP = 1, /* the gain stays as it is at each */
    PINNA_DISTANCE_LIMITS_NONE = 2   /* the curve goes on past both */
};

/* A copy of a voice that goes to another bus. */
typedef struct pinna_send {
    uint32_t size;
    int32_t reverb;  /* feed only the nearest reverb from that bus up, and not its channels */
    const char *bus; /* NULL: straight into the scene */
    float gain;
    float bass_gain, treble_gain; /* of shelves at 250 Hz and 5 kHz */
    float falloff; /* 0 to 1: the share, in dB, of the loss by distance and cone that it has too */
} pinna_send;

/* clang-format off */
#define PINNA_SEND_INIT {sizeof(pinna_send), 0, NULL, 1, 1, 1, 1}
/* clang-format on */
PINNA_API void pinna_send_init(pinna_send *send, uint32_t size);

/* Full apertures about the voice's direction, in degrees, and the gain outside the outer one. */
typedef struct pinna_cone {
    float inner, outer, outer_gain;
} pinna_cone;

/* A named value, such as "rpm", which the curves of a cue follow. */
typedef struct pinna_parameter {
    const char *name;
    double value;
} pinna_parameter;

typedef struct pinna_play_options {
    uint32_t size;
    int32_t loop;

    int64_t at;            /* the frame to start on; a past one, such as 0, means now */
    pinna_voice after;     /* start on the frame after this voice ends */
    pinna_emitter emitter; /* follow this emitter */
    double delay;          /* seconds before it starts */
    double offset;         /* seconds into the sound */
    double loop_start;     /* seconds; unset: the file's own loop points, or else all of it */
    double loop_end;
    const char *bus; /* NULL: straight into the scene */
    const char *tag; /* comes back in the voice's end event */

    float volume;      /* 0 to 16 */
    float pan;         /* -1 to 1, for a voice with no position */
    float pitch;       /* 0.01 to 64 */
    float fade_in;     /* seconds */
    float lowpass;     /* Hz; 0 is off */
    float occlusion;   /* 0 to 1: quieter and duller */
    float reverb_send; /* 0 to 1 */
    int32_t priority;  /* at the voice limit, the lowest goes first */
    int32_t paused, muted, solo;
    int32_t detach; /* outlive this client; needs a named scene */

    pinna_vec3 position; /* unset, with no emitter: not positional */
    pinna_vec3 velocity; /* for Doppler */
    pinna_vec3 direction;
    pinna_vec3 box_size; /* makes the source a box, heard from its nearest point */
    pinna_cone cone;     /* unset: the same in all directions */
    int32_t relative;    /* the position is in the listener's frame */
    int32_t attenuation; /* a PINNA_ATTENUATION_ value */
    float min_distance, max_distance, rolloff;
    float min_gain;       /* a floor under distance, cone, occlusion and walls */
    float doppler;        /* multiplies the scene's */
    int32_t use_geometry; /* 0: walls and rooms do not affect it */
    int32_t reserved;     /* 0 */
    const char *group;    /* for pinna_group_free() */

    const pinna_parameter *parameters; /* the voice's own, for its cue's curves */
    uint64_t parameter_count;

    double quantize;       /* start on a beat or a bar: see music.h */
    pinna_voice sync_with; /* start at this voice's playhead, plus `offset` */

    float highpass;       /* Hz; 0 is off */
    float spread;         /* 0 to 1: at 1, a positional voice surrounds the listener */
    int32_t size_spreads; /* adds spread by the angle that box_size covers */
    float near_distance;  /* within it the direction fades; unset: min_distance */
    int32_t fade_curve;   /* of `fade_in`: a PINNA_FADE_ value */
    int32_t reserved2;    /* 0 */

    const char *queue;       /* start when the earlier voices of this queue have ended */
    int32_t interrupt;       /* stop those first */
    int32_t progress_events; /* PINNA_EVENT_VOICE_STARTED, _LOOPED and _MARKER */
    float speed;             /* 0.25 to 4: tempo, with no change of pitch */
    int32_t reserved3;       /* 0 */

    int32_t distance_limits; /* a PINNA_DISTANCE_LIMITS_ value */
    float source_gain;       /* a gain that min_gain and max_gain bound, as they do not `volume` */
    float max_gain;          /* a ceiling over source_gain, distance, cone, occlusion and walls */
    float dry;               /* 0 to 1: the gain of its direct path, and not of its sends */
    float bass_gain, treble_gain; /* of that path's shelves, at 250 Hz and 5 kHz */
    const pinna_send *sends;      /* up to 4 */
    uint64_t send_count;
} pinna_play_options;

/* clang-format off */
#define PINNA_PLAY_OPTIONS_INIT \
    {sizeof(pinna_play_options), 0, \
     0, {0}, {0}, 0, 0, PINNA_UNSET, PINNA_UNSET, NULL, NULL, \
     1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, \
     {PINNA_UNSET, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, \
     {PINNA_UNSET, 0, 0}, 0, PINNA_ATTENUATION_NATURAL, 1, 100, 1, 0, 1, 1, 0, \
     NULL, NULL, 0, 0, {0}, \
     0, 0, 0, PINNA_UNSET, PINNA_FADE_LINEAR, 0, \
     NULL, 0, 0, 1, 0, \
     PINNA_DISTANCE_LIMITS_FADE, 1, 1, 1, 1, 1, NULL, 0}
/* clang-format on */
PINNA_API void pinna_play_options_init(pinna_play_options *options, uint32_t size);

/* Starts a voice. The id is 0 if the daemon is gone or too far behind to take it. */
PINNA_API pinna_voice pinna_play(pinna_client *client, pinna_sound sound,
                                 const pinna_play_options *options);

/* Plays a sound once at a place, with all else at its default. */
PINNA_API pinna_voice pinna_play_3d(pinna_client *client, pinna_sound sound, pinna_vec3 position);

/* `fade` is in seconds, here and below; 0 is as fast as can be done without a click. */
PINNA_API pinna_status pinna_voice_stop(pinna_client *client, pinna_voice voice, float fade);
PINNA_API pinna_status pinna_voice_stop_at(pinna_client *client, pinna_voice voice, float fade,
                                           int64_t at);

/* Stops the voices of a bus and of the buses under it, or with NULL those of the whole scene. */
PINNA_API pinna_status pinna_stop_all(pinna_client *client, const char *bus, float fade);

/* Stop the voices that have a tag, that follow an emitter, or that play or wait in a queue. */
PINNA_API pinna_status pinna_stop_tag(pinna_client *client, const char *tag, float fade);
PINNA_API pinna_status pinna_stop_emitter(pinna_client *client, pinna_emitter emitter, float fade);
PINNA_API pinna_status pinna_stop_queue(pinna_client *client, const char *queue, float fade);

PINNA_API pinna_status pinna_voice_seek(pinna_client *client, pinna_voice voice, double seconds);

/* The fields of pinna_play_options, one at a time. motion.h moves voices. */
PINNA_API pinna_status pinna_voice_set_volume(pinna_client *client, pinna_voice voice, float volume,
                                              float fade);
PINNA_API pinna_status pinna_voice_set_pan(pinna_client *client, pinna_voice voice, float pan,
                                           float fade);
PINNA_API pinna_status pinna_voice_set_pitch(pinna_client *client, pinna_voice voice, float pitch,
                                             float fade);
PINNA_API pinna_status pinna_voice_set_speed(pinna_client *client, pinna_voice voice, float speed,
                                             float fade);
PINNA_API pinna_status pinna_voice_set_loop(pinna_client *client, pinna_voice voice, int32_t loop);
PINNA_API pinna_status pinna_voice_set_loop_range(pinna_client *client, pinna_voice voice,
                                                  double start, double end);
PINNA_API pinna_status pinna_voice_set_paused(pinna_client *client, pinna_voice voice,
                                              int32_t paused);
PINNA_API pinna_status pinna_voice_set_muted(pinna_client *client, pinna_voice voice,
                                             int32_t muted);
PINNA_API pinna_status pinna_voice_set_solo(pinna_client *client, pinna_voice voice, int32_t solo);
PINNA_API pinna_status pinna_voice_set_priority(pinna_client *client, pinna_voice voice,
                                                int32_t priority);
PINNA_API pinna_status pinna_voice_set_bus(pinna_client *client, pinna_voice voice,
                                           const char *bus);
PINNA_API pinna_status pinna_voice_set_lowpass(pinna_client *client, pinna_voice voice,
                                               float hertz);
PINNA_API pinna_status pinna_voice_set_highpass(pinna_client *client, pinna_voice voice,
                                                float hertz);
PINNA_API pinna_status pinna_voice_set_occlusion(pinna_client *client, pinna_voice voice,
                                                 float occlusion);
PINNA_API pinna_status pinna_voice_set_reverb_send(pinna_client *client, pinna_voice voice,
                                                   float send);
PINNA_API pinna_status pinna_voice_set_emitter(pinna_client *client, pinna_voice voice,
                                               pinna_emitter emitter);
PINNA_API pinna_status pinna_voice_set_relative(pinna_client *client, pinna_voice voice,
                                                int32_t relative);
PINNA_API pinna_status pinna_voice_set_distances(pinna_client *client, pinna_voice voice,
                                                 float min_distance, float max_distance);
PINNA_API pinna_status pinna_voice_set_attenuation(pinna_client *client, pinna_voice voice,
                                                   int32_t attenuation);
PINNA_API pinna_status pinna_voice_set_rolloff(pinna_client *client, pinna_voice voice,
                                               float rolloff);
PINNA_API pinna_status pinna_voice_set_cone(pinna_client *client, pinna_voice voice,
                                            pinna_cone cone);
PINNA_API pinna_status pinna_voice_set_spread(pinna_client *client, pinna_voice voice, float spread,
                                              float fade);
PINNA_API pinna_status pinna_voice_set_size_spreads(pinna_client *client, pinna_voice voice,
                                                    int32_t size_spreads);
PINNA_API pinna_status pinna_voice_set_near_distance(pinna_client *client, pinna_voice voice,
                                                     float distance);
PINNA_API pinna_status pinna_voice_set_min_gain(pinna_client *client, pinna_voice voice,
                                                float min_gain);
PINNA_API pinna_status pinna_voice_set_max_gain(pinna_client *client, pinna_voice voice,
                                                float max_gain);
PINNA_API pinna_status pinna_voice_set_source_gain(pinna_client *client, pinna_voice voice,
                                                   float gain, float fade);
PINNA_API pinna_status pinna_voice_set_distance_limits(pinna_client *client, pinna_voice voice,
                                                       int32_t distance_limits);
PINNA_API pinna_status pinna_voice_set_dry(pinna_client *client, pinna_voice voice, float gain,
                                           float fade);
PINNA_API pinna_status pinna_voice_set_bass_gain(pinna_client *client, pinna_voice voice,
                                                 float gain, float fade);
PINNA_API pinna_status pinna_voice_set_treble_gain(pinna_client *client, pinna_voice voice,
                                                   float gain, float fade);
PINNA_API pinna_status pinna_voice_set_box_size(pinna_client *client, pinna_voice voice,
                                                pinna_vec3 box_size);
PINNA_API pinna_status pinna_voice_set_doppler(pinna_client *client, pinna_voice voice,
                                               float doppler);
PINNA_API pinna_status pinna_voice_set_use_geometry(pinna_client *client, pinna_voice voice,
                                                    int32_t use_geometry);

/* Replaces all of its sends. One that goes where an old one went glides from that one's values. */
PINNA_API pinna_status pinna_voice_set_sends(pinna_client *client, pinna_voice voice,
                                             const pinna_send *sends, uint32_t count, float fade);

/* A curve reads the voice's value, else its emitter's, else the scene's. PINNA_UNSET removes it. */
PINNA_API pinna_status pinna_voice_set_parameter(pinna_client *client, pinna_voice voice,
                                                 const char *name, float value, float fade);

/* As pinna_scene_fade(): "lowpass", "occlusion", "cone.outer_gain". */
PINNA_API pinna_status pinna_voice_fade(pinna_client *client, pinna_voice voice,
                                        const char *property, float value, float fade);

/* Puts a property, named as on the wire, back to its default. Resetting "position" makes the voice
 * non-positional. */
PINNA_API pinna_status pinna_voice_reset(pinna_client *client, pinna_voice voice,
                                         const char *property);

enum { PINNA_VOICE_STOPPED = 0, PINNA_VOICE_PLAYING = 1, PINNA_VOICE_PAUSED = 2 };

typedef struct pinna_voice_info {
    uint32_t size;
    int32_t state;  /* a PINNA_VOICE_ value */
    double seconds; /* the playhead */
    int32_t audible;
    float volume, pan, pitch;
    int32_t loop;
    pinna_vec3 position;
    int32_t started; /* 0 while it waits for its sound, `at`, `after`, `queue` or `delay` */
    char name[256];  /* its tag, else its cue, else its file; or empty */
    int32_t reserved;
} pinna_voice_info;

/* clang-format off */
#define PINNA_VOICE_INFO_INIT {sizeof(pinna_voice_info), 0, 0, 0, 0, 0, 0, 0, {0, 0, 0}, 0, {0}, 0}
/* clang-format on */

/* Waits for the voice's state. One that has ended is PINNA_VOICE_STOPPED, and no error. */
PINNA_API pinna_status pinna_voice_get(pinna_client *client, pinna_voice voice,
                                       pinna_voice_info *info, double timeout, pinna_error *error);

/* Waits for plain sentences on why the voice is as loud or as silent as it is. */
PINNA_API pinna_status pinna_voice_explain(pinna_client *client, pinna_voice voice, char *text,
                                           uint32_t capacity, double timeout, pinna_error *error);

/* Fades along a `curve`, which is a PINNA_FADE_ value. A fade in has it among its options. */
PINNA_API pinna_status pinna_voice_fade_volume(pinna_client *client, pinna_voice voice,
                                               float volume, float fade, int32_t curve);
PINNA_API pinna_status pinna_voice_fade_out(pinna_client *client, pinna_voice voice, float fade,
                                            int32_t curve);
PINNA_API pinna_status pinna_fade_out_all(pinna_client *client, const char *bus, float fade,
                                          int32_t curve);
