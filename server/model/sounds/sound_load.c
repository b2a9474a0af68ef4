/* Loads sounds. A load goes to a worker twice: to have a decoder process examine the file, and
 * then, once the control thread has found no copy to share and has checked the limits, to have it
 * decoded. A short file is decoded on the first trip, since a second would cost more than the
 * decoding. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/clean_sample.h"
#include "dsp/int16.h"
#include "model/core/client.h"
#include "model/core/paths.h"
#include "model/sounds/sound_markers.h"
#include "model/sounds/sound_store.h"
#include "protocol/amb_name.h"
#include "protocol/text_file.h"

enum {
    /* More would only hold descriptors open while they wait for a worker. */
    RUNNING_LOADS_AN_ACCOUNT = 2 * JOBS_RUNNING_AN_OWNER,
    MOST_SAMPLES_MADE_AT_ONCE = 1 << 17,
};
#define TONE_PEAK 0.5

struct sound_load {
    struct job job;
    struct link in_queue;
    struct sound *sound;
    bool is_running;
    struct sound_waiter for_unrolled;

    const struct wire_settings *settings;
    bool remote;
    struct untrusted_file *file;
    struct decoded_key key;
    struct sound_recipe recipe; /* of a long tone, or an upload of samples */

    struct samples *samples;
    struct fault fault;
};

static struct sound_load *load_of(struct job *job) {
    return CONTAINER_OF(job, struct sound_load, job);
}

static void start_waiting_loads(struct sound_account *account) {
    while (account->running_loads < RUNNING_LOADS_AN_ACCOUNT &&
           !list_is_empty(&account->waiting_loads)) {
        struct sound_load *load =
            CONTAINER_OF(account->waiting_loads.next, struct sound_load, in_queue);
        list_remove(&load->in_queue);
        load->is_running = true;
        account->running_loads++;
        jobs_submit(&account->sounds->core->jobs, &load->job);
    }
}

static void free_recipe(const struct sound_recipe *recipe) {
    if (recipe->adopts_pcm) free((void *)recipe->pcm);
}

/* Frees what only the worker needed, and lets the client's next load have its turn. */
static void finish_work(struct sound_load *load) {
    struct sound_account *account = load->sound->account;
    untrusted_file_release(load->file);
    load->file = NULL;
    free_recipe(&load->recipe);
    load->recipe = (struct sound_recipe){0};
    samples_free(load->samples);
    load->samples = NULL;
    if (!load->sound->file) sound_refund(load->sound);
    account->running_loads -= load->is_running;
    load->is_running = false;
    start_waiting_loads(account);
}

static void conclude(struct sound_load *load, const struct fault *fault) {
    struct sound *sound = load->sound;
    finish_work(load);
    if (!fault && sound->unrolled && sound->unrolled->state == SOUND_LOADING) {
        sound_wait(sound->unrolled, &load->for_unrolled);
        return;
    }
    if (!fault && sound->unrolled && sound->unrolled->state == SOUND_FAILED) {
        load->fault = *sound_fault(sound->unrolled);
        fault = &load->fault;
    }
    if (!fault && sound->unrolled && !sound_unroll_markers(sound, &load->fault))
        fault = &load->fault;
    sound->load = NULL;
    sound->sounds->loads--;
    sound_settle(sound, fault);
    free(load);
    sound_release(sound);
}

static void on_unrolled(struct sound_waiter *waiter, struct sound *unrolled) {
    (void)unrolled;
    conclude(CONTAINER_OF(waiter, struct sound_load, for_unrolled), NULL);
}

static bool is_wanted(void *sound) {
    return !((struct sound *)sound)->load_cancelled;
}

static struct decoder_session session_for(const struct sound_load *load) {
    return (struct decoder_session){.pool = load->sound->sounds->decoders,
                                    .owner = load->sound->account->decoder_owner,
                                    .is_still_wanted = is_wanted,
                                    .context = load->sound};
}

/* ---- Decoding ---- */

static float tone_sample(const struct sound_recipe *recipe, int64_t frame) {
    double turns = recipe->tone * (double)frame / recipe->rate;
    return (float)(TONE_PEAK * sin(2 * M_PI * (turns - floor(turns))));
}

