#include "common/loading.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform/files.h"
#include "platform/terminal.h"
#include "protocol/writer.h"

enum { READ_BYTES = 1 << 16, PIPED_BYTES_MAX = 1 << 30 };

int own_descriptor(const char *path) {
    static const char folder[] = "/dev/fd/";
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0) return OS_STDIN;
    return strncmp(path, folder, strlen(folder)) == 0 ? (int)strtol(path + strlen(folder), NULL, 10)
                                                      : -1;
}

bool read_input(int input, struct wire_writer *bytes, struct fault *fault) {
    if (os_is_terminal(input))
        return fail(fault, FAULT_INVALID, "\"-\" reads a file from a pipe, not from a terminal");
    for (ptrdiff_t count = 1; count; bytes->size += (size_t)count) {
        char *room = wire_writer_reserve(bytes, READ_BYTES);
        if (!room) return fail_no_memory(fault);
        if (bytes->size > PIPED_BYTES_MAX)
            return fail(fault, FAULT_LIMIT, "the input is over 1 GiB");
        if ((count = os_read(input, room, READ_BYTES)) >= 0) continue;
        fault_from_errno(fault, errno, "the input");
        return false;
    }
    return bytes->size || fail(fault, FAULT_BAD_FILE, "the input is empty");
}

/* A load that was never sent has left its cause among the events. */
static pinna_status find_cause(pinna_client *client, pinna_error *error) {
    *error = (pinna_error){PINNA_DISCONNECTED, "the connection to the daemon was lost"};
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(client, &event)) {
        if (event.type != PINNA_EVENT_ERROR) continue;
        error->code = event.code;
        snprintf(error->message, sizeof error->message, "%.*s", (int)sizeof error->message - 1,
                 event.text);
    }
    return error->code;
}

pinna_status load_sound(struct session *session, const char *path,
                        const pinna_sound_options *options, pinna_sound *sound,
                        pinna_error *error) {
    if (own_descriptor(path) >= 0) {
        struct wire_writer bytes = {0};
        struct fault fault;
        bool was_read = read_input(own_descriptor(path), &bytes, &fault);
        if (was_read)
            *sound = pinna_sound_load_memory(session->client, bytes.data, bytes.size, options);
        wire_writer_free(&bytes);
        if (!was_read) {
            memcpy(error->message, fault.message, sizeof error->message);
            return error->code = (pinna_status)fault.code;
        }
    } else {
        *sound = pinna_sound_load(session->client, path, options);
    }
    if (!sound->id) return find_cause(session->client, error);
    return pinna_sound_wait(session->client, *sound, NULL, SESSION_TIMEOUT, error);
}
