/* The storage of a glTF 2.0 file: its JSON, its buffers, and the arrays of numbers that its
 * accessors describe. Every offset is checked against the bytes that are really there. */
#pragma once

#include "protocol/writer.h"

struct gltf_file {
    const char *path;
    struct wire_arena *arena;
    const struct wire_value *json;
    bool is_version_1;           /* then nothing else can be read */
    struct wire_bytes chunk;     /* the binary part of a .glb */
    struct wire_writer *buffers; /* each is loaded when it is first needed */
    double **arrays;             /* likewise, for each accessor */
};

/* `count` elements, each of as many numbers as were asked for. It lives as long as the file. */
struct gltf_array {
    const double *numbers;
    size_t count;
};

/* `bytes` are a .gltf or a .glb, and must outlive the file. Close it whatever this returns. */
bool gltf_open(struct gltf_file *file, const char *path, struct wire_bytes bytes,
               struct fault *fault);
void gltf_close(struct gltf_file *file);

/* An item of one of the file's lists, such as "nodes". NULL with a fault if there is none. */
const struct wire_value *gltf_item(const struct gltf_file *file, const char *list,
                                   const struct wire_value *index, struct fault *fault);

/* Reads the accessor `index`, which must have `width` numbers to an element: 1, 3 or 4. */
bool gltf_read(struct gltf_file *file, const struct wire_value *index, size_t width,
               struct gltf_array *array, struct fault *fault);
