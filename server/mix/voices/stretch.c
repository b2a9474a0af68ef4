#include "mix/voices/stretch.h"

#include <limits.h>
#include <string.h>

#include "dsp/stream.h"
#include "dsp/time_stretch.h"
#include "mix/core/mixer_state.h"
#include "mix/readback.h"

#define ONE ((int64_t)STEP_ONE)

/* At a pitch so high that hops would be shorter, they are this long and make no search. */
enum { SHORTEST_HOP = 64 };
enum { FAR = INT_MAX / 4, HOPS_TO_LAND = 3, LAST_JUMP_MS = 3 };

static int64_t frames_in(const struct reader *reader, int milliseconds) {
    return (int64_t)reader->source.rate * milliseconds / 1000;
}

static float whole_speed(const struct stretch *stretch, float bus_speed) {
    float speed = clampf((float)stretch->own_speed.value * bus_speed, LEAST_SPEED, MOST_SPEED);
    return fabsf(speed - 1) < 1e-5f ? 1 : speed;
}

bool stretch_is_needed(const struct stretch *stretch, float bus_speed) {
    return stretch->active || stretch->own_speed.frames || whole_speed(stretch, bus_speed) != 1;
}

void stretch_scale_step(struct stretch *stretch, struct reader *reader, float bus_speed) {
    stretch->speed = whole_speed(stretch, bus_speed);
    stretch->step = reader->job.step;
    stretch->active |= stretch->speed != 1;
    reader->job.step = (uint64_t)((double)stretch->step * stretch->speed);
}

int stretch_lookahead(const struct stretch *stretch, const struct reader *reader) {
    if (!stretch->active) return 0;
    return (int)MIN(frames_in(reader, STRETCH_AHEAD_MS) * STEP_ONE / reader->job.step, FAR);
}

/* ---- Places ---- */

/* Whether what lies behind the start of the loop is its end. */
static bool wraps_back(const struct playhead *playhead, const struct sample_view *view) {
    return playhead_loops(playhead, view) && playhead->looped &&
           playhead->frame >= view->loop_start;
}

static struct playhead shifted(struct playhead playhead, const struct sample_view *view,
                               int64_t distance) {
    if (distance >= 0) {
        playhead_advance(&playhead, view, (uint64_t)distance, 1);
        return playhead;
    }
    bool wraps = wraps_back(&playhead, view);
    int64_t moved = playhead.fraction + distance, length = view->loop_end - view->loop_start;
    playhead.frame += moved >> 32;
    playhead.fraction = (uint32_t)moved;
    if (wraps && playhead.frame < view->loop_start)
        playhead.frame = view->loop_end - 1 - (view->loop_start - 1 - playhead.frame) % length;
    return playhead.frame < 0 ? (struct playhead){0} : playhead;
}

static struct playhead head_of(const struct stretch *stretch, const struct reader *reader) {
    return shifted(reader->job.playhead, &reader->job.view, -stretch->head.lag);
}

static bool may_grow(const struct reader *reader) {
    return reader->source.stream && !stream_is_complete(reader->source.stream);
}

/* The frames that the head has time for before the playhead ends the sound. */
static double time_left(const struct stretch *stretch, const struct reader *reader) {
    const struct resample_job *job = &reader->job;
    if (playhead_loops(&job->playhead, &job->view) || may_grow(reader)) return INFINITY;
    return (double)(job->view.end - job->playhead.frame) / stretch->speed;
}

struct playhead stretch_earliest(const struct stretch *stretch, const struct reader *reader,
                                 struct playhead playhead) {
    /* A feed that has run dry must be seen to be empty. */
    if (!stretch->active || playhead.frame + 1 >= reader->job.view.end) return playhead;
    int64_t needed = frames_in(reader, STRETCH_BEHIND_MS) + RESAMPLE_MAX_REACH;
    return shifted(playhead, &reader->job.view,
                   -MAX(stretch->head.lag, 0) - MAX(needed - STREAM_HISTORY_FRAMES, 0) * ONE);
}

/* ---- Planning a hop ---- */

/* Fills the search's window, each frame of which sums `factor` of the sound's. The channels have
 * different weights, so that two in opposite phase do not cancel. */
