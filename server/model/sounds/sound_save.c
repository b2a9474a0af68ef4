#include "model/sounds/sound_save.h"

#include <stdlib.h>

#include "base/atomic_file.h"
#include "base/numbers.h"
#include "media/file_writer.h"
#include "model/core/client.h"
#include "model/core/paths.h"
#include "model/sounds/sound_store.h"
#include "platform/files.h"

enum { PIECE_FRAMES = 4096 };

struct save {
    struct job job;
    struct sound *sound;
    const struct samples *samples;
    struct decoder_session session; /* these two are for a streamed sound */
    struct untrusted_reader reader;
    struct file_description description;
    bool overwrite, succeeded;
    char path[OS_PATH_SIZE];
    sound_saved *saved;
    void *context;
    struct fault fault;
    float pcm[PIECE_FRAMES * SAMPLES_MAX_CHANNELS];
};

static bool read_piece(struct save *save, int64_t first, int64_t frames) {
    if (!save->samples)
        return untrusted_reader_read(&save->reader, &save->session, first, save->pcm, frames,
                                     &save->fault);
    int channels = save->samples->channels;
    for (int channel = 0; channel < channels; channel++)
        for (int64_t i = 0; i < frames; i++)
            save->pcm[i * channels + channel] = samples_plane(save->samples, channel)[first + i];
    return true;
}

static bool write_all(struct save *save, int descriptor) {
    struct file_writer *writer =
        file_writer_open(descriptor, save->path, &save->description, &save->fault);
    if (!writer) return false;
    bool written = true;
    int64_t frames = save->sound->info.frames;
    for (int64_t first = 0; written && first < frames; first += PIECE_FRAMES) {
        int64_t count = MIN(frames - first, PIECE_FRAMES);
        written = read_piece(save, first, count) &&
                  file_writer_write(writer, save->pcm, count, &save->fault);
    }
    return file_writer_close(writer, written ? &save->fault : &(struct fault){0}) && written;
}

static bool save_atomically(struct save *save) {
    struct os_file_status old;
    if (!save->overwrite && os_path_status(save->path, &old) && old.kind == OS_FILE_REGULAR)
        return fail(&save->fault, FAULT_IO, "%s: it exists, and overwrite is false", save->path);
    struct atomic_file file;
    int descriptor = atomic_file_open(&file, save->path, false, &save->fault);
    if (descriptor < 0) return false;
    if (write_all(save, descriptor)) return atomic_file_commit(&file, &save->fault);
    atomic_file_discard(&file);
    return false;
}

static void run(struct job *job) {
    struct save *save = CONTAINER_OF(job, struct save, job);
    save->succeeded = save_atomically(save);
    untrusted_reader_close(&save->reader, &save->session);
    decoder_session_end(&save->session);
}

static void finish(struct job *job) {
    struct save *save = CONTAINER_OF(job, struct save, job);
    save->saved(save->context, save->succeeded ? NULL : &save->fault);
    sound_release(save->sound);
    free(save);
}

static bool prepare(struct save *save, const struct client *client, const char *path,
                    struct fault *fault) {
    const struct sound *sound = save->sound;
    const struct sound_info *info = &sound->info;
    bool has_loop = info->loop_start > 0 || info->loop_end < info->frames;
    save->description = (struct file_description){.rate = info->rate,
                                                  .channels = info->channels,
                                                  .speakers = info->speakers,
                                                  .loop_start = info->loop_start,
                                                  .loop_end = has_loop ? info->loop_end : 0};
    if (info->kind == SOUND_FEED || info->kind == SOUND_PLAYLIST)
        return fail(fault, FAULT_INVALID, "a %s cannot be saved; record the scene instead",
                    wire_sound_kind_names[info->kind]);
    if (!path_make_absolute(client->core->settings, path, save->path, fault) ||
        !file_format_from_path(path, &save->description.format, fault))
        return false;
    save->samples = sound_samples(sound);
    save->session = (struct decoder_session){.pool = sound->sounds->decoders,
                                             .owner = sound->account->decoder_owner};
    save->reader.file = sound->file;
    return true;
}

bool sound_save(struct sound *sound, struct client *client, const char *path, bool overwrite,
                sound_saved *saved, void *context, struct fault *fault) {
    struct save *save = calloc(1, sizeof *save);
    if (!save) return fail_no_memory(fault);
    save->job = (struct job){.run = run, .finish = finish, .owner = client};
    save->sound = sound;
    save->overwrite = overwrite;
    save->saved = saved;
    save->context = context;
    if (!prepare(save, client, path, fault)) {
        free(save);
        return false;
    }
    sound_retain(sound);
    jobs_submit(&client->core->jobs, &save->job);
    return true;
}
