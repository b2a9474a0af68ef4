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

static void each_sound(struct bank_load *load,
                       void (*visit)(void *load, const struct bank_sound *sound)) {
    bank_each_sound(&load->content, load->from_memory ? "" : load->path, visit, load);
}

/* ---- On the worker ---- */

static void list_sound(void *context, const struct bank_sound *sound) {
    struct bank_load *load = context;
    load->sound_count++;
    if (load->from_memory) return;
    if (load->remote) { /* a TCP client must not learn of changes to files it may not read */
        struct fault ignored;
        int descriptor = path_open(load->core->settings, true, sound->path, &ignored);
        if (descriptor < 0) return;
        os_file_close(descriptor);
    }
    file_list_add(&load->files, sound->path);
}

static bool read_content(struct bank_load *load) {
    if (!(load->arena = wire_arena_create())) return fail_no_memory(&load->fault);
    if (load->from_memory)
        return bank_parse(load->text, load->text_size, load->arena, &load->content,
                          bank_load_report, load);
    int descriptor = path_open(load->core->settings, load->remote, load->path, &load->fault);
    return descriptor >= 0 &&
           bank_read(descriptor, load->arena, &load->content, bank_load_report, load);
}

static void read_file(struct job *job) {
    struct bank_load *load = CONTAINER_OF(job, struct bank_load, job);
    if (!load->from_memory) file_list_add(&load->files, load->path);
    if (read_content(load)) each_sound(load, list_sound);
    free(load->text);
    load->text = NULL;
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
    each_sound(load, check_sound);
    finish(load);
}

static struct sound *obtain(struct bank_load *load, const struct bank_sound *named,
                            struct fault *fault) {
    if (load->from_memory) {
        struct sound *sound = given_sounds_find(&load->given, named->path);
        if (sound)
            sound_retain(sound);
        else
            fault_format(fault, FAULT_NOT_FOUND, "%s was not given in `sounds`", named->path);
        return sound;
    }
    const struct sound_options options = {.streamed = named->stream,
                                          .ambisonic = (enum ambisonic)named->ambisonic};
    return load->payer ? sound_load_path(load->payer, named->path, &options, fault)
                       : sound_load_unowned(load->core, load->remote, named->path, &options, fault);
}

static void load_sound(void *context, const struct bank_sound *named) {
    struct bank_load *load = context;
    struct fault fault;
    if (load->fault.code) return;
    struct sound *sound = obtain(load, named, &fault);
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
    if (load->finished && !load->fault.code) each_sound(load, load_sound);
    if (load->finished && !load->fault.code)
        wait_for_sounds(&load->waiter, NULL);
    else
        finish(load);
}

void bank_load_start(struct bank_load *load) {
    load->from_memory = load->text;
    load->waiter.settled = wait_for_sounds;
    load->job = (struct job){.run = read_file, .finish = load_sounds, .owner = load->payer};
    jobs_submit(&load->core->jobs, &load->job);
}

void bank_load_release_sounds(struct bank_load *load) {
    while (load->sound_count) sound_release(load->sounds[--load->sound_count]);
    given_sounds_free(&load->given);
}

void bank_load_free(struct bank_load *load) {
    if (!load) return;
    bank_load_release_sounds(load);
    free(load->sounds);
    free(load->text);
    wire_writer_free(&load->files.paths);
    wire_arena_free(load->arena);
    free(load);
}
