#include <stdlib.h>

#include "clocks.h"
#include "connection.h"
#include "forks.h"
#include "platform/minmax.h"
#include "platform/wait.h"
#include "send.h"
#include "tables.h"
#include "wait.h"

enum { FEWEST_LEASES = 16, MOST_LEASES = 65536, SMALLEST_BUFFER = 4096 };

const char *pinna_version(void) {
    return PINNA_VERSION_TEXT;
}

float pinna_unset(void) {
    return PINNA_UNSET;
}

void pinna_connect_options_init(pinna_connect_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_connect_options)PINNA_CONNECT_OPTIONS_INIT);
}

static bool client_init(pinna_client *client, const pinna_connect_options *options,
                        struct fault *fault) {
    client->connection.socket = client->watch.descriptor = client->watch.timer = -1;
    client->info.size = sizeof client->info;
    client->outgoing.limit = MAX(options->buffer_bytes, SMALLEST_BUFFER);
    client->leases.capacity = MIN(MAX(options->leases, FEWEST_LEASES), MOST_LEASES);
    client->leases.handles = calloc(client->leases.capacity, sizeof *client->leases.handles);
    if (!launcher_init(&client->launcher, options) || !client->leases.handles)
        return fail_no_memory(fault);
    if (options->start < PINNA_START_SHARED || options->start > PINNA_START_PRIVATE)
        return fail(fault, FAULT_INVALID, "start must be a PINNA_START_ value");
    return connection_init(client, options, fault);
}

pinna_client *pinna_connect(const pinna_connect_options *given, double timeout,
                            pinna_error *error) {
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    if (given && sized_check(given, error) != PINNA_OK) return NULL;
    if (given) sized_write(&options, sizeof options, given);
    pinna_client *client = calloc(1, sizeof *client);
    if (!client) {
        error_set(error, PINNA_LIMIT, "out of memory");
        return NULL;
    }
    struct fault fault;
    if (client_init(client, &options, &fault)) {
        forks_add_client(client);
        client_lock(client);
        bool is_up = wait_for_connection(client, timeout);
        client_unlock(client);
        if (is_up) return client;
        connection_explain(client, error);
    } else {
        error_from_fault(error, &fault);
    }
    pinna_disconnect(client);
    return NULL;
}

void pinna_disconnect(pinna_client *client) {
    if (!client) return;
    forks_remove_client(client);
    if (client_is_up(client)) outgoing_flush(&client->outgoing, client->connection.socket);
    connection_close(client);
    launcher_free(&client->launcher);
    outgoing_free(&client->outgoing);
    events_clear(&client->events);
    os_watch_close(&client->watch);
    wire_writer_free(&client->connection.hello.entries);
    free(client->leases.handles);
    free(client);
}

pinna_status pinna_flush(pinna_client *client) {
    if (!client) return PINNA_DISCONNECTED;
    client_lock(client);
    connection_service(client, true);
    bool is_up = client_is_up(client);
    client_unlock(client);
    return is_up ? PINNA_OK : PINNA_DISCONNECTED;
}

int32_t pinna_descriptor(pinna_client *client) {
    if (!client) return -1;
    client_lock(client);
    if (client->watch.descriptor < 0) os_watch_open(&client->watch);
    int descriptor = client->watch.descriptor;
    client_unlock(client);
    return descriptor;
}

pinna_status pinna_get_info(pinna_client *client, pinna_info *info) {
    if (sized_check(info, NULL) != PINNA_OK) return PINNA_INVALID;
    pinna_info now = PINNA_INFO_INIT;
    if (client) {
        client_lock(client);
        now = client->info;
        now.connected = client_is_up(client);
        now.remote = client_is_remote(client);
        client_unlock(client);
    }
    sized_write(info, info->size, &now);
    return now.connected ? PINNA_OK : PINNA_DISCONNECTED;
}

static void note_time(pinna_client *client, const pinna_reply *reply) {
    if (!reply) return;
    client_lock(client);
    clocks_note_time(client, reply);
    client_unlock(client);
}

pinna_status pinna_sync(pinna_client *client, int64_t *time, double timeout, pinna_error *error) {
    pinna_reply *reply;
    pinna_status status = pinna_call(client, "sync", NULL, &reply, timeout, error);
    note_time(client, reply);
    if (time) *time = pinna_reply_integer(reply, "time", 0);
    pinna_reply_free(reply);
    return status;
}

static pinna_status render(pinna_client *client, void *pcm, size_t sample_size, uint32_t frames,
                           double timeout, pinna_error *error) {
    pinna_info info = PINNA_INFO_INIT;
    pinna_get_info(client, &info);
    if (info.block && frames % (uint32_t)info.block)
        return error_set(error, PINNA_INVALID, "render: %u frames are no multiple of the block, %d",
                         frames, info.block);
    pinna_params params = {0};
    pinna_params_integer(&params, "frames", frames);
    pinna_params_bool(&params, "discard", !pcm);
    params_format(&params, sample_size);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "render", &params, &reply, timeout, error);
    note_time(client, reply);
    uint64_t size;
    const void *bytes = pinna_reply_bytes(reply, "pcm", &size);
    if (pcm && bytes) memcpy(pcm, bytes, MIN(size, sample_size * frames * info.channels));
    pinna_reply_free(reply);
    return status;
}

pinna_status pinna_render(pinna_client *client, float *pcm, uint32_t frames, double timeout,
                          pinna_error *error) {
    return render(client, pcm, sizeof *pcm, frames, timeout, error);
}

pinna_status pinna_render_int16(pinna_client *client, int16_t *pcm, uint32_t frames, double timeout,
                                pinna_error *error) {
    return render(client, pcm, sizeof *pcm, frames, timeout, error);
}

pinna_status pinna_get_stats(pinna_client *client, pinna_stats *stats, double timeout,
                             pinna_error *error) {
    return send_and_get(client, "stats", NULL, stats_fields, stats, timeout, error);
}

pinna_status pinna_get_scene_costs(pinna_client *client, pinna_scene_cost *costs, uint32_t capacity,
                                   uint32_t *count, double timeout, pinna_error *error) {
    if (count) *count = 0;
    if (capacity && sized_check(costs, error) != PINNA_OK) return PINNA_INVALID;
    pinna_reply *reply;
    pinna_status status = pinna_call(client, "stats", NULL, &reply, timeout, error);
    const struct wire_value *list = reply ? wire_member(reply->value, "scene_costs") : NULL;
    for (size_t i = 0; i < MIN(wire_count(list), capacity); i++) {
        pinna_scene_cost cost = PINNA_SCENE_COST_INIT;
        fields_get(wire_item(list, i), scene_cost_fields, &cost);
        sized_write((char *)costs + i * costs->size, costs->size, &cost);
    }
    if (count) *count = (uint32_t)wire_count(list);
    pinna_reply_free(reply);
    return status;
}
