/* A client's bytes, through the scan, the codec, the handlers and the mixer. The client counts as
 * remote and there is no sound root, so no input can reach a file or a device.
 *
 * Mixing, simulating and preparing an HRTF set take a thousand times as long as a call. So only
 * one input in DEEP_INPUTS does those, as chosen by its checksum, which keeps each one repeatable.
 * The others have a few calls parsed, run and applied to the mixer. */
#include <stdlib.h>

#include "api/dispatch.h"
#include "api/request.h"
#include "api/session.h"
#include "fuzz.h"
#include "media/decoder_pool.h"
#include "media/decoder_process.h"
#include "model/core/client.h"
#include "model/engine.h"
#include "model/scenes/membership.h"
#include "rpc/inbox.h"

enum { LEASES = 16, DEEP_CALLS = 48, SHALLOW_CALLS = 4 };
enum { DEEP_INPUTS = 127 }; /* wire_seeds.py knows it */

int LLVMFuzzerInitialize(const int *argc, char ***argv);
uint64_t __wrap_decoder_pool_add_owner(struct decoder_pool *pool);
void __wrap_decoder_pool_remove_owner(struct decoder_pool *pool, uint64_t owner);

/* The engine starts this very program to decode a sound's `data`. */
int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    decoder_process_run_if_asked(*argc, *argv);
    return 0;
}

/* Each input is a new client, and a new decoder process for each would take far longer than the
 * input. So here all clients are one owner. */
uint64_t __wrap_decoder_pool_add_owner(struct decoder_pool *pool) {
    (void)pool;
    return UINT64_MAX;
}

void __wrap_decoder_pool_remove_owner(struct decoder_pool *pool, uint64_t owner) {
    (void)pool, (void)owner;
}

static bool is_deep(const uint8_t *data, size_t size) {
    size_t sum = 0;
    for (size_t i = 0; i < size; i++) sum += data[i];
    return sum % DEEP_INPUTS == 0;
}

static struct sessions *start_engine(void) {
    static uv_loop_t loop;
    static struct wire_settings settings;
    static struct sessions sessions;
    if (sessions.engine) return &sessions;
    settings = wire_settings_defaults;
    settings.clock = WIRE_CLOCK_MANUAL;
    settings.rate = 16000;
    settings.block = 64;
    settings.limits.voices = 64;
    settings.limits.leases = 256;
    settings.limits.render_seconds = 0.1;
    settings.limits.client_sound_bytes = 1 << 20;
    struct fault fault;
    uv_loop_init(&loop);
    sessions.engine = engine_create(&loop, &settings, &fault);
    if (!sessions.engine) abort();
    sessions.engine->core.jobs.held = true;
    return &sessions;
}

/* Handles cannot be guessed, so a uint64 below LEASES stands for that lease. */
static void put_in_handles(char *bytes, size_t size, const uint64_t leases[LEASES]) {
    for (char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), "\xcf\0\0\0\0\0\0\0", 8));
         at++) {
        if (at + 8 == bytes + size || (uint8_t)at[8] >= LEASES) continue;
        uint64_t big_endian = __builtin_bswap64(leases[(uint8_t)at[8]]);
        memcpy(at + 1, &big_endian, sizeof big_endian);
    }
}

static void settle(struct session *session) {
    struct engine *engine = session->all->engine;
    do {
        jobs_run_here(&engine->core.jobs);
        engine_flush(engine);
        session_resume(session);
    } while (session->open_count || !jobs_are_idle(&engine->core.jobs));
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool makes_long_tone(const struct wire_value *params) {
    const struct wire_value *seconds = wire_member(params, "seconds");
    return wire_member(params, "tone") && !(wire_number(seconds) > 0 && wire_number(seconds) < 0.1);
}

static bool is_allowed(const struct call *call, bool deep) {
    for (size_t i = 0; i < call->part_count; i++)
        if (!is_allowed(&call->parts[i], deep)) return false;
    if (call->rejection) return true;
    const char *name = call->method->name;
    if (strcmp(name, "device.list") == 0)
        return false; /* it would ask the machine's sound system */
    bool is_slow = starts_with(name, "render") || starts_with(name, "describe") ||
                   starts_with(name, "geometry.add") || starts_with(name, "acoustics.") ||
                   makes_long_tone(call->raw_params) || wire_member(call->raw_params, "hrtf") ||
                   wire_member(call->raw_params, "zones") ||
                   wire_member(call->raw_params, "reverb") || wire_member(call->raw_params, "echo");
    return deep || !is_slow;
}

static void run_calls(struct session *session, struct inbox *inbox, bool deep) {
    const struct wire_limits *limits = &session->all->engine->core.settings->limits;
    const struct wire_scan_limits bounds = {1 << 20, 1 << 16, (int)limits->nesting, NULL};
    struct fault fault;
    for (int left = deep ? DEEP_CALLS : SHALLOW_CALLS;
         left && inbox_scan(inbox, &bounds, &fault) == WIRE_SCAN_DONE; left--) {
        struct wire_writer message = inbox_take(inbox);
        struct call *call = request_parse(&message, limits, &fault);
        if (!call) break; /* the daemon would close the connection */
        if (!is_allowed(call, deep)) {
            request_free(call);
            continue;
        }
        session_take_call(session, call);
        if (session->blocker) settle(session);
    }
    settle(session);
}

/* Whatever was asked, the answers must be whole messages. */
static void check_answers(const struct wire_writer *answers) {
    const struct wire_scan_limits any = {SIZE_MAX, SIZE_MAX, WIRE_SCAN_DEEPEST, NULL};
    struct fault fault;
    for (size_t at = 0; at < answers->size;) {
        struct wire_scan scan = {0};
        if (wire_scan(&scan, &any, answers->data + at, answers->size - at, &fault) !=
            WIRE_SCAN_DONE)
            abort();
        at += scan.size;
    }
}

/* What is fading out ends only as the clock moves. */
static void let_the_scene_end(struct engine *engine) {
    engine_flush(engine);
    while (!list_is_empty(&engine->core.ended_scenes)) {
        mixer_render(engine->core.mixer, engine->renderer.scratch);
        engine_flush(engine);
    }
    jobs_run_here(&engine->core.jobs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct sessions *sessions = start_engine();
    struct session session;
    struct inbox inbox = {0};
    struct fault fault;
    uint64_t leases[LEASES];
    if (!session_open(&session, sessions, true) ||
        !client_enter_scene(session.client, NULL, &fault) ||
        !client_lease(session.client, leases, LEASES, &fault))
        abort();
    session.greeted = session.client->outbox.wants_events = true;
    sessions->greeted_count++;
    wire_put_raw(&inbox.bytes, data, size);
    if (size) put_in_handles(inbox.bytes.data, size, leases);
    run_calls(&session, &inbox, is_deep(data, size));
    check_answers(&session.client->outbox.queued);
    inbox_destroy(&inbox);
    session_close(&session);
    let_the_scene_end(sessions->engine);
    return 0;
}
