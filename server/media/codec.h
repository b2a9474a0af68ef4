/* The interface that each decoder (codec_*.c) implements, and the unit that it works on: a part.
 *
 * A part is one run of audio in one encoding. Most files have one part; a chained Ogg has one for
 * each link. */
#pragma once

#include "media/ambisonic.h"
#include "media/channels.h"
#include "media/input.h"
#include "media/tags.h"
#include "protocol/fault.h"

enum { FRAMES_UNKNOWN = -1, PART_MAX_CHANNELS = AMBISONIC_MAX_CHANNELS };

/* A seek point: an offset in the file from which a decoder can start. */
struct landmark {
    int64_t frame, offset;
};

/* A loop that does not run forward: frames `start` to `end` of the file. The mixer reads only
 * forward, so such a loop is unrolled: the reversed frames are written out after its end. */
struct turn {
    enum loop_direction direction;
    int64_t start, end;
};

struct part {
    const struct codec *codec;
    struct input input;
    int rate, channels;
    struct channel_map map;
    enum ambisonic ambisonic; /* if it is, the map does not apply */
    int64_t frames;
    int64_t lead_in; /* the encoder's delay: decoded frames that come before frame 0 */
    int64_t preroll; /* frames to decode and drop after a seek, before the audio is right */
    int64_t restart; /* where a module goes on after its last frame */
    struct turn turn;
    bool keeps_padding;         /* an MP3 that does not say how much silence its encoder added */
    struct landmark *landmarks; /* from malloc(), for a codec whose `measure` notes them */
    size_t landmark_count;
};

struct codec {
    /* Returns the decoder's state, which the other functions take, or NULL. Copies `input`. */
    void *(*open)(const struct input *input, struct fault *fault);
    void (*close)(void *state);

    /* Fills in what the header says. `frames` is only its claim, or FRAMES_UNKNOWN. The map matters
     * only for a channel count that part_fits_speakers accepts. */
    void (*describe)(void *state, struct part *part, struct tags *tags);

    /* Optional: corrects `frames` in a way of its own, quicker than decoding. */
    void (*measure)(void *state, struct part *part);

    /* Goes to `frame` or to before it, and gives the place, or -1. The lead-in counts as frames. */
    int64_t (*seek)(void *state, const struct part *part, int64_t frame);

    /* Interleaved, in the file's own channel order. Gives 0 at the end and on an error. */
    int64_t (*read)(void *state, float *out, int64_t frames);
};

extern const struct codec codec_sndfile, codec_vorbis, codec_opus, codec_mp3, codec_tracker,
    codec_flac, codec_wavpack;

/* Reads the ID3 tag in front of an MP3 file. */
void codec_mp3_tags(const struct input *file, struct tags *tags);

/* Whether the bytes begin like a tracker module. */
bool codec_tracker_recognises(const struct input *input);

/* Whether a speaker can be named for each channel. */
static inline bool part_fits_speakers(const struct part *part) {
    return part->channels >= 1 && part->channels <= LAYOUT_MAX_CHANNELS;
}
