#include "model/cues/bank_load.h"

#include <stdlib.h>

#include "model/core/core.h"
#include "model/core/paths.h"
#include "platform/files.h"

void bank_load_report(void *context, const struct fault *fault) {
    struct bank_load *load = context;
    if (load->fault_count++) return;
    load->fault = *fault;
    fault_prefix(&load->fault, "%s", load->path);
}

static void report_sound(struct bank_load *load, const struct bank_sound *sound,
                         struct fault fault) {
    fault_prefix(&fault, "%s", sound->where);
    bank_load_report(load, &fault);
}

/* ---- On the worker ---- */

static void list_sound(void *context, const struct bank_sound *sound) {
    struct bank_load *load = context;
    load->sound_count++;
    if (load->remote) { /* a TCP client must not learn of changes to files it may not read */
        struct fault ignored;
        int descriptor = path_open(load->core->settings, true, sound->path, &ignored);
        if (descriptor < 0) return;
        os_file_close(descriptor);
    }
    file_list_add(&load->files, sound->path);
}

static void read_file(struct job *job) {
    struct bank_load *load = CONTAINER_OF(job, struct bank_load, job);
    file_list_add(&load->files, load->path);
    load->arena = wire_arena_create();
    if (!load->arena) {
        (void)fail_no_memory(&load->fault);
        return;
    }
    int descriptor = path_open(load->core->settings, load->remote, load->path, &load->fault);
    if (descriptor >= 0 &&
        bank_read(descriptor, load->arena, &load->content, bank_load_report, load))
        bank_each_sound(&load->content, load->path, list_sound, load);
}

/* ---- On the control thread ---- */

static void finish(struct bank_load *load) {
    if (load->finished)
        load->finished(load);
    else
        bank_load_free(load);
}

static void check_sound(void *context, const struct bank_sound *named) {
    struct bank_load *load = context;
    const struct sound *sound = load->sounds[load->settled++];
    if (sound_state(sound) == SOUND_FAILED) report_sound(load, named, *sound_fault(sound));
}

static void wait_for_sounds(struct sound_waiter *waiter, struct sound *settled) {
    (void)settled;
    struct bank_load *load = CONTAINER_OF(waiter, struct bank_load, waiter);
    for (; load->finished && load->settled < load->sound_count; load->settled++) {
        struct sound *sound = load->sounds[load->settled];
        if (sound_state(sound) != SOUND_LOADING) continue;
        sound_wait(sound, waiter);
        return;
    }
    load->settled = 0;
    bank_each_sound(&load->content, load->path, check_sound, load);
    finish(load);
}

static void load_sound(void *context, const struct bank_sound *named) {
    struct bank_load *load = context;
    struct fault fault;
    if (load->fault.code) return;
    struct sound *sound =
        load->payer
            ? sound_load_path(load->payer, named->path, named->stream, &fault)
            : sound_load_unowned(load->core, load->remote, named->path, named->stream, &fault);
    if (sound)
        load->sounds[load->sound_count++] = sound;
    else
        report_sound(load, named, fault);
}

static void load_sounds(struct job *job) {
    struct bank_load *load = CONTAINER_OF(job, struct bank_load, job);
    load->sounds = calloc(load->sound_count + 1, sizeof(struct sound *));
    load->sound_count = 0;
    if (!load->sounds) (void)fail_no_memory(&load->fault);
    if (load->finished && !load->fault.code)
        bank_each_sound(&load->content, load->path, load_sound, load);
    if (load->finished && !load->fault.code)
        wait_for_sounds(&load->waiter, NULL);
    else
        finish(load);
}

void bank_load_start(struct bank_load *load) {
    load->waiter.settled = wait_for_sounds;
    load->job = (struct job){.run = read_file, .finish = load_sounds, .owner = load->payer};
    jobs_submit(&load->core->jobs, &load->job);
}

void bank_load_release_sounds(struct bank_load *load) {
    while (load->sound_count) sound_release(load->sounds[--load->sound_count]);
}

void bank_load_free(struct bank_load *load) {
    if (!load) return;
    bank_load_release_sounds(load);
    free(load->sounds);
    wire_writer_free(&load->files.paths);
    wire_arena_free(load->arena);
    free(load);
}
