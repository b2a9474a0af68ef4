/* bank.*. */
#include "model/cues/bank.h"

#include "api/call.h"
#include "model/core/core.h"
#include "model/core/paths.h"
#include "platform/files.h"

/* False when the call has been failed, or is to wait until the bank has been read. */
static bool find_idle_path(struct call *call, const char *given, char path[OS_PATH_SIZE]) {
    struct fault fault;
    if (!path_make_absolute(call->core->settings, given, path, &fault)) {
        call_fail(call, &fault);
        return false;
    }
    const struct bank *bank = bank_find(call->scene, path);
    if (!bank || !bank->next) return true;
    call_retry_later(call);
    return false;
}

static void answer_load(void *call, const struct bank *bank, const struct fault *fault) {
    struct wire_bank_load_result result = {0};
    for (size_t index = 0; !fault && index < bank->current->content.cues.count; index++)
        result.cues += bank->current->content.cues.items[index].has;
    call_answer(call, !fault, &result, fault);
}

void api_bank_load(struct call *call, const struct wire_bank_load *params) {
    char path[OS_PATH_SIZE];
    struct fault fault;
    if (!find_idle_path(call, params->path, path)) return;
    if (banks_load(call->client, call->scene, path, params->watch, answer_load, call, &fault))
        call_defer(call);
    else
        call_fail(call, &fault);
}

void api_bank_free(struct call *call, const struct wire_bank_free *params) {
    char path[OS_PATH_SIZE];
    if (!find_idle_path(call, params->path, path)) return;
    struct bank *bank = bank_find(call->scene, path);
    if (!bank) {
        call_refuse(call, FAULT_NOT_FOUND, "%s: no such bank is loaded", path);
        return;
    }
    bank_free(bank);
    call_reply(call, NULL);
}
