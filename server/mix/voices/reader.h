/* Where a voice is in its sound: the playhead, the loop and seeks, for loaded sounds and
 * streams.
 *
 * A seek of a voice that is being heard is a splice: the old playhead runs on for a moment, and
 * is crossfaded with the new. */
#pragma once

#include "dsp/ramp.h"
#include "dsp/resample.h"
#include "mix/command.h"

struct reader {
    struct resample_job job;    /* its view is of a loaded sound's first channel */
    struct voice_source source; /* no channels until it has been given */

    double loop_start, loop_end; /* as asked for */
    int64_t range_end;           /* where the loop ends, whether or not it is on */
    bool looping;

    /* A virtual voice's stream is not decoded, and its playhead skips along with no audio. Once the
     * voice is wanted again, it goes on skipping until the decoder has caught up. */
    bool is_virtual, is_skipping;
    int catch_up_frames; /* for so much longer, at most */

    double seek; /* in seconds, until it can be done; else negative */
    struct playhead old_playhead;
    struct ramp splice; /* the new playhead's share */
};

void reader_init(struct reader *reader, double offset);
void reader_give_source(struct reader *reader, const struct voice_source *source);

/* Brings the sample view up to date with the loop's settings, the playhead and a feed's length. */
void reader_refresh(struct reader *reader);

/* True if the loaded sound can simply be read on, with no more calls here. */
bool reader_is_steady(const struct reader *reader);

/* Whether a stream holds the place of the pending seek, or is not being decoded at all. */
bool reader_can_seek(const struct reader *reader);

/* Does the pending seek if it can be done now, with a splice of `frames` if that is not 0. */
void reader_try_seek(struct reader *reader, uint32_t frames);

/* Moves a pending seek on by `frames` of output, so that being late does not put it out of time. */
void reader_delay_seek(struct reader *reader, int frames);

/* Puts the playhead of a voice that is not being heard on a frame, wrapped into its loop. */
void reader_place(struct reader *reader, double frame);

/* Lets a stream that is not ready run on in silence, as a virtual one does. */
void reader_skip_until_decoded(struct reader *reader, int rate);

/* False while a stream's decoder has yet to deliver the next `frames` of output. */
bool reader_is_ready(const struct reader *reader, int frames);

/* Call before each slice, for a streamed file. A voice that is not `moving` has no time to keep, so
 * it waits for its decoder instead of skipping. */
void reader_set_virtual(struct reader *reader, bool is_virtual, bool moving, int rate);

/* For a skipping voice that should be heard for the next `frames`, and needs audio for `needed`.
 * False while it must stay silent. */
bool reader_catch_up(struct reader *reader, int frames, int needed, int rate);

/* Tells a stream where it is being read. `playhead` is the earliest that it may go back to.
 * `next_seek` is a seek that is yet to come, in seconds, or negative. */
void reader_report(const struct reader *reader, const struct playhead *playhead, double next_seek);

/* Moves on by up to `frames`, and returns how many there were before the sound ran out. Unless
 * `rows` is NULL, it writes them to each channel's row, from `offset`. */
int reader_read(struct reader *reader, struct mixer *mixer, float *const *rows, int offset,
                int frames);

/* The parts of that, for a time stretch. None moves the reader. */
void reader_write(const struct reader *reader, struct mixer *mixer, struct playhead playhead,
                  float *const *rows, int offset, int frames);
void reader_blend_splice(const struct reader *reader, const struct mixer *mixer,
                         float *const *old_rows, float *const *rows, int offset, int frames);

/* The sound's own frames from `playhead` on, not resampled. */
void reader_copy(const struct reader *reader, const struct playhead *playhead, int count,
                 float *const *rows);

bool reader_has_finished(const struct reader *reader);

/* The frame of a pending seek, else that of `playhead`. Negative until there is a source. */
int64_t reader_frame(const struct reader *reader, const struct playhead *playhead);
