/* The insides of sounds, for the files of this folder. The rest of the model uses sound.h.
 *
 * A loaded sound's samples belong to a `struct decoded`, which all sounds of the same unchanged
 * file share. Its bytes count once toward the daemon's limit, and once toward that of each client
 * that uses it. */
#pragma once

#include "base/table.h"
#include "media/file_identity.h"
#include "media/streamer.h"
#include "model/core/core.h"
#include "model/scenes/object.h"
#include "model/sounds/sound.h"
#include "model/sounds/sound_account.h"
#include "protocol/schema.h"

struct sounds {
    struct module module;
    struct core *core;
    struct decoder_pool *decoders;
    struct streamer *streamer;
    struct sound_account *own_account;
    struct table files;     /* of struct decoded, by key */
    struct link feeds;      /* of struct feed: those that have a writer */
    uint64_t feeds_read_at; /* the mixer's time: playheads move only with it, or in a clear */
    int64_t count, bytes, streams, accounts;
    int loads;
    uint64_t stepped_at; /* manual clock: the block for which the streams last read ahead */
};

#define SOUNDS_MODULE "sounds"

static inline struct sounds *sounds_of(const struct core *core) {
    return CONTAINER_OF(core_find_module(core, SOUNDS_MODULE), struct sounds, module);
}

/* Loads whose keys have the same bytes share their samples. It has no padding. */
struct decoded_key {
    struct file_identity identity;
    int64_t byte_offset, byte_length, is_unrolled, ambisonic;
};

struct decoded {
    struct table_entry in_files;
    bool is_shared; /* whether it is in that table, for later loads to find */
    struct decoded_key key;
    struct sound_format format;
    struct samples *samples; /* NULL while a worker decodes it */
    int64_t bytes;
    struct link users;  /* of struct sound, by in_users */
    struct link payers; /* of struct payer */
};

/* An account that pays for a `struct decoded`, once for all of its sounds that use it. */
struct payer {
    struct link link;
    struct sound_account *account;
    int sounds;
};

struct sound {
    struct object object; /* zeroed for a sound with no handle */
    struct sounds *sounds;
    struct sound_account *account;
    int references;
    char *path;
    struct sound_options options;

    enum sound_state state;
    struct sound_info info;
    struct sound_load *load;     /* while loading; it holds a reference */
    _Atomic bool load_cancelled; /* tells the worker to give up */
    struct link waiters;
    struct fault *fault;

    struct markers *markers; /* or NULL: see sound_markers.h */
    struct decoded *decoded;
    struct link in_users;
    struct payer *payer;
    struct untrusted_file *file; /* of a streamed sound */
    struct sound *unrolled;      /* see sound_for_looping() */
    struct stream *stream;       /* of a feed */
    struct feed *feed;           /* of a client's feed */
    struct playlist *playlist;
    int64_t own_bytes; /* charged for a feed's buffer, or a file's bytes in memory */
    bool counts_as_stream;
};

/* A loading sound with one reference. `client` pays for it, or with NULL the daemon. */
struct sound *sound_create(struct core *core, struct client *client, enum sound_kind kind,
                           struct fault *fault);

/* The same, of another sound's kind and options, and for its payer. */
struct sound *sound_create_beside(const struct sound *other, struct fault *fault);

/* Charges for memory that this sound alone holds. */
bool sound_charge(struct sound *sound, int64_t bytes, struct fault *fault);
void sound_refund(struct sound *sound);

/* Makes the sound a user of `copy`, or with NULL of a new one, whose samples are yet to come. */
bool sound_use_decoded(struct sound *sound, struct decoded *copy, struct fault *fault);

/* From now on no load will share the samples. */
void sound_stop_sharing(struct sound *sound);

/* Makes a loading sound ready, or failed if `fault` is given, and calls its waiters. */
void sound_settle(struct sound *sound, const struct fault *fault);
