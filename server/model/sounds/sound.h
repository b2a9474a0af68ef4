/* Sounds: what voices play. A sound is a loaded file, a streamed file, a feed, a capture or a
 * playlist.
 *
 * A sound is reference-counted: its handle has a reference, and so does each voice, cue or bank
 * that uses it, so voices play on after sound.free. A sound exists from the moment that its load is
 * asked for, and becomes ready, or fails, later. All of this belongs to the control thread. */
#pragma once

#include <stdint.h>

#include "base/list.h"
#include "media/ambisonic.h"
#include "protocol/fault.h"

struct client;
struct core;
struct decoder_pool;
struct object;
struct object_class;
struct object_terms;
struct scene;
struct samples;
struct sound;
struct stream;

enum sound_state { SOUND_LOADING, SOUND_READY, SOUND_FAILED };
enum sound_kind { SOUND_LOADED, SOUND_STREAMED, SOUND_FEED, SOUND_PLAYLIST };

struct sound_info {
    enum sound_kind kind;
    int rate, channels;
    uint32_t speakers;            /* a WAV channel mask; channels are in the order of its bits */
    int64_t frames;               /* 0 for a feed */
    int64_t loop_start, loop_end; /* the file's own points, else 0 and `frames` */
    bool is_field;                /* see media/ambisonic.h */
    bool has_loop_gap;            /* its own loop takes in an MP3 encoder's padding */
};

/* How a file is to be read. */
struct sound_options {
    bool streamed;
    enum ambisonic ambisonic;
    int64_t byte_offset, byte_length; /* a part of the file at a path; a length of 0 is the rest */
};

/* ---- The daemon's sounds ---- */

bool sounds_start(struct core *core, struct fault *fault);

/* The processes in which every file is parsed. */
struct decoder_pool *sounds_decoders(const struct core *core);

/* For `stats`. A file that several sounds share counts once in the bytes. */
int64_t sounds_count(const struct core *core);
int64_t sounds_bytes(const struct core *core);

/* ---- References and state ---- */

/* The sound behind an object of the handle table, or NULL when it is of another kind. */
struct sound *sound_from_object(struct object *object);

void sound_retain(struct sound *sound);
void sound_release(struct sound *sound);
bool sound_is_shared(const struct sound *sound); /* whether it has more than one reference */

enum sound_state sound_state(const struct sound *sound);
const struct sound_info *sound_info(const struct sound *sound); /* once ready */
const struct fault *sound_fault(const struct sound *sound);     /* once failed */
int64_t sound_frames(const struct sound *sound);                /* a feed's are those so far */
int64_t sound_bytes(const struct sound *sound);
const char *sound_path(const struct sound *sound); /* as it was named, or NULL */

/* Embed one to hear when a loading sound is ready or has failed. Waiters are called in the order
 * in which they came, after the load's own response. To cancel: list_remove(&waiter->link). */
struct sound_waiter {
    struct link link;
    void (*settled)(struct sound_waiter *waiter, struct sound *sound);
};
void sound_wait(struct sound *sound, struct sound_waiter *waiter);

/* ---- A sound's handle ---- */

extern const struct object_class sound_class;

/* Hands the caller's reference over to a new handle. On failure that reference is released. */
bool sound_give_handle(struct sound *sound, const struct object_terms *terms, struct fault *fault);
uint64_t sound_handle(const struct sound *sound); /* 0 when it has none */
void sound_free_handle(struct sound *sound);

/* The sound or feed that a call in `scene` means. Faults as object_find(). */
struct sound *sound_find(const struct scene *scene, uint64_t handle, struct fault *fault);

/* ---- Playing a sound ---- */

/* The mixer reads only forward. So a file whose loop runs backward or to and fro has a second
 * sound, in which the loop is written out. Gives the sound that a voice should play in place of
 * a ready one, if it loops by the file's own points. It adds no reference. */
struct sound *sound_for_looping(struct sound *sound);

/* One voice's own decoder of a streamed file, or its place in a playlist. Other sounds need none.
 */
struct sound_cursor;

/* For a ready sound. It never blocks: the decoder opens on another thread, and begins at frame
 * `start`. `client`, or with NULL the daemon, pays for its buffer. `cursor` is left alone on
 * failure, and for a sound that needs none. */
bool sound_cursor_open(struct sound_cursor **cursor, const struct sound *sound,
                       struct client *client, int64_t start, struct fault *fault);

/* Call once the mixer has let go of the voice, while the sound still has its reference. Harmless
 * for NULL. */
void sound_cursor_close(struct sound_cursor *cursor);

/* What a voice reads: exactly one of these is not NULL. */
const struct samples *sound_samples(const struct sound *sound);
struct stream *sound_stream(const struct sound *sound, const struct sound_cursor *cursor);

/* ---- Making a sound with no handle. Each gives one reference, or NULL. ---- */

/* Starts to load a file for `client`, under its rules for paths and its limits. Use sound_wait. A
 * file that is already in memory and has not changed is shared. */
struct sound *sound_load_path(struct client *client, const char *path,
                              const struct sound_options *options, struct fault *fault);

/* The same when no client is left to pay, as for a watched bank. All such sounds together are kept
 * within the limits of one client. */
struct sound *sound_load_unowned(struct core *core, bool remote, const char *path,
                                 const struct sound_options *options, struct fault *fault);

/* The same for a file's bytes, which are copied. */
struct sound *sound_load_data(struct client *client, const void *bytes, size_t size,
                              const struct sound_options *options, struct fault *fault);

/* The same, but it takes over bytes that come from malloc(), even when it fails. */
struct sound *sound_adopt_data(struct client *client, void *bytes, size_t size,
                               const struct sound_options *options, struct fault *fault);

/* From interleaved samples, which are copied, or with NULL `pcm` a sine wave of `tone` Hz. A short
 * one is ready at once. */
struct sound_recipe {
    int rate, channels;
    int64_t frames;
    const void *pcm;
    enum ambisonic ambisonic; /* then there are FIELD_CHANNELS */
    bool is_int16;
    bool adopts_pcm; /* it comes from malloc(), and is taken over even on failure */
    double tone;
};
struct sound *sound_make(struct client *client, const struct sound_recipe *recipe,
                         struct fault *fault);
