/* A client's bytes, through the scan, the codec, the handlers and the mixer. The client counts as
 * remote and there is no sound root, so no input can reach a file or a device. */
#include <stdlib.h>

#include "api/dispatch.h"
#include "api/request.h"
#include "api/session.h"
#include "fuzz.h"
#include "model/core/client.h"
#include "model/engine.h"
#include "model/scenes/membership.h"
#include "rpc/inbox.h"

enum { LEASES = 16, MOST_CALLS = 48 };

static struct sessions *start_engine(void) {
    static uv_loop_t loop;
    static struct wire_settings settings;
    static struct sessions sessions;
    if (sessions.engine) return &sessions;
    settings = wire_settings_defaults;
    settings.clock = WIRE_CLOCK_MANUAL;
    settings.limits.voices = 64;
    settings.limits.leases = 256;
    settings.limits.render_seconds = 0.03;
    settings.limits.client_sound_bytes = 1 << 20;
    struct fault fault;
    uv_loop_init(&loop);
    sessions.engine = engine_create(&loop, &settings, &fault);
    if (!sessions.engine) abort();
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
        uv_run(engine->core.loop, UV_RUN_NOWAIT);
        engine_flush(engine);
        session_resume(session);
    } while (session->open_count || !jobs_are_idle(&engine->core.jobs));
}

static void run_calls(struct session *session, struct inbox *inbox) {
    const struct wire_limits *limits = &session->all->engine->core.settings->limits;
    const struct wire_scan_limits bounds = {1 << 20, 1 << 16, (int)limits->nesting, NULL};
    struct fault fault;
    for (int i = 0; i < MOST_CALLS && inbox_scan(inbox, &bounds, &fault) == WIRE_SCAN_DONE; i++) {
        struct wire_writer message = inbox_take(inbox);
        struct call *call = request_parse(&message, limits, &fault);
        if (call) session_take_call(session, call);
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
    run_calls(&session, &inbox);
    check_answers(&session.client->outbox.queued);
    inbox_destroy(&inbox);
    session_close(&session);

    /* What is fading out ends only as the clock moves, and another client has to move it. */
    static const char render[] = "\x93\x02\xa6render\x91\x82\xa6"
                                 "frames\xcd\x02\x00\xa7"
                                 "discard\xc3";
    if (!session_open(&session, sessions, false) ||
        !client_enter_scene(session.client, NULL, &fault))
        abort();
    session.greeted = true;
    sessions->greeted_count++;
    wire_put_raw(&inbox.bytes, render, sizeof render - 1);
    run_calls(&session, &inbox);
    inbox_destroy(&inbox);
    session_close(&session);
    return 0;
}
