#include "mix/buses/beat_clock.h"

#include <stdlib.h>

#include "mix/readback.h"

/* A little under half a frame, so that a beat midway between two always takes the later. */
#define EDGE_FRAMES 0.4999

struct beat_clock *beat_clock_create(void) {
    struct beat_clock *clock = calloc(1, sizeof *clock);
    if (!clock || !ring_init(&clock->beats, sizeof(struct beat), BEAT_CLOCK_UNREAD_BEATS))
        return free(clock), NULL;
    clock->wanted_bar_length = bus_defaults.beats_per_bar;
    return clock;
}

void beat_clock_destroy(struct beat_clock *clock) {
    if (clock) ring_destroy(&clock->beats);
    free(clock);
}

void beat_clock_jump(struct beat_clock *clock, double beat, int offset, uint64_t *runs) {
    if (clock->wanted_tempo == 0) return;
    clock->run = ++*runs;
    clock->jumps_to = beat;
    clock->changes_at = offset;
    SHOW(clock->shown_beat, beat);
}

void beat_clock_set(struct beat_clock *clock, const struct bus_properties *properties,
                    property_mask changed, uint32_t fade_frames, int offset, uint64_t *runs) {
    if (changed & BUS_BEAT_EVENTS) clock->reports = properties->beat_events;
    if (changed & BUS_BEATS_PER_BAR) clock->wanted_bar_length = properties->beats_per_bar;
    if (changed & (BUS_TEMPO | BUS_BEATS_PER_BAR)) clock->changes_at = offset;
    if (!(changed & BUS_TEMPO)) return;
    clock->wanted_tempo = properties->tempo;
    clock->fade_frames = clock->run ? fade_frames : 0;
    if (!clock->fade_frames) clock->tempo = clock->wanted_tempo;
    if (!clock->run) beat_clock_jump(clock, 0, offset, runs);
    if (clock->wanted_tempo == 0) clock->run = 0;
}

static double beat_at(const struct beat_clock *clock, int frame) {
    return clock->first_beat + clock->speeds[0] * (MIN(frame, clock->split) - clock->first) +
           clock->speeds[1] * MAX(frame - clock->split, 0);
}

/* The least beat that falls on this frame or a later one. */
static double edge_before(const struct beat_clock *clock, int frame) {
    frame = MIN(frame, clock->last);
    if (frame <= clock->first) return clock->first_edge;
    return beat_at(clock, frame - 1) + EDGE_FRAMES * clock->speeds[frame > clock->split];
}

static double round_up(double beat, double step) {
    return beat > 0 ? ceil(beat / step) * step : 0;
}

double beat_clock_next(const struct beat_clock *clock, double quantum, int frame) {
    double edge = edge_before(clock, frame), start = (double)clock->bar_start;
    return quantum == QUANTUM_BAR ? start + round_up(edge - start, clock->bar_length)
                                  : round_up(edge, quantum);
}

int beat_clock_frame_of(const struct beat_clock *clock, double beat) {
    if (beat >= clock->last_edge || clock->first == clock->last) return -1;
    int low = clock->first, high = clock->last - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (edge_before(clock, middle + 1) > beat)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns the mean tempo over those frames. */
static double fade_tempo(struct beat_clock *clock, int frames) {
    uint32_t fading = MIN(clock->fade_frames, (uint32_t)frames);
    if (!fading) return clock->tempo;
    double from = clock->tempo;
    clock->tempo += (clock->wanted_tempo - from) * fading / clock->fade_frames;
    clock->fade_frames -= fading;
    if (!clock->fade_frames) clock->tempo = clock->wanted_tempo;
    return clock->tempo + (from - clock->tempo) / 2 * fading / frames;
}

static double position(const struct beat_clock *clock) {
    return clock->anchor + clock->speed * (double)clock->frames_since_anchor;
}

static void pass(struct beat_clock *clock, double speed, int frames) {
    if (frames && speed != clock->speed) {
        clock->anchor = position(clock);
        clock->speed = speed;
        clock->frames_since_anchor = 0;
    }
    clock->frames_since_anchor += frames;
}

static void restart(struct beat_clock *clock) {
    clock->anchor = clock->jumps_to;
    clock->frames_since_anchor = 0;
    clock->last_edge = clock->jumps_to - (1 - EDGE_FRAMES) * clock->speeds[1];
    clock->bar = clock->bar_start = 0;
    clock->bar_length = clock->wanted_bar_length;
    clock->jumps_to = -1;
}

/* The bar that is under way keeps its length. */
static void change_bar_length(struct beat_clock *clock) {
    int64_t start = (int64_t)beat_clock_next(clock, QUANTUM_BAR, clock->split);
    if (start > clock->bar_start) clock->earlier_bar_length = clock->bar_length;
    clock->bar += (start - clock->bar_start) / clock->bar_length;
    clock->bar_start = start;
    clock->bar_length = clock->wanted_bar_length;
}

static void report(struct beat_clock *clock, uint64_t time) {
    for (int64_t count = (int64_t)round_up(clock->first_edge, 1);; count++) {
        int frame = beat_clock_frame_of(clock, (double)count);
        if (frame < 0) return;
        int64_t since = count - clock->bar_start;
        struct beat beat = {time + frame, clock->bar - 1, since + clock->earlier_bar_length};
        if (since >= 0) {
            beat.bar = clock->bar + since / clock->bar_length;
            beat.beat = since % clock->bar_length;
        }
        ring_write(&clock->beats, &beat, 1);
    }
}

void beat_clock_advance(struct beat_clock *clock, const struct mixer *mixer, float pitch, bool held,
                        int gate) {
    bool jumps = clock->jumps_to >= 0;
    if (held == clock->held) gate = 0;
    clock->first = held ? 0 : gate;
    clock->last = held ? gate : mixer->frames;
    clock->held = held;
    clock->split = MIN(MAX(clock->changes_at, clock->first), clock->last);
    if (jumps) clock->first = clock->split;

    double scale = pitch / (60.0 * mixer->options.rate);
    clock->speeds[0] = clock->tempo_before * scale;
    clock->speeds[1] = fade_tempo(clock, clock->last - clock->split) * scale;
    clock->tempo_before = clock->tempo;
    clock->changes_at = 0;
    if (jumps) restart(clock);
    clock->first_beat = position(clock);
    clock->first_edge = clock->last_edge;
    clock->last_edge = edge_before(clock, clock->last);
    pass(clock, clock->speeds[0], clock->split - clock->first);
    pass(clock, clock->speeds[1], clock->last - clock->split);

    if (clock->bar_length != clock->wanted_bar_length) change_bar_length(clock);
    if (clock->reports) report(clock, mixer->time);
    SHOW(clock->shown_beat, position(clock));
}
