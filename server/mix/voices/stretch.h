/* A voice's `speed`: tempo without pitch (dsp/time_stretch.h).
 *
 * The reader's playhead moves at the tempo, so seeks, loops, markers and the end stay in the
 * sound's own time. What is heard comes from a read head that keeps near that playhead, and reads
 * the sound in place. So no audio is buffered, and nothing is delayed.
 *
 * A scene's voices get this state when the scene is first given a speed (mix/control/pack_pool.c).
 */
#pragma once

#include "dsp/ramp.h"
#include "mix/voices/reader.h"

/* Distances are source frames in 32.32 fixed point, like a step. */
struct read_head {
    int64_t lag;  /* behind the playhead */
    int64_t jump; /* that began this hop; the crossfade is from where the head would have been */
    int64_t hop, travelled;
    float likeness;
    float landed_at; /* the speed at which it will end with the playhead, or 0 */
};

struct stretch {
    struct ramp own_speed;
    float speed;                    /* with its buses' */
    bool active;                    /* the head is in use */
    uint64_t step;                  /* the head's */
    struct playhead expected;       /* any other means that the playhead has been moved */
    struct read_head head, spliced; /* the second follows the old playhead through a seek */
};

#define STRETCH_UNUSED ((struct stretch){.own_speed = ramp_at(1), .speed = 1})

/* False if the voice can be played as though it had no stretch. */
bool stretch_is_needed(const struct stretch *stretch, float bus_speed);

/* Call whenever the reader's step has been set from the pitch: multiplies it by the speed. */
void stretch_scale_step(struct stretch *stretch, struct reader *reader, float bus_speed);

/* How many more output frames than usual a stream must have ready. */
int stretch_lookahead(const struct stretch *stretch, const struct reader *reader);

/* The place to give reader_report(), so that a stream keeps what the head may yet read. */
struct playhead stretch_earliest(const struct stretch *stretch, const struct reader *reader,
                                 struct playhead playhead);

/* In place of reader_read(), while the stretch is `active`. */
int stretch_read(struct stretch *stretch, struct reader *reader, struct mixer *mixer,
                 float *const *rows, int offset, int frames);