static void fill_window(const struct reader *reader, struct mixer *mixer, struct playhead head,
                        const struct stretch_search *search, int factor) {
    const struct sample_view *view = &reader->job.view;
    float *window = mixer->scratch.stretch.window, *rows[LAYOUT_MAX_CHANNELS];
    for (int i = 0; i < LAYOUT_MAX_CHANNELS; i++) rows[i] = mixer->scratch.window[i];
    int done = wraps_back(&head, view) ? 0 : (int)MAX(-search->first - head.frame / factor, 0);
    memset(window, 0, MIN(done, search->count) * sizeof *window);
    for (int run; done < search->count; done += run) {
        run = MIN(search->count - done, READER_WINDOW / factor);
        struct playhead from = shifted(head, view, (int64_t)(search->first + done) * factor * ONE);
        if (factor == 1) rows[0] = window + done;
        reader_copy(reader, &from, run * factor, rows);
        for (int channel = 0; channel < reader->source.channels; channel++) {
            struct blend_target sum = {.out = window + done, .gain = 4.0f / (float)(4 + channel)};
            float *row = rows[channel];
            for (int i = 0; factor > 1 && i < run; i++) {
                float total = 0;
                for (int j = 0; j < factor; j++) total += row[i * factor + j];
                row[i] = total;
            }
            if (channel)
                mixer->blend->add(row, run, &sum, 1);
            else if (factor > 1)
                memcpy(sum.out, row, run * sizeof *row);
        }
    }
}

static int bounded(double frames) {
    return (int)fmax(-FAR, fmin(frames, FAR));
}

/* In frames that each sum `factor` of the sound's. */
static struct stretch_goal goal_for(const struct stretch *stretch, const struct reader *reader,
                                    struct playhead head, int factor) {
    const struct sample_view *view = &reader->job.view;
    double hop = (double)frames_in(reader, STRETCH_HOP_MS), lag = (double)stretch->head.lag / ONE;
    double room = playhead_loops(&head, view) ? INFINITY : (double)(view->end - head.frame);
    double left = time_left(stretch, reader);
    /* A head is heard alone at the end of its first hop, so it should be on time then. It keeps
     * clear of the end of the sound until it lands there. */
    double ideal = lag + (stretch->speed - 1) * hop, most = room - HOPS_TO_LAND * hop;
    bool lands = left < HOPS_TO_LAND * hop;
    if (lands) ideal = room - left, most = INFINITY;
    return (struct stretch_goal){
        .rate = reader->source.rate / factor,
        .ideal = bounded(ceil(ideal / factor)),
        .least = wraps_back(&head, view) ? -FAR : -(int)MIN(head.frame / factor, FAR),
        .most = bounded(most / factor),
        .hop = bounded(ceil(left / 2 / factor)),
        .is_last = lands || stretch->speed == 1};
}

static void begin_hop(struct read_head *head, int64_t jump, int64_t hop, float likeness) {
    head->lag -= jump;
    head->jump = jump;
    head->hop = hop;
    head->travelled = 0;
    head->likeness = likeness;
}

static void plan_hop(struct stretch *stretch, const struct reader *reader, struct mixer *mixer) {
    struct read_head *head = &stretch->head;
    struct playhead place = head_of(stretch, reader);
    int64_t hop = frames_in(reader, STRETCH_HOP_MS) * ONE;
    double left = time_left(stretch, reader);
    if (isinf(left)) head->landed_at = 0;
    if (hop < SHORTEST_HOP * (int64_t)stretch->step) {
        begin_hop(head, head->lag, SHORTEST_HOP * (int64_t)stretch->step, 0);
    } else if (head->landed_at == stretch->speed || place.frame >= reader->job.view.end ||
               left < (double)frames_in(reader, LAST_JUMP_MS)) {
        begin_hop(head, 0, hop, 1);
    } else {
        int factor = (reader->source.rate - 1) / STRETCH_HIGHEST_RATE + 1;
        struct stretch_goal goal = goal_for(stretch, reader, place, factor);
        struct stretch_search search = stretch_plan(goal);
        if (search.count) fill_window(reader, mixer, place, &search, factor);
        struct stretch_hop chosen = stretch_choose(search, mixer->scratch.stretch.window);
        begin_hop(head, chosen.jump * ONE * factor, chosen.frames * ONE * factor, chosen.likeness);
        bool lands = left * ONE < HOPS_TO_LAND * (double)hop && chosen.jump >= goal.ideal;
        head->landed_at = lands ? stretch->speed : 0;
    }
}

/* ---- Reading ---- */

static int frames_left_in_hop(const struct read_head *head, uint64_t step) {
    return (int)MIN((MAX(head->hop - head->travelled, 0) + step - 1) / step, FAR);
}

