#include "model/sounds/upload.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "model/core/client.h"
#include "model/sounds/sound_store.h"

static struct upload *upload_of(struct object *object) {
    return CONTAINER_OF(object, struct upload, object);
}

void *upload_take(struct upload *upload) {
    void *bytes = upload->bytes;
    object_remove(&upload->object);
    if (upload->size) sound_account_refund(upload->account, upload->size, upload->size);
    sound_account_release(upload->account);
    free(upload);
    return bytes;
}

void upload_free(struct upload *upload) {
    free(upload_take(upload));
}

static void abandon(struct object *object) {
    upload_free(upload_of(object));
}

const struct object_class upload_class = {.name = "upload", .abandon = abandon};

static bool make_room(struct upload *upload, struct client *client, int64_t size,
                      struct fault *fault) {
    upload->account = sound_account_of(sounds_of(client->core), client, fault);
    if (!upload->account || !sound_account_charge(upload->account, size, size, fault)) return false;
    upload->size = size;
    upload->bytes = malloc((size_t)size);
    return upload->bytes || fail_no_memory(fault);
}

struct upload *upload_open(const struct object_terms *terms, int64_t size, struct fault *fault) {
    struct upload *upload = calloc(1, sizeof *upload);
    if (!upload) return (void)fail_no_memory(fault), NULL;
    if (make_room(upload, terms->client, size, fault) &&
        object_add(&upload->object, &upload_class, terms, fault))
        return upload;
    upload_free(upload);
    return NULL;
}

struct upload *upload_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &upload_class, fault);
    return object ? upload_of(object) : NULL;
}

bool upload_write(struct upload *upload, const void *bytes, size_t size, struct fault *fault) {
    int64_t room = upload->size - upload->written;
    if ((int64_t)size > room)
        return fail(fault, FAULT_INVALID,
                    "data has %zu bytes, and the upload lacks only %" PRId64 " of its %" PRId64,
                    size, room, upload->size);
    if (size) memcpy(upload->bytes + upload->written, bytes, size);
    upload->written += (int64_t)size;
    return true;
}

bool upload_check_complete(const struct upload *upload, struct fault *fault) {
    return upload->written == upload->size ||
           fail(fault, FAULT_INVALID, "the upload has only %" PRId64 " of its %" PRId64 " bytes",
                upload->written, upload->size);
}
