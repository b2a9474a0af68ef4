/* Sounds: what voices play. Include <pinna.h>, not this file.
 *
 * A load returns its handle at once, and a voice started on it plays when it is ready.
 * PINNA_EVENT_SOUND_LOADED or PINNA_EVENT_ERROR follows. */
#pragma once

#include "types.h"

/* The convention of an ambisonic sound, which plays as a field that stays put while the listener
 * turns. With AUTO, only an AMB file or ambisonic Opus is one. */
enum { PINNA_AMBISONIC_AUTO = 0, PINNA_AMBISONIC_AMBIX = 1, PINNA_AMBISONIC_FUMA = 2 };

/* A place in a sound, for PINNA_EVENT_VOICE_MARKER. */
typedef struct pinna_marker {
    double seconds;
    const char *name;
} pinna_marker;

typedef struct pinna_sound_options {
    uint32_t size;
    int32_t stream;    /* decode as it plays: for music and long speech */
    int32_t detach;    /* outlive this client; needs a named scene */
    int32_t reserved;  /* 0 */
    const char *group; /* for pinna_group_free() */
    /* For pinna_sound_load(): a part of the file, such as a pack. A length of 0 is the rest. */
    int64_t byte_offset, byte_length;
    int32_t ambisonic; /* PINNA_AMBISONIC_*: for a file of 4, 9 or 16 channels, or samples of 4 */
    int32_t reserved2; /* 0 */
    const pinna_marker *markers; /* beside a WAV file's own cue points */
    uint64_t marker_count;
} pinna_sound_options;

/* clang-format off */
#define PINNA_SOUND_OPTIONS_INIT {sizeof(pinna_sound_options), 0, 0, 0, NULL, 0, 0, 0, 0, NULL, 0}
/* clang-format on */
PINNA_API void pinna_sound_options_init(pinna_sound_options *options, uint32_t size);

/* Loads WAV, AIFF, FLAC, WavPack, Vorbis, Opus, MP3 or a tracker module. A relative path is
 * relative to the working directory. When the daemon is remote, this call reads the file and
 * uploads its bytes; a path that names no file here is then looked for under the daemon's
 * --sound-root. */
PINNA_API pinna_sound pinna_sound_load(pinna_client *client, const char *path,
                                       const pinna_sound_options *options);

/* The same from a file's bytes, which are copied. Bytes and samples may have any size that the
 * daemon's sound limits allow. */
PINNA_API pinna_sound pinna_sound_load_memory(pinna_client *client, const void *bytes,
                                              uint64_t count, const pinna_sound_options *options);

/* From interleaved samples, which are copied. */
PINNA_API pinna_sound pinna_sound_load_pcm(pinna_client *client, const float *pcm, uint32_t frames,
                                           int32_t rate, int32_t channels,
                                           const pinna_sound_options *options);
PINNA_API pinna_sound pinna_sound_load_int16(pinna_client *client, const int16_t *pcm,
                                             uint32_t frames, int32_t rate, int32_t channels,
                                             const pinna_sound_options *options);

/* A sine wave of peak 0.5. */
PINNA_API pinna_sound pinna_sound_load_tone(pinna_client *client, double hertz, double seconds,
                                            const pinna_sound_options *options);

/* Voices that are playing the sound play on. */
PINNA_API pinna_status pinna_sound_free(pinna_client *client, pinna_sound sound);

typedef struct pinna_sound_info {
    uint32_t size;
    int32_t stream;
    int64_t frames;
    double duration, loop_start, loop_end;
    int32_t rate, channels;
    int32_t sound_field; /* it is ambisonic */
    int32_t reserved;
} pinna_sound_info;

/* clang-format off */
#define PINNA_SOUND_INFO_INIT {sizeof(pinna_sound_info), 0, 0, 0, 0, 0, 0, 0, 0, 0}
/* clang-format on */

/* Waits until the sound has loaded, or says why it did not. `info` may be NULL. */
PINNA_API pinna_status pinna_sound_wait(pinna_client *client, pinna_sound sound,
                                        pinna_sound_info *info, double timeout, pinna_error *error);

/* Waits while the sound is written to a file. */
PINNA_API pinna_status pinna_sound_save(pinna_client *client, pinna_sound sound, const char *path,
                                        double timeout, pinna_error *error);

/* Feeds: audio that the game produces as it goes, such as speech or a video's soundtrack. One that
 * runs dry plays silence. PINNA_EVENT_FEED_LOW asks for more. */

/* `buffer` is how many seconds it holds. */
PINNA_API pinna_feed pinna_feed_open(pinna_client *client, int32_t rate, int32_t channels,
                                     double buffer);

/* A feed for voice chat, which trails its writer by `latency` seconds whatever the two clocks do.
 * It is never full: it drops its backlog. */
PINNA_API pinna_feed pinna_feed_open_live(pinna_client *client, int32_t rate, int32_t channels,
                                          double latency);

/* The feed as something to play, or to free. */
PINNA_API pinna_sound pinna_feed_sound(pinna_feed feed);

/* Adds interleaved samples, in as many channels as the feed has. A full feed takes what fits, and a
 * PINNA_EVENT_ERROR with the code PINNA_LIMIT gives in `count` the frames that it took. */
PINNA_API pinna_status pinna_feed_write(pinna_client *client, pinna_feed feed, const float *pcm,
                                        uint32_t frames, int32_t channels);
PINNA_API pinna_status pinna_feed_write_int16(pinna_client *client, pinna_feed feed,
                                              const int16_t *pcm, uint32_t frames,
                                              int32_t channels);

/* The same, but waits to learn how many frames it took and now holds. Either may be NULL. */
PINNA_API pinna_status pinna_feed_offer(pinna_client *client, pinna_feed feed, const float *pcm,
                                        uint32_t frames, int32_t channels, uint32_t *accepted,
                                        uint32_t *buffered, double timeout, pinna_error *error);
PINNA_API pinna_status pinna_feed_offer_int16(pinna_client *client, pinna_feed feed,
                                              const int16_t *pcm, uint32_t frames, int32_t channels,
                                              uint32_t *accepted, uint32_t *buffered,
                                              double timeout, pinna_error *error);

/* Drops what the feed holds, as when speech is interrupted. */
PINNA_API pinna_status pinna_feed_clear(pinna_client *client, pinna_feed feed);

typedef struct pinna_feed_info {
    uint32_t size;
    int32_t ended;
    int64_t capacity, buffered, written; /* frames */
    int64_t underruns;                   /* how often it has run dry while it played */
    int32_t rate, channels;
} pinna_feed_info;

/* clang-format off */
#define PINNA_FEED_INFO_INIT {sizeof(pinna_feed_info), 0, 0, 0, 0, 0, 0, 0}
/* clang-format on */

/* Waits for the answer. */
PINNA_API pinna_status pinna_feed_get(pinna_client *client, pinna_feed feed, pinna_feed_info *info,
                                      double timeout, pinna_error *error);

/* No more will come: its voice ends when the feed has played out. */
PINNA_API pinna_status pinna_feed_end(pinna_client *client, pinna_feed feed);
