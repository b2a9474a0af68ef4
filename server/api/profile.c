/* profile.* and head.set. */
#include <math.h>
#include <stdlib.h>

#include "api/call.h"
#include "mix/command.h"
#include "model/core/core.h"
#include "model/hearing/hearing.h"
#include "protocol/codec.h"
#include "settings/config_file.h"

/* The file is written first, so that a profile that cannot be saved changes nothing. */
struct saving {
    struct job job;
    struct call *call;
    const struct wire_profile *change;
    struct wire_profile merged;
    const char *path;
    bool saved;
    struct fault fault;
};

static void save(struct job *job) {
    struct saving *saving = CONTAINER_OF(job, struct saving, job);
    saving->saved = config_save_named(saving->path, "profile", &wire_profile_type, &saving->merged,
                                      &saving->fault);
}

static void finish_saving(struct job *job) {
    struct saving *saving = CONTAINER_OF(job, struct saving, job);
    struct core *core = saving->call->core;
    hearing_reserve_profile(core, false);
    bool done = saving->saved && hearing_change_profile(core, saving->change, &saving->fault);
    if (done) hearing_note_profile_saved(core);
    call_answer(saving->call, done, NULL, &saving->fault);
    free(saving);
}

static void start_saving(struct call *call, const struct wire_profile *change) {
    struct saving *saving = malloc(sizeof *saving);
    if (!saving) {
        call_refuse(call, FAULT_LIMIT, "out of memory");
        return;
    }
    *saving = (struct saving){
        .job = {.run = save, .finish = finish_saving, .owner = saving},
        .call = call,
        .change = change,
        .merged = *hearing_profile(call->core),
        .path = call->core->settings->config,
    };
    wire_merge(&wire_profile_type, &saving->merged, change);
    hearing_reserve_profile(call->core, true);
    call_defer(call);
    jobs_submit(&call->core->jobs, &saving->job);
}

void api_profile_set(struct call *call, const struct wire_profile_set *params) {
    if (params->save && call->batch) {
        call_refuse(call, FAULT_INVALID, "save is not allowed in a batch");
        return;
    }
    struct fault fault;
    enum preparation preparation = hearing_prepare_profile(call->core, &params->profile, &fault);
    if (preparation == PREPARATION_PENDING)
        call_retry_later(call);
    else if (preparation == PREPARATION_FAILED)
        call_fail(call, &fault);
    else if (params->save)
        start_saving(call, &params->profile);
    else
        call_answer(call, hearing_change_profile(call->core, &params->profile, &fault), NULL,
                    &fault);
}

void api_profile_get(struct call *call, const struct wire_profile_get *params) {
    (void)params;
    if (hearing_profile_is_reserved(call->core))
        call_retry_later(call);
    else
        call_reply(call,
                   &(struct wire_profile_get_result){.profile = *hearing_profile(call->core)});
}

void api_head_set(struct call *call, const struct wire_head_set *params) {
    double square = 0;
    for (int i = 0; i < 4; i++) square += (double)params->orientation[i] * params->orientation[i];
    if (square == 0) {
        call_refuse(call, FAULT_INVALID, "orientation must not be zero");
        return;
    }
    float unit[4];
    for (int i = 0; i < 4; i++) unit[i] = (float)(params->orientation[i] / sqrt(square));
    if (!command_set_head(call->core->mixer, unit)) {
        call_refuse(call, FAULT_LIMIT, "out of memory");
        return;
    }
    memcpy(call->core->head, unit, sizeof unit);
    call_reply(call, NULL);
}