static float pcm_sample(const struct sound_recipe *recipe, size_t index) {
    if (recipe->is_int16) return int16_read(recipe->pcm, index);
    float sample;
    memcpy(&sample, (const char *)recipe->pcm + index * sizeof sample, sizeof sample);
    return sample;
}

static float recipe_sample(const struct sound_recipe *recipe, int64_t frame, int channel) {
    int64_t first = frame * recipe->channels;
    if (!recipe->ambisonic) return pcm_sample(recipe, first + channel);
    struct field_channel source =
        ambisonic_field_channel(recipe->ambisonic, recipe->channels, channel);
    return source.gain * pcm_sample(recipe, first + source.from);
}

static struct samples *follow_recipe(const struct sound_recipe *recipe, struct fault *fault) {
    struct samples *samples = samples_create(recipe->frames, recipe->channels, recipe->rate);
    if (!samples) return (void)fail_no_memory(fault), NULL;
    for (int64_t frame = 0; frame < recipe->frames; frame++) {
        float sample = recipe->pcm ? 0 : tone_sample(recipe, frame);
        for (int channel = 0; channel < recipe->channels; channel++) {
            if (recipe->pcm) sample = recipe_sample(recipe, frame, channel);
            samples_plane(samples, channel)[frame] = clean_sample(sample);
        }
    }
    return samples;
}

static void decode(struct job *job) {
    struct sound_load *load = load_of(job);
    struct decoder_session session = session_for(load);
    load->samples = load->file ? untrusted_file_load(load->file, &session, &load->fault)
                               : follow_recipe(&load->recipe, &load->fault);
    decoder_session_end(&session);
}

static void finish_decoding(struct job *job) {
    struct sound_load *load = load_of(job);
    struct decoded *decoded = load->sound->decoded;
    const struct fault *fault = load->samples ? NULL : &load->fault;
    decoded->samples = load->samples;
    load->samples = NULL;
    if (fault) sound_stop_sharing(load->sound);
    /* Concluding a load may free its sound, and with it change the users. */
    struct link sharers;
    list_init(&sharers);
    LIST_EACH(link, &decoded->users) {
        struct sound_load *other = CONTAINER_OF(link, struct sound, in_users)->load;
        if (other != load) list_append(&sharers, &other->in_queue);
    }
    LIST_EACH(link, &sharers) conclude(CONTAINER_OF(link, struct sound_load, in_queue), fault);
    conclude(load, fault);
}

/* ---- Examining ---- */

static bool open_file(struct sound_load *load) {
    const struct sound *sound = load->sound;
    struct decoded_key *key = &load->key;
    int descriptor = path_open(load->settings, load->remote, sound->path, &load->fault);
    if (descriptor < 0) return false;
    key->identity = file_identity_of(descriptor);
    key->byte_offset = sound->options.byte_offset;
    key->byte_length = sound->options.byte_length;
    if (!file_range_check(sound->path, key->identity.size, key->byte_offset, &key->byte_length,
                          &load->fault)) {
        os_file_close(descriptor);
        return false;
    }
    char name[OS_PATH_SIZE];
    snprintf(name, sizeof name,
             key->byte_length < key->identity.size ? "%s at byte %" PRId64 : "%s", sound->path,
             key->byte_offset);
    load->file =
        untrusted_file_from_descriptor(descriptor, key->byte_offset, key->byte_length, name);
    return load->file || fail_no_memory(&load->fault);
}

static void examine(struct job *job) {
    struct sound_load *load = load_of(job);
    const struct sound *sound = load->sound;
    if (sound->load_cancelled || (!load->file && !open_file(load))) return;
    bool goes_by_name = !sound->options.ambisonic && sound->path && has_amb_name(sound->path);
    load->file->ambisonic = goes_by_name ? AMBISONIC_FUMA_IF_IT_FITS : sound->options.ambisonic;
    load->key.ambisonic = load->file->ambisonic;
    const struct wire_limits *limits = &load->settings->limits;
    int64_t most_bytes = MIN(limits->client_sound_bytes, limits->sound_bytes);
    bool is_streamed = sound->info.kind == SOUND_STREAMED;
    int64_t most_samples = is_streamed ? INT64_MAX : most_bytes / (int64_t)sizeof(float);
    struct decoder_session session = session_for(load);
    if (untrusted_file_examine(load->file, &session, most_samples,
                               is_streamed ? NULL : &load->samples, &load->fault))
        load->fault.code = FAULT_NONE;
    decoder_session_end(&session);
}

