#include "mix/voices/progress.h"

const struct message_class progress_notice_class = {.close = NULL};

static void tell(struct progress *progress, struct voice_progress news) {
    ring_write(&progress->news, &news, 1);
    if (!atomic_exchange(&progress->is_noticed, true))
        mailbox_return(&progress->voice->pack->scene->mixer->mailbox, &progress->notice);
}

void progress_start(struct progress *progress, uint64_t time) {
    tell(progress, (struct voice_progress){.kind = PROGRESS_STARTED, .time = time});
}

/* The first marker at or after a frame. */
static size_t find_marker(const struct progress *progress, int64_t frame) {
    size_t low = 0, high = progress->marker_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (progress->markers[middle] < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A piece of output, and where in the sound it began. After a seam that may be before frame 0. */
struct piece {
    uint64_t time;
    int frames;
    double position, step;
};

/* The first frame of output that is at or past a frame of the sound. */
static uint64_t time_of(const struct piece *piece, int64_t frame) {
    double frames = ceil(((double)frame - piece->position) / piece->step - 1e-4);
    return piece->time + (uint64_t)fmax(0, fmin(frames, piece->frames));
}

/* For the markers from frame `first` to before `end`. */
static void tell_markers(struct progress *progress, const struct piece *piece, int64_t first,
                         int64_t end) {
    size_t marker = find_marker(progress, first), after = find_marker(progress, end);
    if (marker >= after) return;
    tell(progress, (struct voice_progress){.kind = PROGRESS_MARKERS,
                                           .time = time_of(piece, progress->markers[marker]),
                                           .first = marker,
                                           .count = after - marker,
                                           .step = piece->step});
}

static double position_of(struct playhead playhead) {
    return (double)playhead.frame + (double)playhead.fraction / STEP_ONE;
}

/* The first whole frame that a playhead has not passed. */
static int64_t next_frame(struct playhead playhead) {
    return playhead.frame + (playhead.fraction > 0);
}

void progress_follow(struct progress *progress, struct playhead from, uint64_t time, int frames,
                     bool finished) {
    const struct resample_job *job = &progress->voice->reader.job;
    const struct sample_view *view = &job->view;
    struct piece piece = {time, frames, position_of(from), (double)job->step / STEP_ONE};
    int64_t first = next_frame(from);
    int64_t reached = from.frame + (int64_t)((from.fraction + job->step * frames) >> 32);
    if (playhead_loops(&from, view) &&
        (reached >= view->loop_end || job->playhead.frame < from.frame)) {
        /* A marker at the very end of the sound has no frame of its own. */
        tell_markers(progress, &piece, first, view->loop_end + (view->loop_end == view->end));
        tell(progress, (struct voice_progress){.kind = PROGRESS_LOOPED,
                                               .time = time_of(&piece, view->loop_end)});
        piece.position -= (double)(view->loop_end - view->loop_start);
        first = view->loop_start;
    }
    tell_markers(progress, &piece, first, finished ? view->end + 1 : next_frame(job->playhead));
}
