#include "rpc/service.h"

#include "base/numbers.h"
#include "model/engine.h"
#include "rpc/connection.h"

static struct connection *connection_at(struct link *link) {
    return CONTAINER_OF(link, struct connection, link);
}

static void serve_all(struct service *service) {
    struct link greedy;
    list_init(&greedy);
    LIST_EACH(link, &service->connections) {
        if (!connection_serve(connection_at(link))) continue;
        list_remove(link);
        list_append(&greedy, link);
    }
    LIST_EACH(link, &greedy) {
        list_remove(link);
        list_append(&service->connections, link);
    }
}

/* Returns the milliseconds until the daemon will have been idle for long enough to exit. */
static int review_idleness(struct service *service) {
    const struct engine *engine = service->sessions.engine;
    if (!engine->core.settings->has.idle_exit) return CONNECTION_NO_DEADLINE;
    if (!list_is_empty(&service->connections) || !engine_is_idle(engine)) {
        service->idle_since = 0;
        return CONNECTION_NO_DEADLINE;
    }
    uint64_t now = uv_now(engine->core.loop);
    if (!service->idle_since) service->idle_since = now;
    int left = (int)(engine->core.settings->idle_exit * 1000) - (int)(now - service->idle_since);
    if (left <= 0) service->sessions.shutdown_requested = true;
    return MAX(left, 0);
}

static void on_awake(uv_idle_t *idle) {
    (void)idle;
}

static void on_alarm(uv_timer_t *timer) {
    (void)timer;
}

static void sleep_for(struct service *service, int milliseconds) {
    if (milliseconds)
        uv_idle_stop(&service->stay_awake);
    else
        uv_idle_start(&service->stay_awake, on_awake);
    if (milliseconds == CONNECTION_NO_DEADLINE)
        uv_timer_stop(&service->alarm);
    else if (milliseconds)
        uv_timer_start(&service->alarm, on_alarm, (uint64_t)milliseconds, 0);
}

static void on_turn(uv_prepare_t *turn) {
    enum { FADING_INTERVAL = 2 };
    struct service *service = CONTAINER_OF(turn, struct service, turn);
    if (!service->paused) serve_all(service);
    engine_flush(service->sessions.engine);
    int sleep = CONNECTION_NO_DEADLINE;
    LIST_EACH(link, &service->connections) {
        connection_write(connection_at(link));
        int due = service->paused ? sleep : connection_review(connection_at(link));
        sleep = MIN(sleep, due);
    }
    int idle = review_idleness(service);
    if (service->paused)
        sleep = FADING_INTERVAL;
    else
        sleep = service->sessions.shutdown_requested ? 0 : MIN(sleep, idle);
    sleep_for(service, sleep);
}

void service_start(struct service *service, struct engine *engine) {
    *service = (struct service){.sessions.engine = engine};
    list_init(&service->connections);
    uv_prepare_init(engine->core.loop, &service->turn);
    uv_idle_init(engine->core.loop, &service->stay_awake);
    uv_timer_init(engine->core.loop, &service->alarm);
    uv_prepare_start(&service->turn, on_turn);
}

void service_stop(struct service *service) {
    LIST_EACH(link, &service->connections) {
        connection_write(connection_at(link));
        connection_close(connection_at(link));
    }
    uv_close((uv_handle_t *)&service->turn, NULL);
    uv_close((uv_handle_t *)&service->stay_awake, NULL);
    uv_close((uv_handle_t *)&service->alarm, NULL);
}
