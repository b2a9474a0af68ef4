/* Godot imports an Ogg file as bare packets. This puts them back into a file, with no decoding. */
#pragma once

#include "binding/variant.h"

/* Takes an OggPacketSequence. The bytes are a temporary. */
const void *ogg_file_of(variant *sequence, size_t *size);
