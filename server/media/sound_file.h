/* A sound file that has been examined: its format, its true length and its loop.
 *
 * A header can be wrong, so the length is checked against the audio. From then on the struct is
 * read-only and reference-counted, and any number of decoders may share it, on any threads. */
#pragma once

#include <stdatomic.h>

#include "media/codec.h"

enum { SOUND_LOWEST_RATE = 1000, SOUND_HIGHEST_RATE = 384000 };
enum { SOUND_MOST_PARTS = 4096, SOUND_LONGEST_HOURS = 1000 }; /* the hours are of one part */

#define MP3_GAP_ADVICE                                                                             \
    "no Xing or LAME tag, so it loops with a gap; encode its original again with lame, to a file " \
    "and "                                                                                         \
    "not a pipe, or as Ogg or FLAC"

struct sound_format {
    int rate, channels;
    uint32_t speakers;
    int is_field; /* see ambisonic.h; it has no speakers */
    int64_t frames;
    int64_t loop_start, loop_end; /* the file's own points, else 0 and `frames` */
    int has_loop_gap;             /* its loop takes in an MP3 encoder's padding */
    int loop_turns; /* the loop runs backward or to and fro, and has not been unrolled */
};

struct sound_file {
    struct sound_format format;
    char *name;
    struct input input;
    struct part *parts;
    int part_count;
    _Atomic int references;
};

/* Each takes over the descriptor, or the memory from malloc(), even when it gives NULL for want of
 * memory. Neither reads anything. `name` is for messages, and is copied. */
struct sound_file *sound_file_from_descriptor(int descriptor, int64_t size, const char *name);
struct sound_file *sound_file_from_memory(uint8_t *bytes, int64_t size, const char *name);

struct examination {
    /* Examining stops once a file has or claims more samples than this. The file then gets a length
     * over the limit, for the caller to refuse. */
    int64_t most_samples;
    const _Atomic bool *cancelled;
    bool unrolls_loop; /* see struct turn */
    enum ambisonic ambisonic;
};

/* Fills in the format and the parts. It blocks. The fault names the file. */
bool sound_file_examine(struct sound_file *file, const struct examination *examination,
                        struct fault *fault);

/* A part's length at the file's rate. */
int64_t sound_file_part_frames(const struct sound_file *file, const struct part *part);

struct sound_file *sound_file_retain(struct sound_file *file);
void sound_file_release(struct sound_file *file);
