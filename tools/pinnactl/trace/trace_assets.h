/* The files that a trace carries: packed into its calls when it is made, and for a bank unpacked
 * into a temporary folder when it is replayed. */
#pragma once

#include "platform/files.h"
#include "protocol/writer.h"

/* Writes the parameters of a sound.load or a bank.load with its files inside. With a fault, a file
 * could not be read, and its path stands in for it. */
bool trace_assets_pack_sound(struct wire_writer *out, const struct wire_value *params,
                             struct fault *fault);
bool trace_assets_pack_bank(struct wire_writer *out, const struct wire_value *params,
                            struct fault *fault);

/* Zero it to start. */
struct trace_assets {
    char folder[OS_PATH_SIZE - 64];
    unsigned sounds;
};

/* Where the bank that the parameters name is to be found. If they carry it, it is written there. */
bool trace_assets_unpack_bank(struct trace_assets *assets, const struct wire_value *params,
                              char path[OS_PATH_SIZE], struct fault *fault);
void trace_assets_remove(struct trace_assets *assets);
