#include "model/sounds/sound.h"

#include <stdlib.h>

#include "dsp/samples.h"
#include "model/core/client.h"
#include "model/sounds/feed.h"
#include "model/sounds/playlist.h"
#include "model/sounds/sound_markers.h"
#include "model/sounds/sound_store.h"

/* Takes over a reference to the account. */
static struct sound *create(struct sound_account *account, enum sound_kind kind,
                            struct fault *fault) {
    struct sound *sound = calloc(1, sizeof *sound);
    if (!sound) {
        sound_account_release(account);
        return (void)fail_no_memory(fault), NULL;
    }
    sound->sounds = account->sounds;
    sound->account = account;
    sound->references = 1;
    sound->info.kind = kind;
    list_init(&sound->waiters);
    sound->sounds->count++;
    return sound;
}

struct sound *sound_create(struct core *core, struct client *client, enum sound_kind kind,
                           struct fault *fault) {
    struct sound_account *account = sound_account_of(sounds_of(core), client, fault);
    return account ? create(account, kind, fault) : NULL;
}

struct sound *sound_create_beside(const struct sound *other, struct fault *fault) {
    other->account->references++;
    struct sound *sound = create(other->account, other->info.kind, fault);
    if (sound) sound->options = other->options;
    return sound;
}

/* ---- Memory ---- */

bool sound_charge(struct sound *sound, int64_t bytes, struct fault *fault) {
    if (!sound_account_charge(sound->account, bytes, bytes, fault)) return false;
    sound->own_bytes += bytes;
    return true;
}

void sound_refund(struct sound *sound) {
    sound_account_refund(sound->account, sound->own_bytes, sound->own_bytes);
    sound->own_bytes = 0;
}

static struct payer *find_payer(const struct decoded *decoded,
                                const struct sound_account *account) {
    LIST_EACH(link, &decoded->payers) {
        struct payer *payer = CONTAINER_OF(link, struct payer, link);
        if (payer->account == account) return payer;
    }
    return NULL;
}

static struct payer *add_payer(struct decoded *decoded, struct sound_account *account,
                               struct fault *fault) {
    struct payer *payer = calloc(1, sizeof *payer);
    if (!payer) return (void)fail_no_memory(fault), NULL;
    int64_t fresh = list_is_empty(&decoded->payers) ? decoded->bytes : 0;
    if (!sound_account_charge(account, decoded->bytes, fresh, fault)) return free(payer), NULL;
    payer->account = account;
    list_append(&decoded->payers, &payer->link);
    return payer;
}

static struct decoded *create_decoded(const struct sound_info *info) {
    struct decoded *decoded = calloc(1, sizeof *decoded);
    if (!decoded) return NULL;
    decoded->bytes = info->frames * info->channels * (int64_t)sizeof(float);
    list_init(&decoded->users);
    list_init(&decoded->payers);
    return decoded;
}

bool sound_use_decoded(struct sound *sound, struct decoded *copy, struct fault *fault) {
    struct decoded *decoded = copy ? copy : create_decoded(&sound->info);
    if (!decoded) return fail_no_memory(fault);
    struct payer *payer = find_payer(decoded, sound->account);
    if (!payer && !(payer = add_payer(decoded, sound->account, fault))) {
        if (!copy) free(decoded);
        return false;
    }
    payer->sounds++;
    sound->payer = payer;
    sound->decoded = decoded;
    list_append(&decoded->users, &sound->in_users);
    return true;
}

void sound_stop_sharing(struct sound *sound) {
    struct decoded *decoded = sound->decoded;
    if (decoded->is_shared) table_remove(&sound->sounds->files, &decoded->in_files);
    decoded->is_shared = false;
}

static void leave_decoded(struct sound *sound) {
    struct decoded *decoded = sound->decoded;
    if (!decoded) return;
    list_remove(&sound->in_users);
    bool was_last = list_is_empty(&decoded->users);
    if (--sound->payer->sounds == 0) {
        sound_account_refund(sound->account, decoded->bytes, was_last ? decoded->bytes : 0);
        list_remove(&sound->payer->link);
        free(sound->payer);
    }
    if (was_last) {
        sound_stop_sharing(sound);
        samples_free(decoded->samples);
        free(decoded);
    }
    sound->decoded = NULL;
}

static void drop_audio(struct sound *sound) {
    leave_decoded(sound);
    sound_drop_markers(sound);
    sound_refund(sound);
    if (sound->counts_as_stream) sound_account_refund_stream(sound->account);
    sound->counts_as_stream = false;
    untrusted_file_release(sound->file);
    sound->file = NULL;
    sound_release(sound->unrolled);
    sound->unrolled = NULL;
}

int64_t sound_bytes(const struct sound *sound) {
    return (sound->unrolled ? sound_bytes(sound->unrolled) : 0) + sound->own_bytes +
           (int64_t)sound_markers(sound)->bytes + (sound->decoded ? sound->decoded->bytes : 0);
}

/* ---- Lifetime ---- */

void sound_retain(struct sound *sound) {
    sound->references++;
}

bool sound_is_shared(const struct sound *sound) {
    return sound->references > 1;
}

/* For a sound that nothing but its own load refers to any more. */
static void cancel_load(struct sound *sound) {
    struct decoded *decoded = sound->decoded;
    if (decoded && decoded->users.next != decoded->users.previous) return; /* others wait for it */
    if (decoded) sound_stop_sharing(sound);
    sound->load_cancelled = true;
}

