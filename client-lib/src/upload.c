#include "upload.h"

#include "leases.h"
#include "platform/minmax.h"

enum {
    OVERHEAD = 128,          /* more than a message's header, its handles and its keys */
    LARGEST_PIECE = 1 << 20, /* so that other clients get their turns in between */
};

bool upload_is_needed(pinna_client *client, uint64_t size, const pinna_params *params) {
    if (!client) return false;
    client_lock(client);
    size_t most = client->message_bytes;
    client_unlock(client);
    return size > most || size + params->entries.size + OVERHEAD > most;
}

/* A refused upload is why its sound's load fails. */
static void answer_open(pinna_client *client, const struct request *request,
                        struct wire_bytes result, const pinna_error *error) {
    (void)result;
    if (error && error->code != PINNA_DISCONNECTED)
        events_add_own(&client->events, (struct event_label){"error", .handle = request->handle},
                       error);
}

static bool buffer_request(pinna_client *client, const char *method, pinna_params *params,
                           struct request request, uint64_t handle) {
    bool buffered =
        !params->entries.failed && client_request(client, method, params, &request, handle);
    wire_writer_free(&params->entries);
    return buffered;
}

static bool buffer_pieces(pinna_client *client, struct wire_bytes bytes, uint64_t upload) {
    size_t most = MIN(client->message_bytes - OVERHEAD, (size_t)LARGEST_PIECE);
    for (size_t done = 0; done < bytes.size; done += most) {
        pinna_params piece = {0};
        pinna_params_bytes(&piece, "data", (const char *)bytes.data + done,
                           MIN(bytes.size - done, most));
        if (!buffer_request(client, "upload.write", &piece, (struct request){0}, upload))
            return false;
    }
    return true;
}

bool upload_buffer(pinna_client *client, struct wire_bytes bytes, pinna_params *load,
                   struct request *request) {
    uint64_t upload = leases_take(&client->leases), sound = leases_take(&client->leases);
    pinna_params size = {0};
    pinna_params_integer(&size, "bytes", (int64_t)bytes.size);
    params_handle(load, "upload", upload);
    request->handle = sound;
    bool buffered = buffer_request(client, "upload.open", &size,
                                   (struct request){answer_open, .handle = sound}, upload) &&
                    buffer_pieces(client, bytes, upload) && !load->entries.failed &&
                    client_request(client, "sound.load", load, request, sound);
    /* In case the load is refused before it takes the upload. */
    buffer_request(client, "upload.free", &(pinna_params){0}, (struct request){0}, upload);
    outgoing_allow_for(&client->outgoing, bytes.size);
    return buffered;
}
