#include "mix/voices/reader.h"

#include "dsp/samples.h"
#include "dsp/stream.h"
#include "mix/core/mixer_state.h"

#define LONGEST_CATCH_UP_SECONDS 0.25
#define CAUGHT_UP_SECONDS 0.1

static bool is_feed(const struct reader *reader) {
    return reader->source.stream && stream_is_feed(reader->source.stream);
}

static int64_t first_frame(const struct reader *reader) {
    return reader->source.stream ? stream_first(reader->source.stream) : 0;
}

static int64_t frame_at(const struct reader *reader, double seconds) {
    double frame = fmin(seconds * reader->source.rate + 0.5, (double)reader->job.view.end);
    return MAX((int64_t)frame, first_frame(reader));
}

void reader_init(struct reader *reader, double offset) {
    *reader = (struct reader){
        .loop_start = -1, .loop_end = -1, .seek = offset > 0 ? offset : -1, .splice = ramp_at(1)};
}

void reader_give_source(struct reader *reader, const struct voice_source *source) {
    reader->source = *source;
    if (source->samples) reader->job.view.data = samples_plane(source->samples, 0);
    reader->job.playhead.frame = first_frame(reader);
    if (is_feed(reader)) reader->job.playhead.frame = stream_playhead(source->stream);
    reader_refresh(reader);
}

void reader_refresh(struct reader *reader) {
    const struct voice_source *source = &reader->source;
    if (!source->channels) return;
    struct sample_view *view = &reader->job.view;
    view->end = source->samples ? source->samples->frames : stream_frames(source->stream);

    if (source->stream && reader->job.playhead.frame < stream_oldest(source->stream))
        reader->job.playhead = (struct playhead){.frame = first_frame(reader)};

    int64_t start = MAX(source->loop_start, first_frame(reader));
    int64_t end = source->loop_end ? source->loop_end : view->end;
    if (reader->loop_start >= 0) start = frame_at(reader, reader->loop_start);
    if (reader->loop_end >= 0) end = frame_at(reader, reader->loop_end);
    end = MIN(end, view->end);
    if (start >= end) start = first_frame(reader), end = view->end;
    if (start != view->loop_start || end != reader->range_end) reader->job.playhead.looped = false;
    view->loop_start = start;
    reader->range_end = end;

    /* A looping voice that is already past its range plays to the end, and loops from there. */
    view->loop_end = 0;
    if (!reader->looping || is_feed(reader) || start == end) return;
    if (reader->job.playhead.frame >= view->end) reader->job.playhead.frame = start;
    view->loop_end = reader->job.playhead.frame < end ? end : view->end;
}

bool reader_is_steady(const struct reader *reader) {
    return reader->source.samples && reader->seek < 0 && !reader->splice.frames &&
           (!reader->looping || reader->job.view.loop_end == reader->range_end);
}

/* Whether a stream holds all that `frames` of output from `frame` would read. */
static bool has_stretch(const struct reader *reader, int64_t frame, int frames) {
    const struct resample_job *job = &reader->job;
    const struct stream *stream = reader->source.stream;
    if (!stream) return true;
    int64_t count = (int64_t)(job->step * frames >> 32) + resample_reach(job->step, job->quality);
    count = MIN(count, reader->source.rate); /* it is decoded only so far ahead */
    int64_t before_seam = job->view.loop_end - frame;
    if (before_seam <= 0 || before_seam >= count) return stream_has(stream, frame, count);
    int64_t length = job->view.loop_end - job->view.loop_start;
    return stream_has(stream, frame, before_seam) &&
           stream_has(stream, job->view.loop_start, MIN(count - before_seam, length));
}

bool reader_is_ready(const struct reader *reader, int frames) {
    return reader->is_skipping || has_stretch(reader, reader->job.playhead.frame, frames);
}

void reader_set_virtual(struct reader *reader, bool is_virtual, bool moving, int rate) {
    /* A file that is slow to seek in would never catch up with a moving playhead. */
    if (is_virtual) reader->catch_up_frames = (int)(LONGEST_CATCH_UP_SECONDS * rate);
    reader->is_virtual = is_virtual;
    reader->is_skipping =
        is_virtual || (reader->is_skipping && moving && reader->catch_up_frames > 0);
}

void reader_skip_until_decoded(struct reader *reader, int rate) {
    reader->is_skipping = true;
    reader->catch_up_frames = (int)(LONGEST_CATCH_UP_SECONDS * rate);
}

bool reader_catch_up(struct reader *reader, int frames, int needed, int rate) {
    /* With less in hand, one late page would stall the voice and its whole cohort. */
    needed += (int)(CAUGHT_UP_SECONDS * rate);
    reader->is_skipping = !has_stretch(reader, reader->job.playhead.frame, needed);
    reader->catch_up_frames -= frames;
    return !reader->is_skipping;
}

