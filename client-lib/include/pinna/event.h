/* What the daemon and the library report. Include <pinna.h>, not this file.
 *
 * Events queue up until they are taken. Past 4 MiB they are counted in one PINNA_EVENT_OVERFLOW, so
 * a game that never looks at them loses nothing else. Ignore types that you do not know. */
#pragma once

#include "types.h"

enum {
    PINNA_EVENT_OTHER = 0,          /* one with no type here: see `name` */
    PINNA_EVENT_ERROR = 1,          /* a call failed: code, text, and its handle if it had one */
    PINNA_EVENT_DISCONNECTED = 2,   /* text. Every handle is now stale, and no voice will report */
    PINNA_EVENT_RECONNECTED = 3,    /* the scene is new: load and set it up again */
    PINNA_EVENT_OVERFLOW = 4,       /* count: events lost */
    PINNA_EVENT_VOICE_ENDED = 5,    /* handle, reason, time, text: its tag */
    PINNA_EVENT_SOUND_LOADED = 6,   /* handle, count: its frames */
    PINNA_EVENT_FEED_LOW = 7,       /* handle, count: frames buffered */
    PINNA_EVENT_RECORD_ENDED = 8,   /* handle, count: frames; code and text if it failed */
    PINNA_EVENT_DEVICE_CHANGED = 9, /* text: the device */
    PINNA_EVENT_BANK_RELOADED = 10, /* text: the path */
    PINNA_EVENT_REPLY = 11,         /* to pinna_request(). count: its number; code and text */
    PINNA_EVENT_BEAT = 12,          /* text: the bus; time; bar, beat */
    PINNA_EVENT_VOICE_STARTED = 13, /* with `progress_events`: handle, time, text: its tag */
    PINNA_EVENT_VOICE_LOOPED = 14,  /* the same */
    PINNA_EVENT_VOICE_MARKER = 15,  /* the same, but text is the marker's name */
    PINNA_EVENT_PLAYLIST_ADVANCED = 16 /* handle: the playlist; count: the index of its sound */
};

/* Why a voice ended. */
enum {
    PINNA_ENDED_FINISHED = 0,
    PINNA_ENDED_STOPPED = 1,
    PINNA_ENDED_STOLEN = 2,
    PINNA_ENDED_REFUSED = 3,
    PINNA_ENDED_FAILED = 4
};

typedef struct pinna_event {
    uint32_t size;
    int32_t type;    /* a PINNA_EVENT_ value */
    uint64_t handle; /* compare it with a handle's `id` */
    int64_t time;
    int64_t count;
    int32_t reason; /* a PINNA_ENDED_ value */
    pinna_status code;
    char name[32]; /* such as "voice.ended" */
    char text[512];
    int64_t bar, beat; /* both from 0; the beat is within the bar */
} pinna_event;

/* clang-format off */
#define PINNA_EVENT_INIT {sizeof(pinna_event), 0, 0, 0, 0, 0, 0, "", "", 0, 0}
/* clang-format on */

/* Takes the next event and returns 1, or returns 0 if there is none. */
PINNA_API int32_t pinna_poll_event(pinna_client *client, pinna_event *event);

/* Flushes, and waits for the next event; returns 0 if none came, or a signal interrupted the wait.
 * Unless `details` is NULL it receives all of the event's parameters, for pinna_reply_free(). */
PINNA_API int32_t pinna_wait_event(pinna_client *client, pinna_event *event, pinna_reply **details,
                                   double timeout);