static struct decoded *find_copy(const struct sound_load *load) {
    const struct sound *sound = load->sound;
    struct table_entry *entry =
        sound->path ? table_find(&sound->sounds->files, &load->key, sizeof load->key) : NULL;
    return entry ? CONTAINER_OF(entry, struct decoded, in_files) : NULL;
}

static void offer_copy(const struct sound_load *load) {
    struct decoded *decoded = load->sound->decoded;
    decoded->key = load->key;
    decoded->format = load->file->format;
    decoded->is_shared = true;
    table_add(&load->sound->sounds->files, &decoded->in_files, &decoded->key, sizeof decoded->key);
}

static void share_or_decode(struct sound_load *load, struct decoded *copy) {
    struct sound *sound = load->sound;
    if (!sound_use_decoded(sound, copy, &load->fault)) {
        fault_prefix(&load->fault, "%s (%.1f s, which could be streamed)", load->file->name,
                     (double)sound->info.frames / sound->info.rate);
        conclude(load, &load->fault);
    } else if (copy && copy->samples) {
        conclude(load, NULL);
    } else if (copy) {
        finish_work(load); /* the load that decodes it will conclude this one too */
    } else {
        if (sound->path) offer_copy(load);
        load->job.run = decode;
        load->job.finish = finish_decoding;
        if (load->samples)
            finish_decoding(&load->job);
        else
            jobs_submit(&sound->sounds->core->jobs, &load->job);
    }
}

static struct sound *load_unrolled(struct sound_load *load);

static void finish_examining(struct job *job) {
    struct sound_load *load = load_of(job);
    struct sound *sound = load->sound;
    if (load->sound->load_cancelled)
        fault_format(&load->fault, FAULT_STALE_HANDLE, "it was freed as it loaded");
    else if (load->fault.code == FAULT_NONE && load->file->format.loop_turns &&
             !load->key.is_unrolled)
        sound->unrolled = load_unrolled(load);
    if (load->fault.code != FAULT_NONE) {
        conclude(load, &load->fault);
        return;
    }
    /* Two processes may disagree about one file, and the format must be that of the samples. */
    struct decoded *copy = sound->info.kind == SOUND_LOADED ? find_copy(load) : NULL;
    const struct sound_format *format = copy ? &copy->format : &load->file->format;
    sound->info =
        (struct sound_info){sound->info.kind, format->rate,          format->channels,
                            format->speakers, format->frames,        format->loop_start,
                            format->loop_end, format->is_field != 0, format->has_loop_gap != 0};
    if (!sound_settle_markers(sound, load->file->markers, &load->fault)) {
        conclude(load, &load->fault);
        return;
    }
    if (sound->info.kind == SOUND_LOADED) {
        share_or_decode(load, copy);
        return;
    }
    sound->file = untrusted_file_retain(load->file);
    conclude(load, NULL);
}

/* ---- Asking for one ---- */

/* Takes over the file and the recipe of `wanted`. Gives the sound, or releases it and gives NULL.
 */
static struct sound *begin(struct sound *sound, const struct sound_load *wanted,
                           struct fault *fault) {
    struct sound_load *load = malloc(sizeof *load);
    if (!load) {
        untrusted_file_release(wanted->file);
        free_recipe(&wanted->recipe);
        sound_release(sound);
        return (void)fail_no_memory(fault), NULL;
    }
    *load = *wanted;
    bool has_recipe = sound->decoded;
    load->job = (struct job){.run = has_recipe ? decode : examine,
                             .finish = has_recipe ? finish_decoding : finish_examining,
                             .owner = sound->account};
    load->sound = sound;
    load->settings = sound->sounds->core->settings;
    sound->load = load;
    sound_retain(sound);
    sound->sounds->loads++;
    list_append(&sound->account->waiting_loads, &load->in_queue);
    start_waiting_loads(sound->account);
    return sound;
}

static struct sound *give_up(struct sound *sound) {
    sound_release(sound);
    return NULL;
}

static struct sound *pay_for_stream(struct sound *sound, struct fault *fault) {
    if (!sound || sound->info.kind != SOUND_STREAMED) return sound;
    sound->counts_as_stream = sound_account_charge_stream(sound->account, fault);
    return sound->counts_as_stream ? sound : give_up(sound);
}