bool reader_can_seek(const struct reader *reader) {
    return reader->is_skipping ||
           has_stretch(reader, frame_at(reader, reader->seek), 2 * MIX_MAX_SLICE);
}

static void jump(struct reader *reader, int64_t frame, uint32_t splice) {
    reader->old_playhead = reader->job.playhead;
    reader->splice = ramp_at(0);
    ramp_start(&reader->splice, 1, splice);
    reader->job.playhead = (struct playhead){.frame = frame};
}

void reader_try_seek(struct reader *reader, uint32_t frames) {
    if (is_feed(reader)) reader->seek = -1;
    if (reader->seek < 0 || !reader->source.channels) return;
    if (frames && (reader->splice.frames || !reader_can_seek(reader))) return;
    jump(reader, frame_at(reader, reader->seek), frames);
    reader->seek = -1;
    reader_refresh(reader);
}

void reader_delay_seek(struct reader *reader, int frames) {
    if (reader->seek >= 0)
        reader->seek += (double)reader->job.step / STEP_ONE * frames / reader->source.rate;
}

void reader_place(struct reader *reader, double frame) {
    if (is_feed(reader)) return;
    double start = (double)reader->job.view.loop_start, end = (double)reader->range_end;
    if (reader->looping && frame >= end && end > start)
        frame = start + fmod(frame - start, end - start);
    frame = fmax(fmin(frame, (double)reader->job.view.end), (double)first_frame(reader));
    reader->job.playhead = (struct playhead){
        .frame = (int64_t)frame, .fraction = (uint32_t)((frame - floor(frame)) * STEP_ONE)};
    reader->seek = -1;
    reader_refresh(reader);
}

/* Where reading stops. Between frames, a feed that may go on stops at its last frame, not past it,
 * so that nothing is played that the next write would change. */
static int64_t readable_end(const struct reader *reader) {
    const struct resample_job *job = &reader->job;
    return job->view.end -
           (is_feed(reader) && job->step < STEP_ONE && !stream_is_complete(reader->source.stream));
}

void reader_report(const struct reader *reader, const struct playhead *playhead, double next_seek) {
    const struct sample_view *view = &reader->job.view;
    struct stream_course course = {.frame = playhead->frame,
                                   .loop_start = view->loop_start,
                                   .loop_end = MAX(view->loop_end, reader->range_end),
                                   .looping = view->loop_end > 0,
                                   .seek = STREAM_NO_SEEK,
                                   .is_virtual = reader->is_virtual};
    if (is_feed(reader) && course.frame >= readable_end(reader)) course.frame = view->end;
    if (next_seek >= 0) course.seek = frame_at(reader, next_seek);
    if (reader->splice.frames)
        course.seek = course.frame, course.frame = reader->old_playhead.frame;
    if (reader->seek >= 0) course.seek = frame_at(reader, reader->seek);
    stream_follow(reader->source.stream, &course);
}

/* Copies what sample_view_copy would, from a stream. */
static void unroll_stream(const struct reader *reader, const struct playhead *playhead, int behind,
                          int count, float *const *window) {
    const struct sample_view *view = &reader->job.view;
    bool loops = playhead_loops(playhead, view);
    int64_t frame = playhead->frame - behind, length = view->loop_end - view->loop_start;
    if (loops && playhead->looped && frame < view->loop_start)
        frame = view->loop_end - 1 - (view->loop_start - 1 - frame) % length;
    for (int done = 0; done < count; frame = view->loop_start) {
        int run = loops ? (int)MIN(count - done, view->loop_end - frame) : count - done;
        stream_read(reader->source.stream, frame, run, window, done);
        done += run;
    }
}

/* Repeats a feed's last frame past its end, where silence would make the resampler ring. */
static void pad_feed(const struct reader *reader, int64_t first, int count, float *const *window) {
    int64_t written = reader->job.view.end - first;
    if (written <= 0 && reader->job.view.end > 0) { /* a time stretch may read so far ahead */
        stream_read(reader->source.stream, reader->job.view.end - 1, 1, window, 0);
        written = 1;
    }
    for (int channel = 0; written > 0 && channel < reader->source.channels; channel++)
        for (int64_t i = written; i < count; i++) window[channel][i] = window[channel][written - 1];
}

