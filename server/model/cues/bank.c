#include "model/cues/bank.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/core/registry.h"
#include "model/cues/cues.h"
#include "model/scenes/scene.h"
#include "model/scenes/snapshot.h"

static struct bank *bank_at(struct link *link) {
    return CONTAINER_OF(link, struct bank, link);
}

void bank_free(struct bank *bank) {
    static const struct fault gone = {FAULT_NOT_FOUND, "the scene ended while the bank loaded"};
    if (bank->answer) bank->answer(bank->context, bank, &gone);
    if (bank->next) bank->next->finished = NULL;
    if (bank->current) {
        cues_forget_bank_load(bank->scene, bank->current);
        snapshots_forget_bank(bank->scene, bank->current->path);
    }
    file_watch_stop(bank->watch);
    bank_load_free(bank->current);
    list_remove(&bank->link);
    free(bank);
}

/* ---- Loading and reloading ---- */

static void report_reload(const struct bank *bank, const struct fault *fault) {
    if (!fault) {
        scene_send_event(bank->scene, bank->loader, &wire_bank_reloaded_event_type,
                         &(struct wire_bank_reloaded_event){.path = bank->path});
        return;
    }
    log_line("keeping the old bank: %s", fault->message);
    scene_send_event(bank->scene, bank->loader, &wire_error_event_type,
                     &(struct wire_error_event){.method = "bank.load",
                                                .has.method = true,
                                                .code = fault_code_name(fault->code),
                                                .message = fault->message});
}

static void count_other_faults(struct bank_load *load) {
    struct fault first = load->fault;
    if (load->fault_count > 1)
        fault_format(&load->fault, first.code, "%s (and %d more: see pinnactl bank check)",
                     first.message, load->fault_count - 1);
}

static void reload(void *bank);

static void finish_load(struct bank_load *load) {
    struct bank *bank = load->context;
    bool applied = !load->fault.code && bank_apply(bank);
    count_other_faults(load);
    bank->next = NULL;
    if (applied) {
        bank_load_release_sounds(load);
        bank_load_free(bank->current);
        bank->current = load;
        bank->watched = bank->wants_watch;
    }
    /* A failed load's files are watched too, since the fix may be to add a missing sound. */
    file_watch_stop(bank->watch);
    bank->watch = bank->watched ? file_watch_start(load->core, &load->files, reload, bank) : NULL;

    const struct fault *fault = applied ? NULL : &load->fault;
    if (bank->answer)
        bank->answer(bank->context, bank, fault);
    else
        report_reload(bank, fault);
    bank->answer = NULL;
    if (!applied) bank_load_free(load);
    if (!bank->current) bank_free(bank);
}

static struct bank_load *create_load(const struct scene *scene, const struct bank_request *request,
                                     struct fault *fault) {
    struct bank_load *load = calloc(1, sizeof *load);
    if (!load) return (void)fail_no_memory(fault), NULL;
    if (!request->data) return load;
    load->text_size = request->data->size;
    load->text = malloc(load->text_size + 1);
    if (load->text && load->text_size) memcpy(load->text, request->data->data, load->text_size);
    if (load->text ? given_sounds_read(&load->given, scene, request->sounds, fault)
                   : fail_no_memory(fault))
        return load;
    bank_load_free(load);
    return NULL;
}

static void start_load(struct bank *bank, struct bank_load *load) {
    load->core = bank->scene->core;
    load->payer = bank->loader;
    load->remote = bank->remote;
    load->finished = finish_load;
    load->context = bank;
    snprintf(load->path, sizeof load->path, "%s", bank->path);
    bank->next = load;
    bank_load_start(load);
}

static void reload(void *context) {
    struct bank *bank = context;
    struct fault fault;
    if (bank->next) return;
    bank->wants_watch = true;
    struct bank_load *load = create_load(bank->scene, &(struct bank_request){0}, &fault);
    if (load)
        start_load(bank, load);
    else
        report_reload(bank, &fault);
}

/* ---- The daemon's banks ---- */

static bool are_all_read(struct module *module) {
    LIST_EACH(link, &registry_from(module)->all) {
        if (bank_at(link)->next) return false;
    }
    return true;
}

static void end_scene(struct module *module, struct scene *scene) {
    LIST_EACH(link, &registry_from(module)->all) {
        if (bank_at(link)->scene == scene) bank_free(bank_at(link));
    }
}

static void close_client(struct module *module, struct client *client) {
    LIST_EACH(link, &registry_from(module)->all) {
        struct bank *bank = bank_at(link);
        if (bank->loader != client) continue;
        bank->loader = NULL;
        if (bank->next) bank->next->payer = NULL;
    }
}

static struct registry *banks_of(const struct scene *scene) {
    static const struct module_class class = {.is_settled = are_all_read,
                                              .scene_ended = end_scene,
                                              .client_closed = close_client,
                                              .destroy = registry_free};
    return registry_of(scene->core, &class);
}

struct bank *bank_find(const struct scene *scene, const char *path) {
    struct registry *banks = banks_of(scene);
    if (!banks) return NULL;
    LIST_EACH(link, &banks->all) {
        if (bank_at(link)->scene == scene && !strcmp(bank_at(link)->path, path))
            return bank_at(link);
    }
    return NULL;
}

bool banks_are_loading(const struct scene *scene) {
    struct registry *banks = banks_of(scene);
    if (!banks) return false;
    LIST_EACH(link, &banks->all) {
        if (bank_at(link)->scene == scene && bank_at(link)->answer) return true;
    }
    return false;
}

static struct bank *add_bank(struct scene *scene, const char *path, struct fault *fault) {
    struct registry *banks = banks_of(scene);
    if (!banks) return (void)fail_no_memory(fault), NULL;
    int count = 0;
    LIST_EACH(link, &banks->all) count += bank_at(link)->scene == scene;
    if (count >= scene->core->settings->limits.banks)
        return (void)fail(fault, FAULT_LIMIT, "%d are loaded, which is the limit `banks`", count),
               NULL;
    struct bank *bank = calloc(1, sizeof *bank + strlen(path) + 1);
    if (!bank) return (void)fail_no_memory(fault), NULL;
    bank->scene = scene;
    memcpy(bank->path, path, strlen(path) + 1);
    list_append(&banks->all, &bank->link);
    return bank;
}

bool banks_load(struct client *client, struct scene *scene, const struct bank_request *request,
                bank_answer *answer, void *context, struct fault *fault) {
    struct bank_load *load = create_load(scene, request, fault);
    if (!load) return false;
    struct bank *bank = bank_find(scene, request->path);
    if (!bank && !(bank = add_bank(scene, request->path, fault))) {
        bank_load_free(load);
        return false;
    }
    bank->loader = client;
    bank->remote = client->remote;
    bank->wants_watch = request->watch;
    start_load(bank, load);
    bank->answer = answer;
    bank->context = context;
    return true;
}
