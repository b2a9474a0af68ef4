/* Devices, capture and recording. Include <pinna.h>, not this file.
 *
 * Every call here that can touch a device or a disk waits. */
#pragma once

#include "types.h"

typedef struct pinna_device {
    uint32_t size;
    int32_t input; /* 1: a microphone; 0: an output */
    int32_t channels;
    int32_t is_default;
    char id[256]; /* stays valid across restarts */
    char name[256];
} pinna_device;

/* clang-format off */
#define PINNA_DEVICE_INIT {sizeof(pinna_device), 0, 0, 0, "", ""}
/* clang-format on */

/* Lists the outputs and then the inputs. Set the `size` of the first of `devices`. `count` receives
 * how many there are, which may be more than `capacity`. */
PINNA_API pinna_status pinna_device_list(pinna_client *client, pinna_device *devices,
                                         uint32_t capacity, uint32_t *count, double timeout,
                                         pinna_error *error);

/* Switches the output, for every client; NULL is the system's default. A failed switch keeps the
 * old device. */
PINNA_API pinna_status pinna_device_use(pinna_client *client, const char *id, double timeout,
                                        pinna_error *error);

/* Lets go of the output. Time goes on. */
PINNA_API pinna_status pinna_device_close(pinna_client *client, double timeout, pinna_error *error);

typedef struct pinna_capture_options {
    uint32_t size;
    int32_t channels;   /* 1 to 32 */
    const char *device; /* NULL: the default input */
    int32_t rate;       /* 0: the mixer's */
    float buffer;       /* seconds kept before the oldest are dropped */
    const char *group;  /* for pinna_group_free() */
    double latency;     /* seconds by which its voices trail the input; unset: about 0.06 */
} pinna_capture_options;

/* clang-format off */
#define PINNA_CAPTURE_OPTIONS_INIT {sizeof(pinna_capture_options), 1, NULL, 0, 1, NULL, PINNA_UNSET}
/* clang-format on */
PINNA_API void pinna_capture_options_init(pinna_capture_options *options, uint32_t size);

PINNA_API pinna_status pinna_capture_open(pinna_client *client,
                                          const pinna_capture_options *options,
                                          pinna_capture *capture, double timeout,
                                          pinna_error *error);

typedef struct pinna_capture_info {
    uint32_t size;
    uint32_t frames;   /* read by this call */
    int64_t dropped;   /* frames lost because they were not read in time */
    uint32_t buffered; /* frames still to be read */
    float level;
} pinna_capture_info;

/* clang-format off */
#define PINNA_CAPTURE_INFO_INIT {sizeof(pinna_capture_info), 0, 0, 0, 0}
/* clang-format on */

/* Takes what has been captured so far, up to `frames`, in as many channels as the capture has. */
PINNA_API pinna_status pinna_capture_read(pinna_client *client, pinna_capture capture, float *pcm,
                                          uint32_t frames, int32_t channels,
                                          pinna_capture_info *info, double timeout,
                                          pinna_error *error);
PINNA_API pinna_status pinna_capture_read_int16(pinna_client *client, pinna_capture capture,
                                                int16_t *pcm, uint32_t frames, int32_t channels,
                                                pinna_capture_info *info, double timeout,
                                                pinna_error *error);

/* The capture as something to play: voice chat in a room. */
PINNA_API pinna_sound pinna_capture_sound(pinna_capture capture);

PINNA_API pinna_status pinna_capture_close(pinna_client *client, pinna_capture capture);

enum { PINNA_RECORD_OUTPUT = 0, PINNA_RECORD_SCENE = 1 };

typedef struct pinna_record_options {
    uint32_t size;
    int32_t source;        /* a PINNA_RECORD_ value */
    pinna_capture capture; /* if given, this is recorded instead */
    float max_seconds;
    int32_t overwrite;
    const char *group; /* for pinna_group_free() */
} pinna_record_options;

/* clang-format off */
#define PINNA_RECORD_OPTIONS_INIT \
    {sizeof(pinna_record_options), PINNA_RECORD_OUTPUT, {0}, 30, 0, NULL}
/* clang-format on */
PINNA_API void pinna_record_options_init(pinna_record_options *options, uint32_t size);

/* Records to a .wav, .flac or .ogg file, or with a NULL `path` into memory. If it ends by itself,
 * PINNA_EVENT_RECORD_ENDED comes; stop it even then. */
PINNA_API pinna_status pinna_record_start(pinna_client *client, const char *path,
                                          const pinna_record_options *options,
                                          pinna_recording *recording, double timeout,
                                          pinna_error *error);

/* Waits until the file is complete. `frames` may be NULL. */
PINNA_API pinna_status pinna_record_stop(pinna_client *client, pinna_recording recording,
                                         int64_t *frames, double timeout, pinna_error *error);

typedef struct pinna_audio {
    uint32_t size;
    int32_t rate;
    int32_t channels;
    uint32_t frames;
    float *pcm;         /* interleaved; for pinna_audio_free() */
    int16_t *pcm_int16; /* in its place, from pinna_record_take_int16() */
} pinna_audio;

/* clang-format off */
#define PINNA_AUDIO_INIT {sizeof(pinna_audio), 0, 0, 0, NULL, NULL}
/* clang-format on */

/* Stops a recording into memory, and waits for its samples. */
PINNA_API pinna_status pinna_record_take(pinna_client *client, pinna_recording recording,
                                         pinna_audio *audio, double timeout, pinna_error *error);
PINNA_API pinna_status pinna_record_take_int16(pinna_client *client, pinna_recording recording,
                                               pinna_audio *audio, double timeout,
                                               pinna_error *error);
PINNA_API void pinna_audio_free(pinna_audio *audio);
