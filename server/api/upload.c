/* upload.*. */
#include "model/sounds/upload.h"

#include "api/call.h"

void api_upload_open(struct call *call, const struct wire_upload_open *params) {
    struct fault fault;
    struct object_terms terms = {call->client, call->scene, params->handle, false};
    const struct upload *upload = upload_open(&terms, params->bytes, &fault);
    call_answer(call, upload,
                &(struct wire_upload_open_result){.handle = upload ? upload->object.handle : 0},
                &fault);
}

void api_upload_write(struct call *call, const struct wire_upload_write *params) {
    struct fault fault;
    struct upload *upload = upload_find(call->scene, params->handle, &fault);
    call_answer(call, upload && upload_write(upload, params->data.data, params->data.size, &fault),
                NULL, &fault);
}

void api_upload_free(struct call *call, const struct wire_upload_free *params) {
    struct fault fault;
    struct upload *upload = upload_find(call->scene, params->handle, &fault);
    bool found = upload;
    if (found) upload_free(upload);
    call_answer(call, found, NULL, &fault);
}
