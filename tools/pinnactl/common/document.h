/* A reply, parsed into a tree of values. It suits what libpinna's dotted paths do not: long lists,
 * and keys that are not known beforehand. */
#pragma once

#include <pinna.h>

#include "protocol/writer.h"

struct document {
    struct wire_arena *arena;
    const struct wire_value *root;
};

/* The document points into the reply. With no memory the root is NULL, which reads as nil. */
struct document document_of(const pinna_reply *reply);

/* The same, but it owns its memory and may outlive the reply. */
struct document document_copy(const pinna_reply *reply);

void document_free(struct document *document);

/* A map's member as a C string that lives in the document; "" if it is not text. */
const char *document_text(const struct document *document, const struct wire_value *map,
                          const char *key);

/* Takes what the writer holds, and frees the writer. */
pinna_params *params_from_writer(struct wire_writer *writer);
