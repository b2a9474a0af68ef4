#include "events.h"

#include <stdio.h>
#include <stdlib.h>

#include "fields.h"
#include "reply.h"
#include "tables.h"

enum { QUEUE_BYTES_MAX = 4 << 20 };

struct queued_event {
    struct queued_event *next;
    struct event_label label;
    char name[sizeof((pinna_event){0}.name)];
    size_t size;
    char params[];
};

static const struct event_kind {
    const char *name;
    int32_t type;
    const char *text_key, *count_key;
} kinds[] = {
    {"voice.ended", PINNA_EVENT_VOICE_ENDED, "tag", NULL},
    {"voice.started", PINNA_EVENT_VOICE_STARTED, "tag", NULL},
    {"voice.looped", PINNA_EVENT_VOICE_LOOPED, "tag", NULL},
    {"voice.marker", PINNA_EVENT_VOICE_MARKER, "name", NULL},
    {"error", PINNA_EVENT_ERROR, NULL, NULL},
    {"disconnected", PINNA_EVENT_DISCONNECTED, NULL, NULL},
    {"reconnected", PINNA_EVENT_RECONNECTED, NULL, NULL},
    {"overflow", PINNA_EVENT_OVERFLOW, NULL, "lost"},
    {"sound.loaded", PINNA_EVENT_SOUND_LOADED, NULL, "frames"},
    {"feed.low", PINNA_EVENT_FEED_LOW, NULL, "buffered"},
    {"record.ended", PINNA_EVENT_RECORD_ENDED, NULL, "frames"},
    {"device.changed", PINNA_EVENT_DEVICE_CHANGED, "device", NULL},
    {"bank.reloaded", PINNA_EVENT_BANK_RELOADED, "path", NULL},
    {"bus.beat", PINNA_EVENT_BEAT, "name", NULL},
    {"playlist.advanced", PINNA_EVENT_PLAYLIST_ADVANCED, NULL, "index"},
    {"reply", PINNA_EVENT_REPLY, NULL, NULL},
    {NULL, PINNA_EVENT_OTHER, NULL, NULL},
};

static const struct event_kind *kind_named(const char *name) {
    const struct event_kind *kind = kinds;
    while (kind->name && strcmp(kind->name, name) != 0) kind++;
    return kind;
}

/* A game that missed one of these would hold stale handles for ever. */
static bool is_vital(const char *name) {
    int32_t type = kind_named(name)->type;
    return type == PINNA_EVENT_DISCONNECTED || type == PINNA_EVENT_RECONNECTED;
}

void events_add(struct events *events, struct event_label label, struct wire_bytes params) {
    bool has_room = events->bytes < QUEUE_BYTES_MAX || is_vital(label.name);
    struct queued_event *event = has_room ? malloc(sizeof *event + params.size) : NULL;
    if (!event) {
        events->lost++;
        return;
    }
    *event = (struct queued_event){.label = label, .size = params.size};
    snprintf(event->name, sizeof event->name, "%s", label.name);
    event->label.name = event->name;
    if (params.size) memcpy(event->params, params.data, params.size);
    *(events->last ? &events->last->next : &events->first) = event;
    events->last = event;
    events->bytes += sizeof *event + params.size;
}

void events_add_own(struct events *events, struct event_label label, const pinna_error *error) {
    struct wire_writer params = {0};
    wire_put_map(&params, error ? 2 : 0);
    if (error) {
        wire_put_text(&params, "code");
        wire_put_text(&params, pinna_status_name(error->code));
        wire_put_text(&params, "message");
        wire_put_clean_text(&params, error->message);
    }
    label.is_failure = error != NULL;
    events_add(events, label, (struct wire_bytes){params.data, params.size});
    wire_writer_free(&params);
}

static void decode(const struct event_label *label, const struct wire_value *params,
                   pinna_event *event) {
    const struct event_kind *kind = kind_named(label->name);
    *event = (pinna_event){.size = sizeof *event, .type = kind->type, .count = label->count};
    snprintf(event->name, sizeof event->name, "%s", label->name);
    fields_get(params, event_fields, event);
    if (label->handle) event->handle = label->handle;
    event->bar = wire_integer(wire_member(params, "bar"));
    event->beat = wire_integer(wire_member(params, "beat"));
    if (kind->count_key) event->count = wire_integer(wire_member(params, kind->count_key));
    if (kind->text_key)
        value_copy_text(wire_member(params, kind->text_key), event->text, sizeof event->text);

    bool is_failure = label->is_failure || kind->type == PINNA_EVENT_ERROR;
    const struct wire_value *failure = is_failure ? params : wire_member(params, "error");
    if (!is_failure && wire_kind(failure) != WIRE_MAP) return;
    event->code = error_from_value(NULL, failure);
    value_copy_text(wire_member(failure, "message"), event->text, sizeof event->text);
}

static pinna_reply *open_event(const struct queued_event *queued, pinna_event *event) {
    pinna_reply *params = reply_create((struct wire_bytes){queued->params, queued->size});
    decode(&queued->label, params ? params->value : NULL, event);
    return params;
}

static struct queued_event *take_first(struct events *events) {
    struct queued_event *first = events->first;
    if (!first) return NULL;
    events->first = first->next;
    if (!events->first) events->last = NULL;
    events->bytes -= sizeof *first + first->size;
    return first;
}

static void add_overflow(struct events *events) {
    struct wire_writer params = {0};
    wire_put_map(&params, 1);
    wire_put_text(&params, "lost");
    wire_put_int(&params, events->lost);
    events->lost = 0;
    events_add(events, (struct event_label){.name = "overflow"},
               (struct wire_bytes){params.data, params.size});
    wire_writer_free(&params);
}

bool events_take(struct events *events, pinna_event *event, pinna_reply **details) {
    if (events->lost && events->bytes < QUEUE_BYTES_MAX) add_overflow(events);
    struct queued_event *first = take_first(events);
    if (!first) return false;
    pinna_event decoded;
    pinna_reply *params = open_event(first, &decoded);
    free(first);
    sized_write(event, sized_size(event), &decoded);
    if (details)
        *details = params;
    else
        pinna_reply_free(params);
    return true;
}

pinna_status events_find_error(const struct events *events, uint64_t handle, pinna_error *error) {
    for (const struct queued_event *queued = events->first; queued; queued = queued->next) {
        if (queued->label.handle != handle || !queued->label.is_failure) continue;
        pinna_event event;
        pinna_reply_free(open_event(queued, &event));
        return error_set(error, event.code, "%s", event.text);
    }
    return PINNA_OK;
}

void events_clear(struct events *events) {
    while (events->first) free(take_first(events));
}