void sound_release(struct sound *sound) {
    if (!sound) return;
    if (--sound->references > 0) {
        if (sound->references == 1 && sound->load) cancel_load(sound);
        return;
    }
    drop_audio(sound);
    feed_free(sound->feed);
    playlist_free(sound->playlist, sound_release);
    stream_free(sound->stream);
    sound_account_release(sound->account);
    sound->sounds->count--;
    free(sound->fault);
    free(sound->path);
    free(sound);
}

void sound_free_handle(struct sound *sound) {
    if (!sound->object.handle) return;
    object_remove(&sound->object);
    if (sound->feed) feed_end(sound->feed);
    sound_release(sound);
}

static struct sound *sound_of(struct object *object) {
    return CONTAINER_OF(object, struct sound, object);
}

static void abandon(struct object *object) {
    sound_free_handle(sound_of(object));
}

const struct object_class sound_class = {.name = "sound", .abandon = abandon, .sound = sound_of};

bool sound_give_handle(struct sound *sound, const struct object_terms *terms, struct fault *fault) {
    if (object_add(&sound->object, &sound_class, terms, fault)) return true;
    sound_release(sound);
    return false;
}

struct sound *sound_from_object(struct object *object) {
    return object->class->sound ? object->class->sound(object) : NULL;
}

struct sound *sound_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &sound_class, fault);
    return object ? sound_of(object) : NULL;
}

/* ---- State ---- */

void sound_wait(struct sound *sound, struct sound_waiter *waiter) {
    list_append(&sound->waiters, &waiter->link);
}

void sound_settle(struct sound *sound, const struct fault *fault) {
    sound->state = fault ? SOUND_FAILED : SOUND_READY;
    if (fault) {
        drop_audio(sound);
        if ((sound->fault = malloc(sizeof *fault))) *sound->fault = *fault;
    }
    while (!list_is_empty(&sound->waiters)) {
        struct sound_waiter *waiter = CONTAINER_OF(sound->waiters.next, struct sound_waiter, link);
        list_remove(&waiter->link);
        waiter->settled(waiter, sound);
    }
    if (fault) sound_free_handle(sound);
}

enum sound_state sound_state(const struct sound *sound) {
    return sound->state;
}

const struct sound_info *sound_info(const struct sound *sound) {
    return &sound->info;
}

const struct fault *sound_fault(const struct sound *sound) {
    static const struct fault no_memory = {FAULT_LIMIT, "out of memory"};
    return sound->fault ? sound->fault : &no_memory;
}

uint64_t sound_handle(const struct sound *sound) {
    return sound->object.handle;
}

const char *sound_path(const struct sound *sound) {
    return sound->path;
}

int64_t sound_frames(const struct sound *sound) {
    return sound->stream ? stream_frames(sound->stream) : sound->info.frames;
}

/* ---- Playing ---- */

struct sound *sound_for_looping(struct sound *sound) {
    return sound->unrolled ? sound->unrolled : sound;
}

struct sound_cursor {
    const struct sound *sound;
    struct streamed *decoder;
    struct playlist_cursor *in_playlist;
    struct sound_account *account; /* once it has paid for the buffer */
};

static int64_t buffer_bytes(const struct sound *sound) {
    return (int64_t)streamer_bytes(&sound->file->format);
}

static bool pay_for(struct sound_cursor *cursor, struct client *client, struct fault *fault) {
    struct sound_account *account = sound_account_of(cursor->sound->sounds, client, fault);
    int64_t bytes = buffer_bytes(cursor->sound);
    if (!account || !sound_account_charge(account, bytes, bytes, fault)) {
        fault_prefix(fault, "a voice of a streamed sound");
        sound_account_release(account);
        return false;
    }
    cursor->account = account;
    return true;
}

bool sound_cursor_open(struct sound_cursor **cursor, const struct sound *sound,
                       struct client *client, int64_t start, struct fault *fault) {
    if (!sound->file && !sound->playlist) return true;
    struct sound_cursor *made = calloc(1, sizeof *made);
    if (!made) return fail_no_memory(fault);
    made->sound = sound;
    if (sound->playlist) {
        made->in_playlist = playlist_cursor_open(sound->playlist, start);
        if (!made->in_playlist) (void)fail_no_memory(fault);
    } else if (pay_for(made, client, fault)) {
        made->decoder = streamer_open(sound->sounds->streamer, sound->file,
                                      sound->account->decoder_owner, start, fault);
    }
    if (!made->decoder && !made->in_playlist) {
        sound_cursor_close(made);
        return false;
    }
    *cursor = made;
    return true;
}

void sound_cursor_close(struct sound_cursor *cursor) {
    if (!cursor) return;
    int64_t bytes = cursor->account ? buffer_bytes(cursor->sound) : 0;
    if (cursor->in_playlist) playlist_cursor_close(cursor->in_playlist);
    if (cursor->decoder) streamer_close(cursor->sound->sounds->streamer, cursor->decoder);
    if (cursor->account) sound_account_refund(cursor->account, bytes, bytes);
    sound_account_release(cursor->account);
    free(cursor);
}

const struct samples *sound_samples(const struct sound *sound) {
    return sound->decoded ? sound->decoded->samples : NULL;
}

struct stream *sound_stream(const struct sound *sound, const struct sound_cursor *cursor) {
    if (cursor && cursor->in_playlist) return cursor->in_playlist->stream;
    return cursor ? streamed_stream(cursor->decoder) : sound->stream;
}
