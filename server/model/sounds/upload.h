/* An upload gathers a sound's bytes from as many messages as they need. It counts toward its
 * client's sound limits until a load takes the bytes. */
#pragma once

#include "model/scenes/object.h"

struct upload {
    struct object object;
    struct sound_account *account;
    uint8_t *bytes;
    int64_t size, written;
};

extern const struct object_class upload_class;

struct upload *upload_open(const struct object_terms *terms, int64_t size, struct fault *fault);
void upload_free(struct upload *upload);

/* Faults as object_find(). */
struct upload *upload_find(const struct scene *scene, uint64_t handle, struct fault *fault);

bool upload_write(struct upload *upload, const void *bytes, size_t size, struct fault *fault);
bool upload_check_complete(const struct upload *upload, struct fault *fault);

/* Frees the upload, and gives its bytes, which come from malloc(). */
void *upload_take(struct upload *upload);
