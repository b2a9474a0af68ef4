/* What every part of libpinna shares. Include <pinna.h>, not this file. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PINNA_LINKAGE extern "C"
#else
#define PINNA_LINKAGE extern
#endif

#ifdef __GNUC__
#define PINNA_API PINNA_LINKAGE __attribute__((visibility("default")))
#else
#define PINNA_API PINNA_LINKAGE
#endif

/* The library's version, such as "0.2.0". */
PINNA_API const char *pinna_version(void);

/* How a volume fades. With EQUAL_POWER on both sides, a crossfade has no dip. */
enum { PINNA_FADE_LINEAR = 0, PINNA_FADE_EQUAL_POWER = 1 };

/* A timeout that never runs out. Any negative number does the same. */
#define PINNA_FOREVER (-1.0)

/* Marks a float or a double as not given: the lowest float. NaN is not it, so a NaN that comes
 * out of a game's arithmetic is reported as an error. A vector is unset when its x is. */
#define PINNA_UNSET (-3.40282346638528859812e+38f)
PINNA_API float pinna_unset(void);

typedef int32_t pinna_status;
enum {
    PINNA_OK = 0,

    /* The protocol's error codes. */
    PINNA_INVALID = 1,
    PINNA_UNKNOWN_METHOD = 2,
    PINNA_STALE_HANDLE = 3,
    PINNA_NOT_FOUND = 4,
    PINNA_BAD_FILE = 5,
    PINNA_DENIED = 6,
    PINNA_LIMIT = 7,
    PINNA_UNSUPPORTED = 8,
    PINNA_DEVICE = 9,
    PINNA_IO = 10,

    /* The library's own. */
    PINNA_DISCONNECTED = 100, /* there is no daemon at the moment */
    PINNA_TIMED_OUT = 101,    /* no answer in time; the call may still take effect */
    PINNA_BUSY = 102          /* the daemon is behind, and the call was not buffered */
};

/* A status as the protocol spells it, such as "stale_handle". */
PINNA_API const char *pinna_status_name(pinna_status status);

typedef struct pinna_error {
    pinna_status code;
    char message[508]; /* a sentence that names the cause */
} pinna_error;

/* One connection to a daemon. */
typedef struct pinna_client pinna_client;

/* A result or an event's parameters, in full. See call.h. */
typedef struct pinna_reply pinna_reply;

typedef struct pinna_sound {
    uint64_t id;
} pinna_sound;

typedef struct pinna_feed {
    uint64_t id;
} pinna_feed;

typedef struct pinna_voice {
    uint64_t id;
} pinna_voice;

typedef struct pinna_emitter {
    uint64_t id;
} pinna_emitter;

typedef struct pinna_mesh {
    uint64_t id;
} pinna_mesh;

typedef struct pinna_capture {
    uint64_t id;
} pinna_capture;

typedef struct pinna_recording {
    uint64_t id;
} pinna_recording;

typedef struct pinna_vec3 {
    float x, y, z;
} pinna_vec3;

PINNA_API pinna_vec3 pinna_xyz(float x, float y, float z);
