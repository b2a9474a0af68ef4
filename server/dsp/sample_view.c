#include "dsp/sample_view.h"

#include <string.h>

#include "base/numbers.h"

/* Copies frames as they are stored, whatever the loop. */
static void copy_stored(const struct sample_view *view, int64_t frame, int64_t count, float *out) {
    int64_t before = MIN(count, MAX(0, -frame));
    int64_t stored = MAX(0, MIN(count, view->end - frame) - before);
    memset(out, 0, before * sizeof *out);
    if (stored) memcpy(out + before, view->data + frame + before, stored * sizeof *out);
    memset(out + before + stored, 0, (count - before - stored) * sizeof *out);
}

void sample_view_copy(const struct sample_view *view, const struct playhead *playhead,
                      int64_t offset, int count, float *out) {
    int64_t frame = playhead->frame + offset;
    if (!playhead_loops(playhead, view)) {
        copy_stored(view, frame, count, out);
        return;
    }
    int64_t length = view->loop_end - view->loop_start;
    bool inside = playhead->looped && playhead->frame >= view->loop_start;
    if (frame >= view->loop_end || (inside && frame < view->loop_start))
        frame = view->loop_start + ((frame - view->loop_start) % length + length) % length;

    int64_t head = MIN(count, view->loop_end - frame), done = MIN(count, head + length);
    copy_stored(view, frame, head, out);
    copy_stored(view, view->loop_start, done - head, out + head);
    /* A short loop repeats what is already copied, twice as much each time. */
    while (done < count) {
        int64_t run = MIN(count - done, done - head);
        memcpy(out + done, out + head, run * sizeof *out);
        done += run;
    }
}
