/* All that a program has told OpenAL. The library answers every query from this, and link/ brings
 * the daemon into line with whatever is marked as changed. One lock guards it: see registry.h. */
#pragma once

#include <pinna.h>

#include "platform/mutex.h"
#include "platform/thread.h"
#include "state/formats.h"
#include "state/names.h"

enum { MOST_SENDS = 4, MOST_QUEUED = 32768 };
enum { LOWEST_SOUND_RATE = 1000, HIGHEST_SOUND_RATE = 384000 }; /* the daemon's */

struct buffer {
    struct named id;
    const struct format *format; /* NULL until it is filled */
    void *samples;               /* as they were given; but IMA4 is decoded to 16 bits */
    int64_t frames;
    int rate, bytes;
    int block_frames, block_bytes; /* the smallest part that can be addressed */
    int unpack_alignment, pack_alignment;
    uint32_t users;         /* places in sources' queues */
    struct upload *uploads; /* link/sounds.c's: its sounds in each context's scene */
};

/* An effect or a filter: a type, and that type's parameters, each at its own enum's value. */
struct settings {
    ALenum type;
    float values[AL_EAXREVERB_DECAY_HFLIMIT + 1];
    float pans[2][3]; /* an EAX reverb's only vectors */
};

struct efx_object {
    struct named id;
    struct settings settings;
};

/* What a source keeps of a filter. */
struct band_gains {
    float all, low, high;
};

struct slot {
    struct named id;
    ALuint effect_name;
    struct settings effect;
    float gain, send_auto;
    uint32_t users; /* sends */
    bool is_changed;
    bool has_bus;
};

struct send {
    struct slot *slot;
    struct band_gains filter;
};

/* Frames are counted from the first buffer that was ever queued, so unqueuing moves nothing. */
struct queued {
    struct buffer *buffer; /* may be NULL */
    int64_t end;
};

struct queue {
    struct queued *items;
    uint32_t first, count, capacity; /* `count` items, from items[first] on */
    int64_t start, end;
    const struct buffer *model; /* one that has the format of all; NULL if all are NULL */
};

/* What the daemon has yet to be told of a source. */
enum {
    CHANGED_POSITION = PINNA_TRANSFORM_POSITION,
    CHANGED_VELOCITY = PINNA_TRANSFORM_VELOCITY,
    CHANGED_DIRECTION = PINNA_TRANSFORM_DIRECTION,
    CHANGED_POSE = CHANGED_POSITION | CHANGED_VELOCITY | CHANGED_DIRECTION,
    CHANGED_SETTINGS = 8,
    CHANGED_QUEUE = 16,
    CHANGED_PAUSE = 32,
    CHANGED_PLAYHEAD = 64, /* it has started, stopped or jumped: its voice is replaced */
};

/* A source's voice, as the daemon was last told. */
struct voice {
    pinna_voice handle;
    pinna_playlist playlist;  /* none for a single sound */
    int64_t origin;           /* the queue's frame at the voice's second 0 */
    int64_t listed, received; /* the frames up to which the queue was sent, and surely arrived */
    uint32_t spent_sounds;    /* unqueued, and still to be trimmed from the playlist */
    bool is_positional;
    pinna_play_options options;
    pinna_send sends[MOST_SENDS];
    ALuint send_slots[MOST_SENDS];
};

/* Properties are floats even where they hold a switch or an enum, so that one table sets all. */
struct source {
    struct named id;
    unsigned changes;
    struct source *next_changed, **changed_link; /* in its context's list, while it has changes */
    pinna_vec3 position, velocity, direction;
    float gain, min_gain, max_gain, pitch, looping, relative;
    float distance_model, reference_distance, max_distance, rolloff, doppler;
    float cone_inner, cone_outer, cone_gain, cone_gain_high;
    float air_absorption, room_rolloff, direct_high_auto, send_gain_auto, send_high_auto;
    float spatialize, direct_channels, resampler;
    struct band_gains direct;
    struct send sends[MOST_SENDS];

    ALenum state, type;
    struct queue queue;
    double playhead;    /* a frame of the queue, while it is playing or paused */
    ALenum offset_unit; /* of an offset that waits for the next play; else AL_NONE */
    double offset;
    struct voice voice;
};

struct listener {
    pinna_vec3 position, velocity, orientation[2];
    float gain, meters_per_unit;
};

/* One voice in a request for playheads. */
struct asked {
    ALuint source;
    int64_t listed;
};

/* A context's connection: its scene in the daemon. */
struct link {
    pinna_client *client;
    bool is_up;
    uint32_t voice_count;
    struct os_thread thread; /* none for a loopback device */
    bool is_ending;

    uint32_t request; /* for playheads, if one is under way */
    uint32_t asked_count, asked_capacity;
    struct asked *asked;
    pinna_voice *asked_voices;
    double *answers;
    bool follows_playheads; /* a loopback device fetches them with each render */
    double unfollowed;      /* seconds rendered since it last did */
};

struct context {
    struct context *next; /* of its device */
    struct device *device;
    ALenum error;
    struct names sources, slots;
    struct listener listener;
    float doppler_factor, doppler_velocity, speed_of_sound;
    ALenum distance_model;
    bool sources_choose_model, is_deferring;

    bool scene_is_changed, listener_is_changed, slots_are_changed;
    struct source *changed;
    struct link link;
};

enum device_kind { DEVICE_PLAYBACK = 1, DEVICE_LOOPBACK = 2, DEVICE_CAPTURE = 4, DEVICE_ANY = 7 };

/* What a context's attributes choose. It holds for the whole device. */
struct attributes {
    int rate, mono_sources, stereo_sources, sends;
    ALCenum hrtf;
    ALCenum layout, sample_type, limiter; /* of a loopback device */
};

/* What a loopback device has mixed, and the program has not yet taken. */
struct rendered {
    float *pcm;
    int first, count; /* frames */
};

struct device {
    struct device *next;
    enum device_kind kind;
    ALCenum error;
    char name[sizeof((pinna_device *)0)->name + 16];
    char card[sizeof((pinna_device *)0)->id]; /* Pinna's id for it; empty for the default */

    /* Held through each call that waits for the daemon with the library's lock let go. */
    struct os_mutex busy;
    uint32_t claims;
    bool is_closed;

    struct attributes attributes;
    pinna_info info;      /* of its daemon */
    bool profile_is_hrtf; /* the player's choice, for a program that makes none */
    bool is_paused;
    pinna_client *spare; /* the connection that opening it made, for its first context */
    struct context *contexts;
    struct names buffers, effects, filters;

    struct rendered rendered;
    struct capture *capture;
};
