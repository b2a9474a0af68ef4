/* A sound file's index: what examining the file found, as a run of bytes. With it another decoder
 * process can seek in the file at once, where examining it again might take seconds.
 *
 * The daemon stores an index and never looks inside. Unpacking trusts it, so it may go only to the
 * processes of the client whose process made it. */
#pragma once

#include "media/sound_file.h"

/* Returns the index's size, or 0 if that is more than `room`. */
size_t sound_index_pack(const struct sound_file *file, unsigned char *index, size_t room);

/* Stands in for sound_file_examine(). False when out of memory. */
bool sound_index_unpack(struct sound_file *file, const unsigned char *index);