/* Writes what the head plays while its playhead goes on from `playhead`. */
static void play_head(struct read_head *head, uint64_t step, const struct reader *reader,
                      struct mixer *mixer, struct playhead playhead, float *const *rows, int offset,
                      int frames) {
    const struct sample_view *view = &reader->job.view;
    struct reader at_pitch = *reader;
    at_pitch.job.step = step;
    reader_write(&at_pitch, mixer, shifted(playhead, view, -head->lag), rows, offset, frames);
    int fading = head->jump ? MIN(frames, frames_left_in_hop(head, step)) : 0;
    if (fading) {
        float *old[LAYOUT_MAX_CHANNELS];
        rows_point(old, mixer->scratch.stretch.rows, LAYOUT_MAX_CHANNELS);
        reader_write(&at_pitch, mixer, shifted(playhead, view, -head->lag - head->jump), old, 0,
                     fading);
        for (int i = 0; i < reader->source.channels; i++)
            stretch_crossfade(rows[i] + offset, old[i], fading,
                              (float)head->travelled / (float)head->hop,
                              (float)step / (float)head->hop, head->likeness);
    }
    head->lag += ((int64_t)reader->job.step - (int64_t)step) * frames;
    head->travelled += (int64_t)step * frames;
}

/* A head that attacks have held back may not reach the end of the sound in time. */
static void fade_if_late(const struct stretch *stretch, const struct reader *before,
                         const struct mixer *mixer, float *const *rows, int offset, int frames) {
    double left = time_left(stretch, before);
    if ((double)(before->job.view.end - head_of(stretch, before).frame) <= left + MOST_SPEED + 1)
        return;
    left *= (double)STEP_ONE / (double)stretch->step;
    for (int i = (int)fmax(left - mixer->cut_frames, 0); i < frames; i++)
        for (int channel = 0; channel < before->source.channels; channel++)
            rows[channel][offset + i] *= clampf((float)(left - i) / (float)mixer->cut_frames, 0, 1);
}

/* Within one hop. */
static int read_piece(struct stretch *stretch, struct reader *reader, struct mixer *mixer,
                      float *const *rows, int offset, int frames) {
    const struct stretch began = *stretch;
    struct reader before = *reader;
    int count = reader_read(reader, mixer, NULL, 0, frames);
    if (!count) return 0;
    play_head(&stretch->head, stretch->step, reader, mixer, before.job.playhead, rows, offset,
              count);
    if (time_left(stretch, reader) < (double)frames_in(reader, STRETCH_HOP_MS))
        fade_if_late(&began, &before, mixer, rows, offset, count);
    int spliced = (int)MIN((uint32_t)count, before.splice.frames);
    if (!spliced) return count;
    float *old[LAYOUT_MAX_CHANNELS];
    rows_point(old, mixer->scratch.spare, LAYOUT_MAX_CHANNELS);
    play_head(&stretch->spliced, stretch->step, reader, mixer, before.old_playhead, old, 0,
              spliced);
    reader_blend_splice(&before, mixer, old, rows, offset, spliced);
    return count;
}

/* Back at a speed of 1, the playhead takes the head's place, so that no sample is changed. It
 * only ever moves forward, or a marker could come twice. */
static bool try_to_end(struct stretch *stretch, struct reader *reader) {
    if (stretch->speed != 1 || stretch->head.lag > 0 || reader->splice.frames) return false;
    reader->job.playhead = head_of(stretch, reader);
    stretch->head = (struct read_head){0};
    stretch->active = false;
    return true;
}

int stretch_read(struct stretch *stretch, struct reader *reader, struct mixer *mixer,
                 float *const *rows, int offset, int frames) {
    const struct playhead *playhead = &reader->job.playhead;
    if (!rows || playhead->frame != stretch->expected.frame ||
        playhead->fraction != stretch->expected.fraction) {
        stretch->spliced = stretch->head;
        stretch->head = (struct read_head){0};
    }
    int done = 0;
    for (int piece = 1, count = 1; done < frames && piece && count == piece; done += count) {
        if (!frames_left_in_hop(&stretch->head, stretch->step)) {
            if (try_to_end(stretch, reader) || !rows) {
                done += reader_read(reader, mixer, rows, offset + done, frames - done);
                break;
            }
            plan_hop(stretch, reader, mixer);
        }
        piece = MIN(frames - done, frames_left_in_hop(&stretch->head, stretch->step));
        if (may_grow(reader)) { /* neither side of a crossfade may pass what has been written */
            struct playhead furthest = shifted(*playhead, &reader->job.view,
                                               -stretch->head.lag - MIN(stretch->head.jump, 0));
            piece = playhead_frames_before(&furthest, reader->job.view.end, stretch->step, piece);
        }
        count = piece ? read_piece(stretch, reader, mixer, rows, offset + done, piece) : 0;
    }
    stretch->expected = *playhead;
    return done;
}
