/* bank.*. */
#include "model/cues/bank.h"

#include <stdio.h>

#include "api/call.h"
#include "model/core/core.h"
#include "model/core/paths.h"
#include "platform/files.h"

/* A name stands where a file's bank has its absolute path, and must not be mistaken for one. */
static bool identify(const struct call *call, const char *given_path, const char *name,
                     char path[OS_PATH_SIZE], struct fault *fault) {
    if (given_path) return path_make_absolute(call->core->settings, given_path, path, fault);
    snprintf(path, OS_PATH_SIZE, "%s", name);
    return (*name && !os_path_is_absolute(name)) ||
           fail(fault, FAULT_INVALID, "name must be neither empty nor an absolute path");
}

/* False when the call has been failed, or is to wait until the bank has been read. */
static bool find_idle_path(struct call *call, const char *given_path, const char *name,
                           char path[OS_PATH_SIZE]) {
    struct fault fault;
    if (!identify(call, given_path, name, path, &fault)) {
        call_fail(call, &fault);
        return false;
    }
    const struct bank *bank = bank_find(call->scene, path);
    if (!bank || !bank->next) return true;
    call_retry_later(call);
    return false;
}

static void answer_load(void *call, const struct bank *bank, const struct fault *fault) {
    struct wire_bank_load_result result = {.name = bank->path,
                                           .has.name = !fault && bank->current->from_memory};
    for (size_t index = 0; !fault && index < bank->current->content.cues.count; index++)
        result.cues += bank->current->content.cues.items[index].has;
    call_answer(call, !fault, &result, fault);
}

static bool check_origin(const struct wire_bank_load *params, struct fault *fault) {
    if (params->has.path == params->has.data)
        return fail(fault, FAULT_INVALID, "give exactly one of path and data");
    if (params->has.path && (params->has.sounds || params->has.name))
        return fail(fault, FAULT_INVALID, "%s is only for data",
                    params->has.name ? "name" : "sounds");
    if (params->has.data && params->watch)
        return fail(fault, FAULT_INVALID, "watch is only for a path");
    return params->data.size <= BANK_LARGEST ||
           fail(fault, FAULT_LIMIT, "a bank is at most %d MiB", BANK_LARGEST >> 20);
}

/* The same bytes get the same name, so loading them again replaces the bank. */
static void name_by_content(struct wire_bytes data, char name[WIRE_KEY_SIZE]) {
    unsigned long long hash = 0xcbf29ce484222325u; /* FNV-1a */
    for (size_t i = 0; i < data.size; i++)
        hash = (hash ^ ((const uint8_t *)data.data)[i]) * 0x100000001b3u;
    snprintf(name, WIRE_KEY_SIZE, "data-%016llx", hash);
}

void api_bank_load(struct call *call, const struct wire_bank_load *params) {
    char path[OS_PATH_SIZE], made_name[WIRE_KEY_SIZE] = "";
    struct fault fault;
    if (!check_origin(params, &fault)) {
        call_fail(call, &fault);
        return;
    }
    if (params->has.data && !params->has.name) name_by_content(params->data, made_name);
    if (!find_idle_path(call, params->path, params->has.name ? params->name : made_name, path))
        return;
    const struct bank_request request = {path, params->watch,
                                         params->has.data ? &params->data : NULL, params->sounds};
    if (banks_load(call->client, call->scene, &request, answer_load, call, &fault))
        call_defer(call);
    else
        call_fail(call, &fault);
}

void api_bank_free(struct call *call, const struct wire_bank_free *params) {
    char path[OS_PATH_SIZE];
    if (params->has.path == params->has.name) {
        call_refuse(call, FAULT_INVALID, "give exactly one of path and name");
        return;
    }
    if (!find_idle_path(call, params->path, params->name, path)) return;
    struct bank *bank = bank_find(call->scene, path);
    if (!bank) {
        call_refuse(call, FAULT_NOT_FOUND, "%s: no such bank is loaded", path);
        return;
    }
    bank_free(bank);
    call_reply(call, NULL);
}
