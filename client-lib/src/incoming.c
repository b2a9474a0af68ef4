#include "incoming.h"

#include "handshake.h"
#include "platform/sockets.h"
#include "reply.h"

enum { READ_BYTES = 64 << 10, READS_MAX = 8, KEPT_CAPACITY = 1 << 20, MESSAGE_BYTES_MAX = 1 << 30 };

static const struct wire_scan_limits limits = {MESSAGE_BYTES_MAX, MESSAGE_BYTES_MAX,
                                               WIRE_SCAN_DEEPEST, NULL};

/* Cuts the next value off the front of a message that has been scanned whole. */
static struct wire_bytes take_value(struct wire_bytes *rest) {
    struct wire_scan scan = {0};
    struct fault fault;
    if (wire_scan(&scan, &limits, rest->data, rest->size, &fault) != WIRE_SCAN_DONE) scan.size = 0;
    struct wire_bytes value = {rest->data, scan.size};
    *rest = (struct wire_bytes){(const char *)rest->data + scan.size, rest->size - scan.size};
    return value;
}

/* Steps inside an array of exactly `count` items, written in its shortest form. */
static bool enter_array(struct wire_bytes *rest, uint8_t count) {
    enum { FIXED_ARRAY = 0x90 };
    if (!rest->size || *(const uint8_t *)rest->data != (FIXED_ARRAY | count)) return false;
    *rest = (struct wire_bytes){(const char *)rest->data + 1, rest->size - 1};
    return true;
}

static const struct wire_value *parse(struct wire_arena *arena, struct wire_bytes bytes) {
    struct fault fault;
    return wire_parse(arena, bytes.data, bytes.size, &fault);
}

static void dispatch_response(pinna_client *client, struct wire_arena *arena,
                              struct wire_bytes rest) {
    uint32_t id = (uint32_t)wire_integer(parse(arena, take_value(&rest)));
    struct wire_bytes failure = take_value(&rest);
    bool has_failed = failure.size > 1; /* nil is one byte */
    pinna_error error;
    if (has_failed) error_from_value(&error, parse(arena, failure));
    requests_answer(&client->requests, client, id, rest, has_failed ? &error : NULL);
}

static void dispatch_event(pinna_client *client, struct wire_arena *arena, struct wire_bytes rest) {
    char name[sizeof((pinna_event){0}.name)];
    value_copy_text(parse(arena, take_value(&rest)), name, sizeof name);
    enter_array(&rest, 1);
    if (client_is_up(client)) {
        events_add(&client->events, (struct event_label){.name = name}, rest);
    } else if (strcmp(name, "error") == 0) {
        pinna_error error;
        error_from_value(&error, parse(arena, rest));
        handshake_fail(client, &error);
    }
}

static bool dispatch(pinna_client *client, struct wire_bytes message) {
    bool is_response = enter_array(&message, 4);
    if (!is_response && !enter_array(&message, 3)) return false;
    struct wire_arena *arena = wire_arena_create();
    if (!arena) return false;
    take_value(&message); /* its kind, which its length has told */
    (is_response ? dispatch_response : dispatch_event)(client, arena, message);
    wire_arena_free(arena);
    client->needs_wake = true;
    return true;
}

static bool dispatch_whole_messages(pinna_client *client) {
    struct wire_writer *bytes = &client->incoming.bytes;
    struct wire_scan *scan = &client->incoming.scan;
    struct fault fault;
    enum wire_scan_status status;
    size_t start = 0;
    while ((status = wire_scan(scan, &limits, bytes->data + start, bytes->size - start, &fault)) ==
           WIRE_SCAN_DONE) {
        if (!dispatch(client, (struct wire_bytes){bytes->data + start, scan->size})) return false;
        start += scan->size;
        *scan = (struct wire_scan){0};
    }
    bytes->size -= start;
    if (start) memmove(bytes->data, bytes->data + start, bytes->size);
    if (!bytes->size && bytes->capacity > KEPT_CAPACITY) wire_writer_free(bytes);
    return status == WIRE_SCAN_MORE;
}

bool incoming_read(pinna_client *client) {
    struct wire_writer *bytes = &client->incoming.bytes;
    for (int reads = 0; reads < READS_MAX; reads++) {
        char *room = wire_writer_reserve(bytes, READ_BYTES);
        ptrdiff_t received = room ? os_receive(client->connection.socket, room, READ_BYTES) : -1;
        if (received <= 0) return received == 0;
        bytes->size += (size_t)received;
        if (!dispatch_whole_messages(client)) {
            if (!client_is_up(client))
                handshake_fail(client, &(pinna_error){PINNA_IO, "that is no Pinna daemon"});
            return false;
        }
        if (received < READ_BYTES) break;
    }
    return true;
}
