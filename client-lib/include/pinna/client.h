/* Connecting, flushing and waiting. Include <pinna.h>, not this file. */
#pragma once

#include "types.h"

/* Whether pinna_connect() may start a daemon. It never starts one for a TCP address. */
enum {
    PINNA_START_SHARED = 0, /* if none runs; it exits once it has been idle for a while */
    PINNA_START_NEVER = 1,
    PINNA_START_PRIVATE = 2 /* always: one for this client alone, which lives and dies with it */
};

typedef struct pinna_connect_options {
    uint32_t size;
    int32_t start;       /* a PINNA_START_ value */
    const char *address; /* a socket path or "tcp://HOST:PORT"; NULL: $PINNA_SERVER, or the usual */
    const char *name;    /* what logs and listings call this client; NULL: the program's name */
    const char *scene;   /* a named scene to share; NULL: a private one */
    const char *token;   /* for TCP; NULL: $PINNA_TOKEN */
    /* The pinnad to start. NULL: $PINNA_DAEMON, the one that came with the library, or $PATH. */
    const char *daemon_path;
    const char *const *daemon_arguments; /* more flags for it, ending with NULL */
    uint32_t buffer_bytes;               /* how much may wait for a daemon that is behind */
    uint32_t leases; /* handles reserved ahead, 16 to 65536: half can be used in every frame */
} pinna_connect_options;

/* clang-format off */
#define PINNA_CONNECT_OPTIONS_INIT \
    {sizeof(pinna_connect_options), PINNA_START_SHARED, NULL, NULL, NULL, NULL, NULL, NULL, \
     1048576, 4096}
/* clang-format on */

/* Each _init function does what its macro does, for a struct of `size` bytes. */
PINNA_API void pinna_connect_options_init(pinna_connect_options *options, uint32_t size);

/* Waits for a connection, and returns NULL if there is none. A socket that another user serves is
 * refused. The strings in `options` are copied, here and everywhere. */
PINNA_API pinna_client *pinna_connect(const pinna_connect_options *options, double timeout,
                                      pinna_error *error);

/* Sends what the socket will take at once, closes it and frees the client. The client's voices
 * fade out. Call pinna_sync() first if the last calls must arrive. */
PINNA_API void pinna_disconnect(pinna_client *client);

/* Sends everything buffered, in one write. Call it once a frame. What a busy daemon does not take
 * stays buffered. Returns PINNA_OK or PINNA_DISCONNECTED. */
PINNA_API pinna_status pinna_flush(pinna_client *client);

/* A descriptor for poll(), select() or an event loop: it is readable whenever pinna_poll_event()
 * has work to do. It stays the same across reconnections. -1 if it cannot be made.
 * On Windows it is a HANDLE to wait for, which is signalled instead. */
PINNA_API int32_t pinna_descriptor(pinna_client *client);

enum { PINNA_CLOCK_DEVICE = 0, PINNA_CLOCK_NULL = 1, PINNA_CLOCK_MANUAL = 2 };

/* What the daemon said when it was last connected to. */
typedef struct pinna_info {
    uint32_t size;
    int32_t connected;
    int64_t time;
    int32_t rate, block, channels, latency_frames;
    int32_t clock;  /* a PINNA_CLOCK_ value */
    int32_t remote; /* over TCP */
    char version[32];
    char scene[256];
} pinna_info;

/* clang-format off */
#define PINNA_INFO_INIT {sizeof(pinna_info), 0, 0, 0, 0, 0, 0, 0, 0, "", ""}
/* clang-format on */

/* A result struct needs only its `size` set; the rest is overwritten. */
PINNA_API pinna_status pinna_get_info(pinna_client *client, pinna_info *info);

/* Waits until every earlier call is applied or scheduled, loads included. `time` may be NULL. */
PINNA_API pinna_status pinna_sync(pinna_client *client, int64_t *time, double timeout,
                                  pinna_error *error);

/* The mixer's time now, for `at`: worked out from the last time the daemon told it. */
PINNA_API int64_t pinna_estimate_time(pinna_client *client);

/* Under the manual clock, waits while `frames` are mixed into `pcm`, interleaved. `frames` must be
 * a multiple of the block. With a NULL `pcm` the audio is discarded. */
PINNA_API pinna_status pinna_render(pinna_client *client, float *pcm, uint32_t frames,
                                    double timeout, pinna_error *error);
PINNA_API pinna_status pinna_render_int16(pinna_client *client, int16_t *pcm, uint32_t frames,
                                          double timeout, pinna_error *error);

/* Figures for the whole daemon. */
typedef struct pinna_stats {
    uint32_t size;
    int32_t clients;
    int64_t time, sound_bytes, underruns;
    int32_t sounds, voices, audible;
    float load, load_peak; /* mixing time over audio time */
    float peak;
    char simd[16];
    float scene_load; /* the part of `load` that this client's scene costs */
    int32_t shed;     /* voices made virtual because the mixer cannot keep up */
} pinna_stats;

/* clang-format off */
#define PINNA_STATS_INIT {sizeof(pinna_stats), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "", 0, 0}
/* clang-format on */

PINNA_API pinna_status pinna_get_stats(pinna_client *client, pinna_stats *stats, double timeout,
                                       pinna_error *error);

/* What one scene costs the mixer, and what it has lost while the mixer cannot keep up. */
typedef struct pinna_scene_cost {
    uint32_t size;
    float load;            /* its part of the daemon's */
    int32_t audible, shed; /* voices */
    int32_t shed_buses;    /* whose effects are bypassed */
    int32_t suspended;     /* all of it is silent */
    char name[64];
} pinna_scene_cost;

/* clang-format off */
#define PINNA_SCENE_COST_INIT {sizeof(pinna_scene_cost), 0, 0, 0, 0, 0, ""}
/* clang-format on */

/* Lists the scenes, the costliest first. Set the `size` of the first of `costs`. `count` receives
 * how many there are, which may be more than `capacity`. */
PINNA_API pinna_status pinna_get_scene_costs(pinna_client *client, pinna_scene_cost *costs,
                                             uint32_t capacity, uint32_t *count, double timeout,
                                             pinna_error *error);