static struct sound *create_for_file(struct core *core, struct client *client,
                                     const struct sound_options *options, struct fault *fault) {
    struct sound *sound =
        sound_create(core, client, options->streamed ? SOUND_STREAMED : SOUND_LOADED, fault);
    if (sound) sound->options = *options;
    return pay_for_stream(sound, fault);
}

/* Starts a second load of an examined file. On failure it sets the first load's fault. */
static struct sound *load_unrolled(struct sound_load *load) {
    const struct sound *original = load->sound;
    struct fault *fault = &load->fault;
    struct sound *sound = pay_for_stream(sound_create_beside(original, fault), fault);
    if (!sound) return NULL;
    struct sound_load wanted = {.key = load->key};
    wanted.key.is_unrolled = true;
    if ((original->path && !(sound->path = strdup(original->path))) ||
        !(wanted.file = untrusted_file_unrolled(load->file)))
        return (void)fail_no_memory(fault), give_up(sound);
    load->for_unrolled.settled = on_unrolled;
    return begin(sound, &wanted, fault);
}

static struct sound *load_path(struct sound *sound, bool remote, const char *path,
                               struct fault *fault) {
    if (!sound) return NULL;
    if (!(sound->path = strdup(path))) return (void)fail_no_memory(fault), give_up(sound);
    return begin(sound, &(struct sound_load){.remote = remote}, fault);
}

struct sound *sound_load_path(struct client *client, const char *path,
                              const struct sound_options *options, struct fault *fault) {
    struct sound *sound = create_for_file(client->core, client, options, fault);
    return load_path(sound, client->remote, path, fault);
}

struct sound *sound_load_unowned(struct core *core, bool remote, const char *path,
                                 const struct sound_options *options, struct fault *fault) {
    return load_path(create_for_file(core, NULL, options, fault), remote, path, fault);
}

struct sound *sound_adopt_data(struct client *client, void *bytes, size_t size,
                               const struct sound_options *options, struct fault *fault) {
    struct untrusted_file *file = untrusted_file_from_memory(bytes, (int64_t)size, "data");
    if (!file) return (void)fail_no_memory(fault), NULL;
    struct sound *sound = create_for_file(client->core, client, options, fault);
    /* The sound pays for the bytes for as long as they are needed. */
    if (sound && sound_charge(sound, (int64_t)size, fault))
        return begin(sound, &(struct sound_load){.file = file}, fault);
    untrusted_file_release(file);
    return give_up(sound);
}

struct sound *sound_load_data(struct client *client, const void *bytes, size_t size,
                              const struct sound_options *options, struct fault *fault) {
    void *copy = malloc(MAX(size, 1));
    if (!copy) return (void)fail_no_memory(fault), NULL;
    if (size) memcpy(copy, bytes, size);
    return sound_adopt_data(client, copy, size, options, fault);
}

static struct sound *create_for_recipe(struct client *client, const struct sound_recipe *recipe,
                                       struct fault *fault) {
    struct sound *sound = sound_create(client->core, client, SOUND_LOADED, fault);
    if (!sound) return NULL;
    sound->info = (struct sound_info){.rate = recipe->rate,
                                      .channels = recipe->channels,
                                      .frames = recipe->frames,
                                      .loop_end = recipe->frames,
                                      .is_field = recipe->ambisonic != AMBISONIC_NONE};
    return sound_use_decoded(sound, NULL, fault) ? sound : give_up(sound);
}

struct sound *sound_make(struct client *client, const struct sound_recipe *recipe,
                         struct fault *fault) {
    struct sound *sound = create_for_recipe(client, recipe, fault);
    if (!sound) return free_recipe(recipe), NULL;
    /* Other samples came in one message, whose size is limited, and copying is most of the work. */
    if (recipe->adopts_pcm ||
        (!recipe->pcm && recipe->frames * recipe->channels > MOST_SAMPLES_MADE_AT_ONCE))
        return begin(sound, &(struct sound_load){.recipe = *recipe}, fault);
    if (!(sound->decoded->samples = follow_recipe(recipe, fault))) return give_up(sound);
    sound->state = SOUND_READY;
    return sound;
}