static void write_stream(const struct reader *reader, struct mixer *mixer, struct playhead playhead,
                         float *const *rows, int offset, int frames) {
    struct resample_job job = {.step = reader->job.step, .quality = reader->job.quality};
    int reach = resample_reach(job.step, job.quality), channels = reader->source.channels;
    uint64_t most = 1 + (READER_WINDOW - 2 * reach - 2) * STEP_ONE / job.step;
    float *window[LAYOUT_MAX_CHANNELS];
    for (int i = 0; i < channels; i++) window[i] = mixer->scratch.window[i];
    for (int done = 0, run; done < frames; done += run) {
        run = (int)MIN(most, (uint64_t)(frames - done));
        job.playhead = (struct playhead){.frame = reach, .fraction = playhead.fraction};
        job.view.end = 2 * reach + 1 + (int)((playhead.fraction + job.step * (run - 1)) >> 32);
        unroll_stream(reader, &playhead, reach, (int)job.view.end, window);
        if (is_feed(reader)) pad_feed(reader, playhead.frame - reach, (int)job.view.end, window);
        for (int i = 0; i < channels; i++) {
            job.view.data = window[i];
            mixer->resample->write(&job, run, rows[i] + offset + done);
        }
        playhead_advance(&playhead, &reader->job.view, job.step, run);
    }
}

void reader_write(const struct reader *reader, struct mixer *mixer, struct playhead playhead,
                  float *const *rows, int offset, int frames) {
    if (reader->source.stream) {
        write_stream(reader, mixer, playhead, rows, offset, frames);
        return;
    }
    struct resample_job job = reader->job;
    job.playhead = playhead;
    for (int i = 0; i < reader->source.channels; i++) {
        job.view.data = samples_plane(reader->source.samples, i);
        mixer->resample->write(&job, frames, rows[i] + offset);
    }
}

void reader_copy(const struct reader *reader, const struct playhead *playhead, int count,
                 float *const *rows) {
    if (reader->source.stream) {
        unroll_stream(reader, playhead, 0, count, rows);
        return;
    }
    struct sample_view view = reader->job.view;
    for (int i = 0; i < reader->source.channels; i++) {
        view.data = samples_plane(reader->source.samples, i);
        sample_view_copy(&view, playhead, 0, count, rows[i]);
    }
}

void reader_blend_splice(const struct reader *reader, const struct mixer *mixer,
                         float *const *old_rows, float *const *rows, int offset, int frames) {
    float from = (float)reader->splice.value, to = ramp_peek(&reader->splice, frames);
    for (int i = 0; i < reader->source.channels; i++) {
        struct blend_target in = blend_line(rows[i] + offset, from, to, frames);
        struct blend_target out = blend_line(in.out, 1 - from, 1 - to, frames);
        mixer->blend->scale(in.out, frames, &in);
        mixer->blend->add(old_rows[i], frames, &out, 1);
    }
}

static void splice_old(struct reader *reader, struct mixer *mixer, float *const *rows, int offset,
                       int frames) {
    frames = (int)MIN((uint32_t)frames, reader->splice.frames);
    if (rows) {
        float *old_rows[LAYOUT_MAX_CHANNELS];
        rows_point(old_rows, mixer->scratch.spare, LAYOUT_MAX_CHANNELS);
        reader_write(reader, mixer, reader->old_playhead, old_rows, 0, frames);
        reader_blend_splice(reader, mixer, old_rows, rows, offset, frames);
    }
    ramp_advance(&reader->splice, frames);
    playhead_advance(&reader->old_playhead, &reader->job.view, reader->job.step, frames);
}

int reader_read(struct reader *reader, struct mixer *mixer, float *const *rows, int offset,
                int frames) {
    struct resample_job *job = &reader->job;
    int count = frames;
    if (!playhead_loops(&job->playhead, &job->view))
        count = playhead_frames_before(&job->playhead, readable_end(reader), job->step, frames);
    if (rows && count) reader_write(reader, mixer, job->playhead, rows, offset, count);
    playhead_advance(&job->playhead, &job->view, job->step, count);
    if (!reader->splice.frames) return count;

    /* A seek may go to the very end, and the sound then lasts until the splice is over. */
    int spliced = (int)MIN((uint32_t)frames, reader->splice.frames);
    splice_old(reader, mixer, rows, offset, frames);
    return MAX(count, spliced);
}

bool reader_has_finished(const struct reader *reader) {
    const struct resample_job *job = &reader->job;
    const struct stream *stream = reader->source.stream;
    if (reader->splice.frames || reader->seek >= 0) return false;
    if (stream && stream_is_abandoned(stream)) return true;
    if (playhead_loops(&job->playhead, &job->view)) return false;
    if (!stream) return job->playhead.frame >= job->view.end;
    return stream_is_complete(stream) && job->playhead.frame >= stream_frames(stream);
}

int64_t reader_frame(const struct reader *reader, const struct playhead *playhead) {
    if (!reader->source.channels) return -1;
    return reader->seek >= 0 ? frame_at(reader, reader->seek) : playhead->frame;
}
