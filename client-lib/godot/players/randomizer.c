#include "players/randomizer.h"

#include <math.h>

/* AudioStreamRandomizer.PlaybackMode. */
enum { RANDOM_NO_REPEATS, RANDOM, SEQUENTIAL };

static double weight_of(variant *stream, int64_t index, int64_t mode, int64_t barred) {
    if (index == barred || !as_bool(CALL(stream, "get_stream", of_int(index)))) return 0;
    return mode == SEQUENTIAL
               ? 1
               : as_real(CALL(stream, "get_stream_probability_weight", of_int(index)));
}

/* Walks on from the previous choice, until `chance` of the whole weight is behind. */
static int64_t choose(variant *stream, int64_t previous, double chance) {
    int64_t count = as_int(get(stream, "streams_count")),
            mode = as_int(get(stream, "playback_mode"));
    int64_t barred = mode == RANDOM ? -1 : previous;
    double left = 0;
    for (int64_t i = 0; mode != SEQUENTIAL && i < count; i++)
        left += chance * weight_of(stream, i, mode, barred);
    for (int64_t step = 1; step <= count; step++) {
        double weight = weight_of(stream, (previous + step) % count, mode, barred);
        left -= weight;
        if (weight > 0 && left <= 0) return (previous + step) % count;
    }
    return previous < count ? previous : -1;
}

struct pick randomizer_pick(variant *stream, int64_t *last) {
    if (!is_a(stream, "AudioStreamRandomizer")) return (struct pick){stream, 1, 1};
    variant *dice = CALL(singleton("ClassDB"), "instantiate", of_name("RandomNumberGenerator"));
    *last = choose(stream, *last - 1, 0.999999 * as_real(CALL(dice, "randf"))) + 1;
    double loudness = 2 * as_real(CALL(dice, "randf")) - 1,
           height = 2 * as_real(CALL(dice, "randf")) - 1;
    return (struct pick){*last ? CALL(stream, "get_stream", of_int(*last - 1)) : of_null(),
                         pow(10, loudness * as_real(get(stream, "random_volume_offset_db")) / 20),
                         pow(as_real(get(stream, "random_pitch")), height)};
}
